// What a run's record says in plain words: the fault, what the user saw, and for how long.
import type { Check } from '../../fixtures/record.js';
import type { TimelineEvent } from '../../server/model/timeline.js';
import { differenceOf, type Part } from './difference.js';
import { isAsset } from './timeline/moments.js';
import { brief, capital, clip, duration, plural } from './wording.js';

/** A time in which the spec kept something from the app. One with no end lasted to the end of the run. */
export interface Span {
  fromMs: number;
  toMs?: number;
  text: string;
}

const ENDINGS: Record<string, string> = {
  cut: 'lost to a cut connection',
  drop: 'dropped',
  end: 'left out',
  respond: 'answered by the spec',
};
const MOST_CLAUSES = 3;
const LIST = new Intl.ListFormat('en');

export function spansOf(events: TimelineEvent[]): Span[] {
  return events.flatMap((event) => {
    const texts: Record<string, string> = {
      hold: `Held: ${brief(event.label)}`,
      down: `${capital(serverOf(event.lane))} is down`,
      freeze: 'The tab is frozen',
      hide: 'The tab is hidden',
      offline: 'The tab is offline',
    };
    return Object.hasOwn(texts, event.kind) ? { fromMs: event.atMs, toMs: event.endMs, text: texts[event.kind]! } : [];
  });
}

/** What was done to the app until `atMs`. */
export function faultSentence(all: TimelineEvent[], atMs = Infinity): string {
  const events = all.filter((event) => event.atMs <= atMs).sort((a, b) => a.atMs - b.atMs);
  const told = events.flatMap((event) => {
    const text = clauseOf(event, events, atMs);
    // A hold that was let go with nothing past it only kept the spec in step.
    const idle = text?.endsWith('was held') && event.endMs !== undefined && event.endMs < atMs;
    return text ? [{ text, idle, subject: `${event.kind} ${event.label}` }] : [];
  });
  const telling = told.some(({ idle }) => !idle) ? told.filter(({ idle }) => !idle) : told;
  const distinct = [...new Map(telling.map(({ subject, text }) => [subject, text])).values()];
  // A response that overtook one hold may itself be held next.
  const clauses = distinct.filter((text, index) => !distinct.slice(0, index).some((other) => repeats(text, other)));
  if (clauses.length === 0) return 'No race was staged.';
  const rest = clauses.length > MOST_CLAUSES ? [plural(clauses.length - MOST_CLAUSES, 'more fault')] : [];
  return `${capital(LIST.format([...clauses.slice(0, MOST_CLAUSES), ...rest]))}.`;
}

function repeats(clause: string, other: string): boolean {
  const request = /^the response to (.*?) was held/.exec(clause)?.[1];
  return request !== undefined && other.endsWith(` while ${request} overtook it`);
}

function clauseOf(event: TimelineEvent, events: TimelineEvent[], atMs: number): string | undefined {
  const { kind, lane, label, detail, endMs = Infinity, endedBy = '' } = event;
  const about = detail ? ` (${clip(detail, 60)})` : '';
  switch (kind) {
    case 'hold': {
      if (endMs <= atMs && Object.hasOwn(ENDINGS, endedBy)) return `${heldThing(event)} was ${ENDINGS[endedBy]}`;
      const passed = events.filter(
        (other) => other.overtook === label && other.lane === (event.server ?? 'backend') && !isAsset(other),
      );
      const last = passed.findLast((other) => other.kind === 'request' && (other.endMs ?? 0) <= atMs) ?? passed.at(-1);
      const overtaken = last && (last.endMs ?? last.atMs) >= event.atMs;
      return `${heldThing(event)} was held${overtaken ? ` while ${brief(last.label)} overtook it` : ''}`;
    }
    case 'fault':
      return faultClause(brief(label));
    case 'down':
      return `${serverOf(lane)} was ${endMs <= atMs ? 'restarted' : 'stopped'}`;
    case 'freeze':
      return `the tab was frozen${about}`;
    case 'hide':
      return `the tab was hidden${about}`;
    case 'offline':
      return 'the tab went offline';
    default:
      return undefined;
  }
}

function heldThing({ label, direction, server }: TimelineEvent): string {
  const name = brief(label);
  const service = server?.startsWith('service:') ? ` (${server.slice('service:'.length)})` : '';
  if (direction === 'point') return `the server’s work at “${name.replace(/^point /, '')}”`;
  const [, frame, stream] = /^(.+?) on ([A-Z]+ .*)/.exec(name) ?? [];
  if (frame) return `${/^(message|chunk)$/.test(frame) ? `a ${frame}` : `the “${frame}” frame`} of ${stream}${service}`;
  return (name.startsWith('all of') ? name : `the ${direction === 'to-server' ? 'request ' : ''}${name}`) + service;
}

