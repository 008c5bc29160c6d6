// A fix must still give the user what the app gave with no fault. To hide a list mends no race in it.
import { read } from '../calm/tally.js';
import { learn, type Calm } from '../calm/usual.js';
import { blipsIn } from '../trace/blips.js';
import { quoted, signatureOf, times } from '../trace/text.js';
import { eventsOf, groupBy, type Fact } from '../trace/trace.js';
import { writesIn } from '../trace/writes.js';
import type { Claim } from './claim.js';
import { inWords } from './violation.js';

/** What after's calm runs lack of before's, as far as the claim is about it. `action` is the one that its fault is in. */
export function whatIsLost(claim: Claim, before: Calm, after: Calm, action: number): string | undefined {
  return lostFromPage(claim, before, after) ?? lostFromServer(before, after, action) ?? madeUsual(claim, before, after);
}

function lostFromPage({ oracle, about }: Claim, before: Calm, after: Calm): string | undefined {
  const [was, now] = [learn(before), learn(after)];
  const [trace] = before.traces;
  const typed = eventsOf(trace!, 'action').flatMap((one) =>
    one.by === 'typing' ? was.reading(trace!)(one.typed ?? '') : [],
  );
  const isTyped = ({ text }: Fact): boolean => typed.some((one) => one.length > 2 && text.includes(one));
  const everShown = new Set(
    eventsOf(trace!, 'change').flatMap(({ came }) => came.map((fact) => read(fact, was.reading(trace!)).text)),
  );

  for (const { tab, moment } of eventsOf(trace!, 'view')) {
    const [old, view] = [was.view(tab, moment)!, now.view(tab, moment)];
    if (old.restless && moment !== 'end') continue;
    // Whatever the claim, what the user typed is still kept.
    const isIts = (fact: Fact): boolean =>
      (fact.place === about.place && fact.kind === (about.kind ?? 'text') && about.symptom !== 'busy') ||
      (isTyped(fact) && fact.kind === 'text' && (moment === 'reloaded' || oracle === 'writes'));
    const wanted = [...old.ranges].filter(([, one]) => one.measure === 'text' && one.least > 0 && isIts(one.fact));
    const ranges = [...(view?.ranges ?? [])].filter(([, { measure }]) => measure === 'text');
    const reworded = ranges.filter(([, { fact }]) => fact.place === about.place && !everShown.has(fact.text));
    const lost = wanted.filter(([key]) => !view?.ranges.get(key)?.most).map(([, { fact }]) => fact);
    const gone = lost.find(isTyped) ?? (lost.length > reworded.length ? lost[0] : undefined);
    const when = moment === 'reloaded' ? ' after a reload' : '';
    if (gone) return `With no fault, the page no longer shows ${inWords(gone)}${when}.`;

    const isLeft = ['extra', 'doubled', 'busy'].includes(about.symptom) && moment === about.moment;
    const kept =
      isLeft &&
      ranges.find(
        ([key, one]) =>
          one.fact.text === about.text &&
          one.fact.of === about.of &&
          one.least > (old.ranges.get(key)?.most ?? 0) &&
          (about.measure ?? 'text') === 'text',
      );
    if (kept && !was.noisy().includes(`${about.kind} ${about.place}`)) {
      return `With no fault too, the page now keeps ${inWords(kept[1].fact)}${when}.`;
    }
  }
  return undefined;
}

function lostFromServer(before: Calm, after: Calm, action: number): string | undefined {
  const [old, now] = [before, after].map(({ traces: [trace] }) => [
    ...eventsOf(trace!, 'request').filter(({ at, ofPage, beacon }) => ofPage && !beacon && at.method !== 'GET'),
    ...eventsOf(trace!, 'frames').filter(({ at }) => at.from === 'client'),
  ]);
  // A fix may save later, or in one go.
  const write = old!.find((one) => one.action === action);
  if (!write || now!.some((one) => one.action >= action)) return undefined;
  const isRead =
    write.type === 'request' &&
    eventsOf(after.traces[0]!, 'request').some(
      ({ at, answer }) => at.method === 'GET' && answer === write.answer && answer,
    );
  return isRead
    ? undefined
    : `With no fault, the page no longer sends ${write.at.method} ${write.at.url}, or any other write.`;
}

/** The wrong thing now happens with no fault too, so that there is no difference to see. */
function madeUsual({ oracle, about }: Claim, before: Calm, after: Calm): string | undefined {
  const amountIn = ({ traces }: Calm): number[] =>
    traces.map((trace) => {
      if (oracle === 'errors')
        return eventsOf(trace, 'error').filter(({ text }) => signatureOf(text) === about.text).length;
      if (oracle === 'flicker')
        return blipsIn(trace).filter(({ fact, from, to }) => fact.place === about.place && to.atMs - from.atMs > 100)
          .length;
      const writes = writesIn(trace).filter(({ name }) => name === about.text);
      // One that only asks, or checks, is answered in another way.
      return Math.max(
        0,
        ...[...groupBy(writes, ({ answer = '' }) => signatureOf(answer)).values()].map(({ length }) => length),
      );
    });
  const [most, least] = [Math.max(...amountIn(before)), Math.min(...amountIn(after))];
  if (least <= most) return undefined;
  if (oracle === 'writes') return `With no fault too, ${about.text} is now sent ${times(least)}.`;
  return `With no fault too, the page now ${oracle === 'errors' ? 'throws' : 'loses for a while'} ${quoted(about.text)}.`;
}
