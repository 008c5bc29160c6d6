import { startOf } from '../model/content.js';
import { POINTS, type Exchange } from '../model/exchange.js';
import { nameOf } from '../framing/conventions.js';
import type { Arrival } from './journal.js';
import type { Subject } from '../model/match/match.js';
import type { Matcher } from './matcher.js';
import type { Traffic } from './traffic.js';

const BROWSER_CONNECTIONS = 6;
/** An error needs only the recent past, and must not take longer than the wait did. */
const LOOK_BACK = 2000;

/** A frame, or a whole request. */
type Candidate = Pick<Arrival, 'exchange' | 'atMs'> & Partial<Arrival>;

/** Why nothing has matched: the traffic that came nearest. `sinceMs` is when the barrier was armed. */
export function explainMiss(session: Traffic, matcher: Matcher, subject: Subject, sinceMs = 0): string[] {
  const exchanges = session.journal.exchanges.filter(({ service }) => service !== POINTS).slice(-LOOK_BACK);
  if (exchanges.length === 0) return ["The gateway has seen no request. Open the page with page.goto('/') first."];
  const frames = session.journal.latestFrames(LOOK_BACK);
  const addressed = exchanges.filter((exchange) => !matcher.differences(exchange).some(isAddressKey));
  const lines = addressed
    .slice(-3)
    .flatMap((exchange) => [describe(exchange, frames, subject), ...explainMislabelled(exchange, frames, subject)]);

  const requests = exchanges.map((exchange): Candidate => ({ exchange, atMs: exchange.atMs }));
  const candidates: Candidate[] =
    subject === 'anything' ? [...requests, ...frames] : subject === 'frame' ? frames : requests;
  const ranked = candidates
    .filter(({ exchange }) => !exchange.asset || addressed.includes(exchange))
    .map((candidate) => ({ ...candidate, keys: differences(matcher, candidate, subject) }));
  const score = ({ keys, exchange }: (typeof ranked)[number]): number =>
    keys.length + (keys.includes('url') ? 1.9 - likeness(exchange.path, matcher.match.url) : 0);
  const nearest = ranked.reverse().sort((a, b) => score(a) - score(b))[0];
  const matching = ranked.filter(({ keys }) => keys.length === 0);

  if (nearest && matching.length === 0) {
    const named = nearest.keys.map((key) => (key === 'service' && nearest.exchange.foreign ? 'host' : key));
    const keys = named.map((key) => (key.includes(' ') ? key : `\`${key}\``));
    const differ = keys.length === 1 ? `only ${keys[0]} differs` : `${keys.join(' and ')} differ`;
    lines.push(`Nearest: ${title(nearest)} (${differ})`);
    if (nearest.keys.includes('the ending'))
      lines.push('No frame so far is an ending by convention. Name it with holdFrame.');
  } else if (nearest) lines.push(explainMatching(matching, matcher, subject, sinceMs));
  if (addressed.length === 0) {
    const labels = new Set(
      exchanges.filter(({ asset, foreign }) => !asset && !foreign).map((exchange) => title({ exchange })),
    );
    lines.push(`Seen: ${[...labels].slice(-8).join(', ') || 'only pages and assets'}`);
  }
  const hosts = new Set(exchanges.flatMap(({ foreign, service }) => (foreign ? service : [])));
  if (hosts.size > 0 && !addressed.some(({ foreign }) => foreign)) {
    lines.push(`Other hosts seen: ${[...hosts].slice(-12).join(', ')}. Match one by \`host\`, or by a full URL.`);
  }
  return [...lines, ...explainStarvation(session)];
}

/** Chromium opens six HTTP/1.1 connections to a host, and further requests wait unseen inside it. */
export function explainStarvation(session: Traffic): string[] {
  const taken = [...session.open].filter((one) => one.fromBrowser && !one.http2 && !one.headers.upgrade);
  const firsts = taken.filter((one, at) => taken.findIndex((other) => sharePool(one, other)) === at);
  return firsts.flatMap((first) => {
    const { service } = first;
    const open = taken.filter((other) => sharePool(first, other));
    if (open.length < BROWSER_CONNECTIONS) return [];
    const held = open.filter(({ holds }) => holds > 0).length;
    return (
      `The browser's six connections to '${service}' are all in use (${held} held), so it can send no other ` +
      'request there. Release some, or narrow the match so that it holds fewer.'
    );
  });
}

