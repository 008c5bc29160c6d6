import { Body } from '../model/body.js';
import type { Content } from '../model/content.js';
import type { Exchange } from '../model/exchange.js';
import { ENDING_HINT, isTerminal } from '../framing/conventions.js';
import type { Format } from '../model/format.js';
import type { Direction, Frame } from '../model/frame.js';
import { FULL_URL, type MatchObject, type Subject } from '../model/match/match.js';
import { ask, contains, equals, globToRegExp, hostTest, matchesJson } from '../model/match/values.js';
import { attempt } from '../system/attempt.js';

type Test<T> = [key: string, holds: (value: T) => boolean];

/** A match, compiled. Its keys are tested in three stages, each only where the one before holds. */
export class Matcher {
  /** Known as soon as the request's head is. */
  private readonly address: Test<Exchange>[] = [];
  /** The rest of the exchange. */
  private readonly context: Test<Exchange>[] = [];
  private readonly content: Test<Content & Partial<Frame>>[] = [];
  /** Bytes that every matching frame has. */
  private readonly needles: Buffer[];
  private readonly addressed = new WeakMap<Exchange, boolean>();
  private readonly ordinals = new WeakMap<Exchange, number>();

  constructor(
    readonly match: MatchObject,
    private readonly subject: Subject,
    private readonly journalled: () => Exchange[],
    readonly terminal = false,
  ) {
    const { host, method, url, status, tab, connection, request = {}, event, id, text, json } = match;
    const { address, context, content } = this;
    const anywhere = host !== undefined || (typeof url === 'string' && FULL_URL.test(url));
    const { service = anywhere ? undefined : 'app' } = match;
    if (service !== undefined) address.push(['service', (exchange) => exchange.service === service]);
    const fitsHost = host !== undefined && hostTest(host);
    if (fitsHost) address.push(['host', ({ origin }) => fitsHost(origin)]);
    if (method !== undefined) address.push(['method', (exchange) => exchange.method === method.toUpperCase()]);
    // A CORS preflight is the browser's business, not the request that a spec means.
    else if (subject !== 'journalled' || url !== undefined) address.push(['method', (exchange) => !exchange.preflight]);
    if (url !== undefined) address.push(['url', urlTest(url)]);

    if (status !== undefined) context.push(['status', (exchange) => exchange.status === status]);
    if (tab !== undefined) context.push(['tab', (exchange) => exchange.tab === pageOf(tab)]);
    if (connection !== undefined) context.push(['connection', (exchange) => this.ordinal(exchange) === connection]);
    for (const [name, wanted] of Object.entries(request.headers ?? {})) {
      context.push(['request', ({ headers }) => equals(headers[name.toLowerCase()]?.toString(), wanted)]);
    }
    for (const [, holds] of contentTests(request.text, request.json)) {
      // It is asked at every frame, and a chat's request may carry megabytes of history.
      const answers = new WeakMap<Body, boolean>();
      const test = ({ requestBody: body }: Exchange): boolean => {
        const answer = answers.get(body) ?? (!body.dropped && holds(body));
        if (body.complete) answers.set(body, answer);
        return answer;
      };
      context.push(['request', test]);
    }

    if (event !== undefined) content.push(['event', (frame) => equals(frame.event, event)]);
    if (id !== undefined) content.push(['id', (frame) => equals(frame.id, id instanceof RegExp ? id : String(id))]);
    if (terminal) content.push(['the ending', (frame) => isTerminal(frame as Frame)]);
    content.push(...contentTests(text, json));
    this.needles = [event === 'message' ? undefined : event, id, text]
      .filter((value): value is string => typeof value === 'string' && !/[\n\uFFFD]/.test(value))
      .map((value) => Buffer.from(value));
  }

  get readsContent(): boolean {
    return this.content.length > 0;
  }

  /** Whether it may match once the rest of the exchange is known. */
  fitsAddress(exchange: Exchange): boolean {
    let fits = this.addressed.get(exchange);
    if (fits === undefined) this.addressed.set(exchange, (fits = this.address.every(([, holds]) => holds(exchange))));
    return fits;
  }

  fits(exchange: Exchange): boolean {
    return this.fitsAddress(exchange) && this.context.every(([, holds]) => holds(exchange));
  }

