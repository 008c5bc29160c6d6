// No fact is lost, doubled or replaced by an older one for a while, unless the same action does so in calm runs too.
import { read } from '../calm/tally.js';
import { blipsIn, type Blip } from '../trace/blips.js';
import { wordsOf } from '../trace/text.js';
import { eventsOf, overlap, type Box, type Fact, type TraceEvent } from '../trace/trace.js';
import { AT_ONCE_MS, type JudgedRun } from './run.js';
import { inWords, subjectOf, type Violation } from './violation.js';

/** A text stands still if so many frames bring more of it over so long, and none is shown. */
const STALL = { frames: 8, ms: 600 };

export function neverGoesBack(run: JudgedRun): Violation[] {
  const standIns = new Map<TraceEvent<'change'>, boolean>();
  const isCovered = ({ from }: Blip): boolean =>
    standIns.get(from) ?? standIns.set(from, hasStandIn(run, from)).get(from)!;
  const seen = new Set<string>();
  const blips = blipsIn(run.trace)
    .filter((blip) => counts(run, blip) && (blip.symptom === 'doubled' || blip.grown || !isCovered(blip)))
    .sort((a, b) => a.from.atMs - b.from.atMs || b.fact.text.length - a.fact.text.length)
    .filter(({ fact }) => !seen.has(fact.place) && seen.add(fact.place));
  return [...blips.map((blip) => violationOf(run, blip)), ...stallsIn(run)];
}

function counts(run: JudgedRun, { symptom, fact, from, to, grown, count }: Blip): boolean {
  const { usual, faults, actions, reading } = run;
  const { harsh, forgets } = run.traitsAt(to.atMs);
  if (to.atMs < run.fromMs || forgets || from.unloads || !usual.isSettled(read(fact, reading))) return false;
  // Two rows may say the same.
  if (symptom === 'doubled' && count <= usual.mostOf(fact)) return false;
  // What another run left behind, or a feed, is not this test's content.
  if (!grown && !usual.isFamiliar(read(fact, reading)) && !usual.isKnown(read(fact, reading))) return false;
  // What a user does beyond the test, such as to switch something back, is theirs.
  const isMore = ({ atMs }: TraceEvent<'change'>): boolean =>
    faults.some((one) => one.user === 'more' && !one.prevented && one.atMs <= atMs && atMs < one.releasedMs);
  if (isMore(from) || isMore(to)) return false;
  // An early action's effects mix with those of the action whose answer is held.
  const overtaken = faults.findLast(({ user, atMs }) => user === 'early' && atMs <= from.atMs);
  const first = overtaken && actions[from.action - 1]?.early ? overtaken.action : from.action;
  const isUsersDoing = ({ atMs }: TraceEvent<'change'>): boolean =>
    actions.some((one) => one.atMs <= atMs && atMs < one.atMs + AT_ONCE_MS);
  const isUsual = usual.blipsAt(fact.place)?.some((action) => first <= action && action <= from.action);
  if (isUsual ?? (isUsersDoing(from) || actions.slice(from.action, to.action).some(({ by }) => by === 'navigation')))
    return false;
  if (!harsh) return true;
  // A page may catch up by loading a list again, or by streaming a text again from its start.
  const isReplaced = from.came.some(({ kind, place }) => kind === 'text' && place === fact.place);
  const isOne = from.gone.filter(({ place }) => place === fact.place).length === 1;
  return symptom === 'vanished' && fact.kind === 'text' && !isReplaced && isOne && !run.isExcused(to.atMs);
}

/** A spinner or a skeleton in the stead of what went is a state of its own: no page at rest has it, and no server sent it. */
function hasStandIn(run: JudgedRun, { came, gone }: TraceEvent<'change'>): boolean {
  const boxes = gone.flatMap(({ kind, box }) => (kind === 'text' && box ? box : []));
  const area = boxes.length > 0 ? boxes.reduce(around) : undefined;
  const isSign = (fact: Fact): boolean =>
    !run.usual.isSettled(read(fact, run.reading)) && (fact.kind !== 'text' || !run.wasCarried(fact.text));
  return came.some((fact) => ['text', 'class', 'state'].includes(fact.kind) && overlap(fact.box, area) && isSign(fact));
}