const sharePool = (a: Exchange, b: Exchange): boolean => a.origin === b.origin && a.proxyPort === b.proxyPort;

export function explainMissedPoint(session: Traffic, name: string): string[] {
  const names = session.journal.exchanges.filter(({ service }) => service === POINTS).map(({ url }) => url.slice(1));
  if (names.includes(name)) {
    return [`Points passed: ${tally(names)}`, 'It came before the barrier was armed, or its `json` or `nth` differs.'];
  }
  return [
    names.length > 0 ? `Points passed: ${tally(names)}` : 'The backend has passed no point.',
    'If this revision lacks the pausePoint line, add it with a patch in `revisions.instrument`.',
  ];
}

function explainMatching(matching: Candidate[], { match }: Matcher, subject: Subject, sinceMs: number): string {
  const latest = matching[0]!;
  if (subject === 'connection') return `${title(latest)} matches, but it is not an open stream now.`;
  const since = matching.filter(({ atMs }) => atMs >= sinceMs).length;
  if (since === 0) return `${title(latest)} matches, but it came before the barrier was armed. Arm it earlier.`;
  if (match.nth && match.nth > since) return `\`nth\` is ${match.nth}, and only ${since} matched.`;
  return `${title(latest)} matches, but another barrier has it, or it has no response.`;
}

function differences(matcher: Matcher, { exchange, frame, from }: Candidate, subject: Subject): string[] {
  const body = subject === 'response' ? exchange.responseBody : exchange.requestBody;
  return matcher.differences(exchange, frame ?? body, from);
}

function describe(exchange: Exchange, frames: Arrival[], subject: Subject): string {
  const { label, status, link, holds, error, aborted, format } = exchange;
  if (error) return `${label} failed: ${error}`;
  if (status === undefined) return `${label} ${holds > 0 ? 'is held' : aborted ? 'was aborted' : 'is unanswered'}`;
  if (!format) {
    const encoding = exchange.responseHeaders?.['content-encoding'];
    const why = exchange.opaque && encoding ? ` (${encoding})` : '';
    const hint = subject === 'frame' ? `, as one body${why} and not as frames. Use holdResponse.` : '';
    return `${label} was answered with ${status}${hint}`;
  }
  const names = frames.filter((one) => one.exchange === exchange).map(({ frame }) => nameOf(frame) ?? 'frame');
  return `${label} ${link ? 'is open and has' : 'has closed, and'} sent${names.length > 0 ? `: ${tally(names)}` : ' nothing'}`;
}

/** Events under another content type are read as chunks, or as one body. */
function explainMislabelled(exchange: Exchange, frames: Arrival[], subject: Subject): string[] {
  const { format, responseHeaders, responseBody, label, path } = exchange;
  if (format?.name === 'sse' || exchange.status === 101 || (subject !== 'frame' && subject !== 'anything')) return [];
  const first = frames.find((one) => one.exchange === exchange)?.frame;
  const start = first?.text ?? (responseBody.dropped || responseBody.encoding ? '' : responseBody.text);
  if (!/^(data|event):/m.test(start.slice(0, 500))) return [];
  return [
    `${label} looks like SSE, but its content type is ${responseHeaders?.['content-type'] ?? 'missing'}, so it is not read as ` +
      `events. Send text/event-stream, or set use: { streamFormats: [{ url: '${path}', format: 'sse' }] }.`,
  ];
}

function title({ exchange, frame }: Pick<Candidate, 'exchange' | 'frame'>): string {
  if (!frame) return exchange.title;
  const name = nameOf(frame);
  const start = startOf(frame.text, 80);
  return `${name === undefined ? JSON.stringify(start) : `${frame.event === name ? 'event' : 'frame'} '${name}'`} on ${exchange.title}`;
}

function tally(names: string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const parts = [...counts].map(([name, count]) => `${name} ×${count}`);
  return (parts.length > 12 ? ['…', ...parts.slice(-12)] : parts).join(', ');
}

/** From 0 to 1: how much of the wanted path the two share at their start and their end. */
function likeness(path: string, wanted: unknown): number {
  if (typeof wanted !== 'string') return 0;
  let start = 0;
  let end = 0;
  while (start < wanted.length && path[start] === wanted[start]) start++;
  while (start + end < wanted.length && path.at(-1 - end) === wanted.at(-1 - end)) end++;
  return (start + end) / Math.max(wanted.length, path.length);
}

function isAddressKey(key: string): boolean {
  return ['service', 'host', 'method', 'url'].includes(key);
}