  fitsStream(exchange: Exchange, from: Direction): boolean {
    if (from !== (this.match.from ?? 'server') || (exchange.asset && this.match.url === undefined)) return false;
    // By its URL alone, a spec means the WebSocket that follows the polls.
    const named = this.terminal || this.match.event !== undefined || this.match.json !== undefined;
    return (named || !exchange.format?.polled) && this.fits(exchange);
  }

  fitsBody(body: Body): boolean {
    return this.content.every(([, holds]) => holds(body));
  }

  /** False only if no frame in these bytes can match. It spares parsing them. */
  mayFit(bytes: Buffer, format: Format): boolean {
    if (!format.literal) return true;
    for (const needle of this.needles) if (!bytes.includes(needle)) return false;
    return !this.terminal || ENDING_HINT.test(bytes.toString('latin1'));
  }

  fitsFrame(frame: Frame): boolean {
    if (frame.filler || (frame.bare && this.match.event === undefined && !this.terminal)) return false;
    for (const [, holds] of this.content) if (!holds(frame)) return false;
    return true;
  }

  /** The keys that keep this from matching, for an error message. */
  differences(exchange: Exchange, item?: Body | Frame, from?: Direction): string[] {
    const failing = <T>(tests: Test<T>[], value: T): string[] =>
      tests.filter(([, holds]) => !attempt(() => holds(value))).map(([key]) => key);
    const keys = [...failing(this.address, exchange), ...failing(this.context, exchange)];
    if (item) keys.push(...failing(this.content, item));
    if (!(item instanceof Body) && from !== undefined && from !== (this.match.from ?? 'server')) keys.push('from');
    return [...new Set(keys)];
  }

  /** A request is not yet a stream, so for one, every earlier request of its method counts, refused ones too. */
  private ordinal(exchange: Exchange): number {
    const known = this.ordinals.get(exchange);
    if (known !== undefined) return known;
    const isStream = this.subject === 'frame' || exchange.streams;
    const amongStreams = isStream && this.subject !== 'request' && this.subject !== 'journalled';
    const earlier = this.journalled().filter(
      (other) =>
        other.id < exchange.id &&
        (amongStreams ? other.streams : other.method === exchange.method) &&
        (this.match.url === undefined ? other.path === exchange.path : true) &&
        this.fitsAddress(other),
    );
    this.ordinals.set(exchange, earlier.length + 1);
    return earlier.length + 1;
  }
}

function contentTests(text: MatchObject['text'], json: MatchObject['json']): Test<Content & Partial<Frame>>[] {
  const tests: Test<Content & Partial<Frame>>[] = [];
  if (text !== undefined) tests.push(['text', (content) => contains(content.text, text)]);
  if (json === undefined) return tests;
  // A predicate is written for one shape.
  const others = (content: Partial<Frame>): unknown[] => (typeof json === 'function' ? [] : (content.payloads ?? []));
  tests.push(['json', (content) => [content.json, ...others(content)].some((value) => matchesJson(value, json))]);
  return tests;
}

function urlTest(url: NonNullable<MatchObject['url']>): (exchange: Exchange) => boolean {
  if (url instanceof RegExp) return (exchange) => equals(exchange.url, url);
  if (typeof url === 'function') return (exchange) => ask(url, new URL(exchange.origin + exchange.url));
  const [, , secure, host, rest = ''] = FULL_URL.exec(url) ?? [];
  if (host !== undefined) {
    const fitsHost = hostTest(/:[\d*]+$/.test(host) ? host : `${host}:${secure ? 443 : 80}`);
    const fitsPath = urlTest(rest.startsWith('/') ? rest : `/${rest}`);
    return (one) => one.origin.startsWith('https') === Boolean(secure) && fitsHost(one.origin) && fitsPath(one);
  }
  const glob = globToRegExp(url);
  return (exchange) => {
    const target = url.includes('?') ? exchange.url : exchange.path;
    return glob.test(target) || (target.includes('%') && attempt(() => glob.test(decodeURI(target))) === true);
  };
}

function pageOf(tab: object): object {
  return 'page' in tab ? (tab.page as object) : tab;
}
