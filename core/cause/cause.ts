// Why a run went wrong, in words and in lines of the app.
import { FAULTS, stepsInWords } from '../faults/index.js';
import type { Violation } from '../properties/violation.js';
import { streamOf } from '../trace/step.js';
import { eventsOf, type Trace } from '../trace/trace.js';
import { linesIn, nameOf, senderOf, type Profile, type SourceLine, type Span } from './lines.js';
import { anyLike, HANDLING_MS, inWords, type Race } from './race.js';

export const TURNS = ['action', 'sent', 'held', 'arrived', 'wrong'] as const;

/** A line with those around it, of which the first has the number `from`. */
export interface Quoted extends SourceLine {
  excerpt?: { from: number; lines: string[] };
}

export interface Cause {
  sentence: string;
  /** Runs that differ in just this order have shown it. Otherwise it rests on nearness in time. */
  established: boolean;
  /** Best first. */
  source: Quoted[];
  /** Of the delivery at fault, and the line that sent its request. */
  route: string;
  sentBy?: Quoted;
  /** What the page had asked of its server, where the fault changed the order of that server's own work. */
  serverRoute?: string;
  /** Of an uncaught error, or the last output of a server that died. */
  stack?: string;
  /** What the test had done as a user by then. */
  actions: string[];
  /** The events that matter. */
  order: { atMs: number; kind: (typeof TURNS)[number]; text: string }[];
}

export interface Evidence {
  trace: Trace;
  race: Race;
  violation?: Violation;
  profile?: Profile;
  /** How the run went in which the rival was held back. Undefined if there was none, or it says nothing. */
  withheld?: 'passed' | 'failed';
}

const MOST_LINES = 5;
const AROUND = 4;
/** A longer line is minified. It is not quoted, since a cut might leave half of a secret. */
const LONGEST_LINE = 240;

export function causeOf(evidence: Evidence): Cause {
  const { trace, race, violation, profile } = evidence;
  const { step, fault, wrongMs, isEarly, isHeld, last } = race;
  const error =
    violation?.oracle === 'errors' ? eventsOf(trace, 'error').find(({ atMs }) => atMs === violation.atMs) : undefined;
  const request = ((isEarly || !isHeld) && last?.request) || race.request;
  const actions = eventsOf(trace, 'action').flatMap(({ atMs, told }) =>
    atMs <= (violation?.atMs ?? Infinity) ? told : [],
  );
  const cause = {
    ...sentenceOf(evidence),
    route: streamOf(anyLike(request?.at ?? step.at)),
    serverRoute: serverRouteOf(evidence),
    stack: error?.stack,
    actions,
    order: orderOf(evidence),
  };
  if (!profile) return { ...cause, source: [] };

  const sender = request ? senderOf(profile, request) : [];
  const endMs = wrongMs ?? Math.min(fault.endMs + HANDLING_MS, violation?.atMs ?? Infinity);
  const action = eventsOf(trace, 'action').findLast(({ atMs }) => atMs > fault.atMs && atMs <= endMs);
  const startMs = Math.max(last?.atMs ?? 0, action?.atMs ?? 0) || endMs - HANDLING_MS;
  // What was running as the tab went away is no answer to that.
  const running = FAULTS[step.action].needsDevTools
    ? profile.slices.findLast(([from]) => from <= fault.atMs)
    : undefined;
  const fromMs = Math.max(fault.atMs, running?.[1] ?? 0);
  const span: Span = [!isHeld ? fromMs : isEarly ? startMs : Math.min(fault.releasedMs, endMs), endMs];
  const thrown = profile.errors.find(({ atMs }) => atMs === error?.atMs)?.frames ?? [];
  const lines = new Map(
    [...thrown, ...linesIn(profile, span, sender, request === race.request)].map((one) => [nameOf(one), one]),
  );
  const source = [...lines.values()].slice(0, MOST_LINES).map((one) => quote(profile, one));
  return { ...cause, source, sentBy: sender[0] && quote(profile, sender[0]) };
}

function serverRouteOf({ trace, race: { step, fault, request } }: Evidence): string | undefined {
  if (!request || fault.harsh || (request.ofPage && step.kind !== 'request')) return undefined;
  const asked = eventsOf(trace, 'request').filter(
    ({ ofPage, atMs, action }) => ofPage && atMs <= request.atMs && action === request.action,
  );
  const own = request.ofPage ? request : (asked.findLast(({ at }) => at.method !== 'GET') ?? asked.at(-1));
  return own && streamOf(anyLike(own.at));
}

