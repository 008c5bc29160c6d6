import { requestEntry, responseEntry, type Entry } from '../../model/entry.js';
import type { Exchange } from '../../model/exchange.js';
import type { Batch } from '../../framing/batch.js';
import { show, type Match } from '../../model/match/match.js';
import type { Call } from '../call.js';
import { explainMiss } from '../nearest.js';
import { framesIn } from '../journal.js';
import type { Matcher } from '../matcher.js';
import type { Traffic } from '../traffic.js';
import { seconds, timeoutOf, until, type WaitOptions } from './wait.js';

export async function seen(call: Call, match: Match, options: WaitOptions = {}): Promise<Entry> {
  const { session } = call;
  call.checkOptions(options, [], ['timeoutMs']);
  const matcher = call.compile(match, 'anything');
  const timeoutMs = timeoutOf(session, 'seen()', options);
  const found = waitUntilSeen(session, matcher, timeoutMs);
  found.catch(() => {}); // The step below gets the error.
  return session.host.step(`See ${show(match)}`, async () => {
    const entry = await found;
    if (entry) return entry;
    const headline = `Never seen after ${seconds(timeoutMs)}: ${call.describe(match)}`;
    throw call.site.error([headline, ...explainMiss(session, matcher, 'anything')]);
  });
}

/** The match's nth request or frame in the journal, once there is one. Undefined when the time ran out. */
async function waitUntilSeen(session: Traffic, matcher: Matcher, timeoutMs: number): Promise<Entry | undefined> {
  const { event, id, from, nth = 1 } = matcher.match;
  const takesRequests = event === undefined && id === undefined && from === undefined;
  const takesFrames = matcher.readsContent || from !== undefined;
  const found: Entry[] = [];
  const counted = new Set<Exchange>();
  let failure: unknown;

  const lookAtExchange = (exchange: Exchange): void => {
    const entry = takesRequests && !counted.has(exchange) ? entryIfSeen(exchange, matcher) : undefined;
    if (!entry) return;
    counted.add(exchange);
    found.push(entry);
  };
  const lookAtBatch = (batch: Batch): void => {
    if (!takesFrames || !matcher.mayFit(batch.bytes, batch.format)) return;
    for (const entry of framesIn(batch, matcher)) found.push(entry);
  };
  const live = <T>(look: (item: T) => void) => {
    return (item: T): void => {
      try {
        look(item);
      } catch (error) {
        failure ??= error;
      }
      if (failure || found.length >= nth) session.changed();
    };
  };

  session.journal.exchanges.forEach(lookAtExchange);
  session.journal.batches().forEach(lookAtBatch);
  found.sort((a, b) => a.atMs - b.atMs);
  const onExchange = live(lookAtExchange);
  const unobserve = session.observe({ progressed: onExchange, closed: onExchange, arrived: live(lookAtBatch) });
  await until(session, () => failure !== undefined || found.length >= nth, timeoutMs);
  unobserve();
  if (failure) throw failure;
  return found[nth - 1];
}

/** `text` and `json` may match what was asked or what was answered. */
function entryIfSeen(exchange: Exchange, matcher: Matcher): Entry | undefined {
  const { requestBody, responseBody, status, endMs, atMs } = exchange;
  const whole = requestBody.complete || status !== undefined || endMs !== undefined;
  if (!whole || !matcher.fits(exchange)) return undefined;
  if (!matcher.readsContent) return requestEntry(exchange);
  if (exchange.asset && matcher.match.url === undefined) return undefined;
  if (!requestBody.dropped && requestBody.size > 0 && matcher.fitsBody(requestBody)) return requestEntry(exchange);
  const answered = responseBody.complete && responseBody.size > 0 && !responseBody.dropped;
  return answered && matcher.fitsBody(responseBody) ? responseEntry(exchange, atMs) : undefined;
}
