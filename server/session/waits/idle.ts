import { POINTS, type Exchange } from '../../model/exchange.js';
import { isHeartbeat } from '../../framing/conventions.js';
import type { Traffic } from '../traffic.js';
import { checkDuration } from '../../model/errors.js';
import type { IdleOptions } from '../api.js';
import type { Call } from '../call.js';
import { explainStarvation } from '../nearest.js';
import { seconds, timeoutOf, until } from './wait.js';

export const QUIET_MS = 250;

export interface Quiet {
  quietMs: number;
  timeoutMs: number;
  /** Traffic that does not count. */
  ignores(exchange: Exchange): boolean;
}

export async function idle(call: Call, options: IdleOptions = {}): Promise<void> {
  const { session, site } = call;
  call.checkOptions(options, [], ['quietMs', 'ignore', 'timeoutMs']);
  checkDuration('`quietMs` in idle()', options.quietMs, 0);
  const { quietMs = QUIET_MS, ignore = [] } = options;
  const ignored = [ignore].flat().map((match) => call.compile(match, 'connection'));
  const timeoutMs = timeoutOf(session, 'idle()', options);
  const ignores = (exchange: Exchange): boolean => {
    try {
      return ignored.some((matcher) => matcher.fits(exchange));
    } catch (error) {
      session.abort(site.error([(error as Error).message]));
      return true;
    }
  };
  await session.host.step('Wait until idle', async () => {
    let busy = await waitUntilQuiet(session, { quietMs, timeoutMs, ignores });
    // Another host that never rests, such as a chat widget's, is waited for but fails no test.
    if (busy && session.journal.exchanges.some(({ foreign }) => foreign)) {
      busy = await waitUntilQuiet(session, {
        quietMs,
        timeoutMs: quietMs,
        ignores: (one) => one.foreign || ignores(one),
      });
    }
    if (!busy) return;
    const remedy = 'If that is a long poll or a ticker, pass its URL as `ignore`.';
    throw site.error([`Never idle after ${seconds(timeoutMs)}.`, ...busy, remedy, ...explainStarvation(session)]);
  });
}

/** Undefined once the traffic is quiet. When the time runs out, it says instead what was still going on. */
export async function waitUntilQuiet(session: Traffic, quiet: Quiet): Promise<string[] | undefined> {
  const counts = (exchange: Exchange): boolean => exchange.service !== POINTS && !quiet.ignores(exchange);
  const unanswered = (): Exchange[] => [...session.open].filter((one) => isUnanswered(one) && counts(one));
  const answered = new Set([...session.open].filter((exchange) => !isUnanswered(exchange)));
  let moves = 0;
  let rested = false;
  let last: Exchange | undefined;

  const timer = setTimeout(() => {
    const before = moves;
    // Timers run before sockets are read. After a busy spell, what is waiting there must be seen first.
    setImmediate(() => {
      rested = moves === before;
      session.changed();
    });
  }, quiet.quietMs);
  const moved = (exchange: Exchange): void => {
    moves++;
    rested = false;
    last = exchange;
    timer.refresh();
  };
  const unobserve = session.observe({
    progressed: (exchange) => {
      // A stream's opening counts once, and from then on its frames do.
      if (!exchange.format || !exchange.sent.head || answered.has(exchange) || exchange.responseBody.complete) return;
      answered.add(exchange);
      if (counts(exchange)) moved(exchange);
    },
    closed: (exchange) => {
      if (counts(exchange) && !repeatsItself(exchange, session.journal.exchanges)) moved(exchange);
    },
    delivered: (exchange, _, frames) => {
      // A body without a length may be a poll's whole answer, which is judged when it closes.
      if (exchange.responseBody.complete && exchange.responseBody.size > 0) return;
      if (counts(exchange) && !frames().every(isHeartbeat)) moved(exchange);
    },
  });
  // The observer above hears of a close before this wait does.
  const reached = await until(session, () => rested && unanswered().length === 0, quiet.timeoutMs + quiet.quietMs);
  clearTimeout(timer);
  unobserve();
  if (reached) return undefined;
  const waiting = unanswered().map((exchange) => `${exchange.title} is unanswered.`);
  return waiting.length > 0 || !last ? waiting.slice(0, 6) : [`${last.title} keeps bringing something new.`];
}

function isUnanswered({ holds, format, sent, link }: Exchange): boolean {
  if (holds > 0 || link === undefined) return false;
  return !(format !== undefined && sent.head);
}

/**
 * A poll: the third like answer in a row since its page loaded. Twice proves nothing, as a page that starts up often
 * asks twice. The query may differ, since that often has a timestamp.
 */
function repeatsItself(exchange: Exchange, journalled: Exchange[]): boolean {
  const { id, service, method, path, status, aborted, tab, url, requestBody, responseBody } = exchange;
  if (exchange.format && responseBody.size === 0) return false;
  const ofTab = journalled.slice(-200).filter((other) => other.id < id && other.tab === tab);
  const recent = ofTab
    .slice(ofTab.findLastIndex(({ headers }) => headers['sec-fetch-dest'] === 'document') + 1)
    .filter((other) => other.endMs !== undefined && other.service === service)
    .filter((other) => other.method === method && other.path === path);
  const sameUrl = recent.filter((other) => other.url === url);
  const previous = (sameUrl.length > 0 ? sameUrl : recent).slice(-2);
  const alike = (other: Exchange): boolean =>
    other.status === status &&
    other.aborted === aborted &&
    other.requestBody.sameAs(requestBody) &&
    other.responseBody.sameAs(responseBody);
  return previous.length === 2 && previous.every(alike);
}
