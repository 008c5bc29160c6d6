// The writes of a run that its servers carried out.
import { streamOf } from './step.js';
import { shapeOf, withoutIds } from './text.js';
import { eventsOf, groupBy, type Trace, type TraceEvent } from './trace.js';

/** A request that HTTP does not make safe to repeat, or a message that the page sent on a socket. */
export type Write = Pick<
  TraceEvent<'request'>,
  'atMs' | 'action' | 'ofPage' | 'sent' | 'headers' | 'answer' | 'status' | 'endMs' | 'aborted'
> & { name: string };

/** An answer this long that is the same twice was a read. */
const TELLING = 40;

export function writesIn(trace: Trace): Write[] {
  const requests = eventsOf(trace, 'request').filter(
    ({ at, status = 500, beacon, signsIn }) => at.method === 'POST' && status < 400 && !beacon && !signsIn,
  );
  const messages = eventsOf(trace, 'frames').filter(({ at }) => at.from === 'client');
  return [
    ...requests.map((one) => ({ ...one, name: streamOf({ ...one.at, url: withoutIds(one.at.url) }) })),
    ...messages.map(({ at, text, atMs, action }) => {
      const name = `${at.event ?? (Object.values(at.json ?? {}).join() || 'a message')} on ${withoutIds(at.url)}`;
      // Socket.IO numbers each message that wants an answer.
      return { name, atMs, action, ofPage: true, sent: text.replace(/^\d+(?=\[)/, '') };
    }),
  ].sort((a, b) => a.atMs - b.atMs);
}

/** The values in a write that could be a key: too long to be a word or a count, and no time. */
export function tokensOf({ sent, headers = '' }: Pick<Write, 'sent' | 'headers'>): string[] {
  return (`${sent} ${headers}`.match(/[\w-]{8,}/g) ?? []).filter(
    (word) => /\d/.test(word) && !/^\d{4}-\d\d-/.test(word),
  );
}

/** The numbers and ids of an answer, without its times. Two answers that differ in these are about two things. */
export function idsOf({ answer = '' }: Write): string {
  const timeless = answer.replace(/\d{4}-\d\d-\d\d[T ][\d:.]+|\b1\d{9}(\d{3})?\b|\d+\.\d+/g, '');
  return (timeless.match(/[\w-]+/g) ?? []).filter((word) => /\d/.test(word)).join(' ');
}

/**
 * The writes by their name, without each repeat that the server could tell from a new one. `steady` has the tokens that
 * calm runs send too, such as a product's id. A key is made for one action.
 */
export function actsIn(trace: Trace, steady: ReadonlySet<string>): Map<string, Write[]> {
  const typed = eventsOf(trace, 'action').map((action) => action.typed);
  const requests = eventsOf(trace, 'request');
  const isKey = (token: string, { atMs }: Write): boolean =>
    !steady.has(token) &&
    !typed.some((text) => text?.includes(token)) &&
    !requests.some((other) => other.atMs < atMs && tokensOf(other).includes(token));
  const isRecognised = (first: Write, again: Write): boolean => {
    if (first.answer && again.answer && idsOf(first) !== idsOf(again)) {
      if (shapeOf(first.answer) === shapeOf(again.answer)) return false;
    }
    if (tokensOf(again).some((token) => tokensOf(first).includes(token) && isKey(token, first))) return true;
    const { answer = '' } = again;
    return first.sent === again.sent && first.answer === answer && (answer.length >= TELLING || idsOf(again) !== '');
  };
  const byName = groupBy(writesIn(trace), ({ name }) => name);
  for (const [name, writes] of byName) {
    const isNew = (write: Write, index: number): boolean =>
      !writes.slice(Math.max(0, index - 10), index).some((first) => isRecognised(first, write));
    byName.set(name, writes.filter(isNew));
  }
  return byName;
}

/** How often the same thing is said. */
export function mostAlike(writes: Write[]): number {
  return Math.max(0, ...[...groupBy(writes, ({ sent }) => sent).values()].map(({ length }) => length));
}