function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}

function violationOf(run: JudgedRun, { symptom, fact, from, to }: Blip): Violation {
  const name = inWords(fact);
  const views = eventsOf(run.trace, 'view');
  const rest = views.find(({ tab, atMs }) => tab === from.tab && atMs >= to.atMs);
  const goes = eventsOf(run.trace, 'change').find(
    ({ atMs, gone }) => atMs > to.atMs && gone.some(({ text }) => text === fact.text),
  );
  // What is gone again when the page comes to rest was wrong while it was back.
  const hasReturned =
    symptom === 'vanished' &&
    goes &&
    goes.atMs <= (rest?.atMs ?? 0) &&
    !goes.came.some(({ text }) => text.startsWith(fact.text));
  const [start, end] = hasReturned ? [to, goes] : [from, to];
  const own = hasReturned ? to.came.find(({ text }) => text === fact.text) : fact;
  const older = from.came.find(
    ({ place, kind, box }) => place === fact.place && kind === fact.kind && box?.y === fact.box?.y,
  );
  let saw = older ? `gave way to ${inWords(older)}, and then came back` : 'vanished from the page, and then came back';
  if (symptom === 'doubled') saw = 'was on the page once too often for a while';
  else if (hasReturned) saw = 'came back for a while after it had gone';
  const must = symptom === 'doubled' ? 'is never doubled' : hasReturned ? 'does not come back' : 'stays on the page';
  return {
    oracle: 'flicker',
    subject: { ...subjectOf(read(fact, run.reading), symptom, from.tab), except: run.usual.blipsAt(fact.place) },
    sentence: `${name.replace(/^./, (first) => first.toUpperCase())} ${saw}.`,
    check: `${inWords(read(fact, run.reading))} ${must}`,
    atMs: start.atMs,
    durationMs: end.atMs - start.atMs,
    box: own?.box,
    expected: hasReturned ? '' : fact.text,
    received: symptom === 'doubled' ? `${fact.text}\n${fact.text}` : hasReturned ? fact.text : (older?.text ?? ''),
  };
}

/** A text that was streaming falls behind: the page has opened a stream again, and is being sent the rest. */
function stallsIn(run: JudgedRun): Violation[] {
  const { trace, fromMs } = run;
  const opened = new Set(
    eventsOf(trace, 'request').flatMap(({ id, atMs, ofPage }) => (ofPage && atMs > fromMs ? id : [])),
  );
  const frames = eventsOf(trace, 'frames').filter(({ cause }) => opened.has(cause!));
  if (!run.traitsAt(Infinity).harsh || frames.length < STALL.frames) return [];
  const cameMs = new Map<string, number>();
  return eventsOf(trace, 'change').flatMap(({ came, gone, atMs, tab }): Violation | [] => {
    const fact =
      gone.length > 20
        ? undefined
        : gone.find(({ text }) => text.length > 20 && came.some((one) => one.text.startsWith(text)));
    const sinceMs = cameMs.get(fact?.text ?? '') ?? Infinity;
    for (const { text } of came) cameMs.set(text, atMs);
    if (!fact || run.isExcused(atMs)) return [];
    const rest = new Set(wordsOf(came.find((one) => one.text.startsWith(fact.text))!.text.slice(fact.text.length)));
    const unshown = frames.filter(
      (one) => sinceMs < one.atMs && one.atMs < atMs && wordsOf(one.text).some((word) => rest.has(word)),
    );
    if (unshown.length < STALL.frames || unshown.at(-1)!.atMs - unshown[0]!.atMs < STALL.ms) return [];
    return {
      oracle: 'flicker',
      subject: subjectOf(fact, 'stalled', tab),
      sentence: `${inWords(fact)} stood still, though the page was being sent the rest.`,
      check: `${inWords(fact)} goes on growing`,
      atMs: unshown[unshown.length >> 1]!.atMs,
      box: fact.box,
    };
  });
}