function sentenceOf({ race, violation, withheld }: Evidence): Pick<Cause, 'sentence' | 'established'> {
  const { step, fault, wrongMs, isEarly, last, isOrder, rival } = race;
  const held = inWords(step);
  const wrong = violation?.subject.symptom === 'exited' ? 'The server died' : 'The page went wrong';
  const say = (established: boolean, sentence: string): ReturnType<typeof sentenceOf> => ({ sentence, established });
  const late = isEarly ? `while ${held} was still on its way` : `when ${held} came late`;
  if (rival) {
    const other = inWords(rival) === held ? `a later ${held.replace(/^(the|a) /, '')}` : inWords(rival);
    const what = isEarly ? `${other} arrived before ${held}` : `${held} arrived after ${other}`;
    if (withheld === 'passed')
      return say(true, `${wrong} because ${what}. With the two in the other order, it stayed right.`);
    const tried = withheld ? 'but holding that back too did not help' : 'but no run could test that';
    return say(false, `${wrong} ${late}. Nearest in time is ${other}, ${tried}.`);
  }
  if (isOrder)
    return say(
      true,
      `${wrong} ${late}. No other delivery of the page got past it, and with no delay all stayed right.`,
    );
  if (fault.told) {
    const when = isEarly
      ? `when the user ${fault.told} before ${held} had arrived`
      : `because ${held} arrived after the user ${fault.told}`;
    return say(true, `${wrong} ${when}. When the user waited for it, all stayed right.`);
  }
  const near =
    wrongMs !== undefined && last ? ` Nearest in time is ${inWords(last)}, which was not tested by itself.` : '';
  return say(!near, `${wrong} after ${stepsInWords([step])}. With no fault all stayed right.${near}`);
}

function orderOf({ trace, race, violation }: Evidence): Cause['order'] {
  const { step, fault, request, wrongMs, last, isHeld, rival } = race;
  const endMs = wrongMs ?? violation?.atMs ?? trace.at(-1)!.atMs;
  const order: Cause['order'] = [];
  const add = (atMs: number, kind: Cause['order'][number]['kind'], text: string): void =>
    void order.push({ atMs, kind, text: text.replace(/^./, (first) => first.toUpperCase()) });
  const actions = eventsOf(trace, 'action').filter(
    ({ action, atMs }) => action >= fault.action && atMs <= Math.min(endMs, fault.endMs),
  );
  for (const { atMs, told } of actions) add(atMs, 'action', `the user ${told}`);
  // The test did not make this one.
  if (fault.told && !actions.some(({ atMs }) => atMs > fault.atMs))
    add(fault.atMs + 1, 'action', `the user ${fault.told}`);
  const other = rival ?? (isHeld ? undefined : last);
  for (const one of new Set([
    step.kind === 'request' ? undefined : request,
    other?.kind === 'response' ? other.request : undefined,
  ]))
    if (one && one.stream !== 'lasting') add(one.atMs, 'sent', `the page sends ${streamOf(anyLike(one.at))}`);
  add(fault.atMs, 'held', isHeld ? `${inWords(step)} is held` : `the fault: ${stepsInWords([step])}`);
  if (other)
    add(other.atMs, other.kind === 'request' ? 'sent' : 'arrived', `${inWords(other)} arrives${rival ? ' first' : ''}`);
  if (isHeld) add(fault.releasedMs, step.kind === 'request' ? 'sent' : 'arrived', `${inWords(step)} arrives late`);
  add(
    endMs,
    'wrong',
    violation?.sentence.replace(wrongMs === undefined ? /^$/ : /^[^,]*, (?=the page)/, '') ?? 'the check fails',
  );
  return order.sort((a, b) => a.atMs - b.atMs).map((one) => ({ ...one, atMs: Math.round(one.atMs) }));
}

function quote({ files }: Profile, { file, line }: SourceLine): Quoted {
  const all = files[file]!.text.split(/\r?\n/);
  let from = Math.max(1, line - AROUND);
  while (from < line && !all[from - 1]) from++;
  const lines = all.slice(from - 1, line + AROUND);
  const isReadable = lines.length > line - from && lines[line - from]!.length <= LONGEST_LINE;
  const excerpt = { from, lines: lines.map((text) => (text.length > LONGEST_LINE ? '…' : text)) };
  return { file, line, excerpt: isReadable ? excerpt : undefined };
}