function faultClause(label: string): string | undefined {
  const [, what, request] = /^(.*?) ([A-Z]+ .*)/.exec(label) ?? [];
  if (!what) return label === 'reload' ? 'the page was reloaded' : label;
  if (what.endsWith(' for'))
    return what === 'offline for' ? undefined : `${request} got a ${what.slice(0, -' for'.length)}`;
  if (what === 'drop') return `a frame of ${request} was dropped`;
  return what.includes(' ') ? `the gateway ${label}` : `${request} was ${what === 'end' ? 'ended early' : what}`;
}

function serverOf(lane: string): string {
  return lane.startsWith('service:') ? `the ${lane.slice('service:'.length)} service` : 'the server';
}

/** What was wrong, as the user would have seen it. */
export function sawSentence(check: Check): string {
  const { name, seen, badFrame, notFound } = check;
  if (seen?.sentence) return clip(seen.sentence, 300);
  if (badFrame?.count === 0) {
    const gone = check.expected?.split('\n').filter((line) => line && !/^(\(|always |never )/.test(line)) ?? [];
    const rest = gone.length > 1 ? ` and ${plural(gone.length - 1, 'more line')}` : '';
    return gone[0] ? `${quoted(gone[0])}${rest} vanished from the page.` : `“${name}” did not hold: nothing was there.`;
  }
  const difference = differenceOf(check);
  if (!difference) return badFrame?.text ? `The page showed ${quoted(badFrame.text)}.` : `This did not hold: ${name}.`;
  const whole = (parts: Part[]): string => parts.map(({ text }) => text).join('');
  const marks = (parts: Part[]): string[] =>
    parts.filter(({ text, marked }) => marked && /[\p{L}\p{N}]/u.test(text)).map(({ text }) => text);
  const { rule, expected, received } = difference;
  const [wanted, got] = [quoted(whole(expected)), quoted(whole(received))];
  const [lost, extra] = [marks(expected), marks(received)];
  if (notFound && !/^\d+$/.test(whole(expected))) return `An element was missing from the page: expected ${wanted}.`;
  // Values that no element gave, and counts, mean little without the name of their check.
  if (
    !(seen?.box ?? badFrame) ||
    !/\p{L}/u.test(whole(expected)) ||
    /^(true|false|visible|hidden)$/.test(whole(expected))
  ) {
    return `“${name}” did not hold: expected ${rule === 'lack' ? 'not ' : ''}${wanted}, and got ${got}.`;
  }
  if (rule === 'contain') return `The page showed ${got}, without ${wanted}.`;
  if (rule === 'lack') return `The page showed ${got}, where ${quoted(extra[0] ?? whole(expected))} does not belong.`;
  if (lost.length === 1 && extra.length === 0) return `${quoted(lost[0]!)} was missing from the page.`;
  if (extra.length === 1 && lost.length === 0)
    return `The page showed ${quoted(extra[0]!)} too, which does not belong.`;
  return `The page showed ${got} in place of ${wanted}.`;
}

/** How long the page was wrong, with the time in which the spec was holding it so told apart from the app's own. */
export function wrongTime(check: Check, events: TimelineEvent[]): string | undefined {
  const { atMs = 0, durationMs } = check.badFrame ?? check.seen ?? {};
  if (durationMs === undefined) return undefined;
  let [heldMs, reached] = [0, atMs];
  for (const { fromMs, toMs = Infinity } of spansOf(events).sort((a, b) => a.fromMs - b.fromMs)) {
    const end = Math.min(toMs, atMs + durationMs);
    heldMs += Math.max(0, end - Math.max(fromMs, reached));
    reached = Math.max(reached, end);
  }
  const total = `Wrong for ${check.badFrame?.open ? 'at least ' : ''}${duration(durationMs)}`;
  if (events.length === 0) return total;
  if (heldMs < 1) return `${total}, all of it the app’s own time`;
  if (durationMs - heldMs < 1) return `${total}, all of it while the spec held the race open`;
  return `${total}: ${duration(heldMs)} while the spec held the race open, and ${duration(durationMs - heldMs)} of the app’s own time`;
}

function quoted(text: string): string {
  const plain = text
    .replace(/\s+/g, ' ')
    .replace(/^[\s,]*\[?"?|"?\]?[\s,]*$/g, '')
    .replaceAll('", "', '”, “');
  return /^[\d.<>= ]+$/.test(plain) ? plain : plain ? `“${clip(plain, 150)}”` : 'nothing';
}
