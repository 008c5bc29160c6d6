// The traffic as code: a comment for each stream or request, and under it the barriers that hold it.
import { groupBy } from '../../core/trace/trace.js';
import { literal } from '../../fixtures/secrets/encodings.js';
import type { FrameKind, Sighting } from '../../fixtures/traffic/sightings.js';
import { show, type MatchObject } from '../../server/model/match/match.js';
import { globToRegExp } from '../../server/model/match/values.js';
import { plural } from '../report/wording.js';
import { paint } from '../terminal/text.js';

type Counted = Sighting['frames'][number];
type Line = { code?: string; comment?: string };

/** Streams first, then requests, each in the order in which they first came. */
export function listing(sightings: Sighting[]): string {
  const routes = groupsOf(sightings, ({ service, method, url }) => [service, method, url]);
  const firsts = routes.map(([first]) => first!);
  const isStream = (route: Sighting[]): boolean => route.some(({ format }) => format !== undefined);
  return [
    ...routes.filter(isStream).map((route) => streamLines(route, firsts)),
    ...routes.filter((route) => !isStream(route)).map((route) => requestLines(route, firsts)),
  ]
    .map((lines) => lines.map(print).join('\n'))
    .join('\n\n');
}

function streamLines(route: Sighting[], all: Sighting[]): Line[] {
  const address = addressOf(route[0]!, all);
  const frames = route.flatMap((one) => one.frames);
  const kinds = groupsOf(frames, (kind) => ({ ...kind, count: 0 })).map((alike) => ({
    ...alike[0]!,
    count: sum(alike.map(({ count }) => count)),
  }));
  const closings = groupsOf(
    kinds.filter(({ closing }) => closing),
    ({ from }) => from,
  );
  const heartbeats = sum(route.map((one) => one.heartbeats));
  const facts = [
    `${distinct(route.map(({ format }) => format))} stream`,
    heartbeats > 0 && plural(heartbeats, 'heartbeat'),
    kinds.length === 0 ? 'no frame' : closings.length === 0 && 'no closing frame',
  ];
  return [
    heading(route, facts, all),
    ...(kinds.length === 0 ? [{ code: call('holdRequest', address) }] : []),
    ...kinds
      .filter(({ closing }) => !closing)
      .map((kind) => ({ code: call('holdFrame', { ...address, ...keysOf(kind) }), comment: tally(kind) })),
    ...closings.map((alike) => ({
      code: call('holdTerminal', { ...address, from: senderOf(alike[0]!) }),
      comment: `closing frame: ${alike.map(tally).join(', ')}`,
    })),
  ];
}

function requestLines(route: Sighting[], all: Sighting[]): Line[] {
  const answered = route.filter(({ status }) => status !== undefined);
  const answers = distinct(answered.map(({ status, contentType }) => `${status} ${contentType}`.trim()));
  return [
    heading(route, [answers || 'no answer'], all),
    { code: call(answered.length > 0 ? 'holdResponse' : 'holdRequest', addressOf(route[0]!, all)) },
  ];
}

function heading(route: Sighting[], facts: (string | false)[], all: Sighting[]): Line {
  const first = route[0]!;
  const { service, method, url } = first;
  const title = `${method} ${url}${service ? ` of service '${service}'` : ''}${route.length > 1 ? ` ×${route.length}` : ''}`;
  const others = distinct(alsoMatched(first, all).map((other) => other.method === method && other.url));
  const remarks = [
    route.every(({ fromBrowser }) => !fromBrowser) && 'not from the page',
    others && `* also matches ${others}`,
  ];
  return { comment: `${title}: ${[...facts, ...remarks].filter(Boolean).join(', ')}` };
}

/** The other routes that this one's URL takes in. */
function alsoMatched(one: Sighting, all: Sighting[]): Sighting[] {
  const glob = globToRegExp(one.url);
  return all.filter((other) => other !== one && other.service === one.service && glob.test(other.url));
}

/** A GET goes without saying, unless the URL has other methods too. */
function addressOf(one: Sighting, all: Sighting[]): MatchObject {
  const { service, method, url } = one;
  const isClear = method === 'GET' && alsoMatched(one, all).every((other) => other.method === method);
  return { service, method: isClear ? undefined : method, url };
}

function keysOf(kind: FrameKind): MatchObject {
  const { name, partial, field } = kind;
  const wanted = partial ? new RegExp(`^${literal(name!).source}`) : name;
  return {
    ...(field && wanted !== undefined ? { json: { [field]: wanted } } : { event: wanted }),
    from: senderOf(kind),
  };
}

function senderOf({ from }: FrameKind): 'client' | undefined {
  return from === 'client' ? from : undefined;
}

function tally({ name, partial, count, from }: Counted): string {
  return `${name || 'unnamed'}${partial ? '…' : ''} ×${count}${from === 'client' ? ' from the client' : ''}`;
}

function call(barrier: string, match: MatchObject): string {
  const isBare = Object.values(match).filter((value) => value !== undefined).length === 1;
  return `gateway.${barrier}(${show(isBare ? match.url : match)});`;
}

function print({ code, comment }: Line): string {
  return [code && escaped(code), comment && paint('quiet', escaped(`// ${comment}`))].filter(Boolean).join(' ');
}

/** Nothing of the app's may end a comment, move the cursor or command a CI. In a string or a RegExp it means the same. */
function escaped(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]|#(?=#\[)/gu, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

function groupsOf<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  return [...groupBy(items, (item) => JSON.stringify(keyOf(item))).values()];
}

function distinct(texts: (string | false | undefined)[]): string {
  return [...new Set(texts.filter(Boolean))].join(' and ');
}

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
