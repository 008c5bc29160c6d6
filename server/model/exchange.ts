import type { IncomingHttpHeaders } from 'node:http';
import { Body } from './body.js';
import type { Format } from './format.js';
import type { Limits } from './limits.js';

export type CutSide = 'both' | 'client' | 'server';

/** A response in the server's place. */
export interface Answer {
  status: number;
  headers?: Record<string, string | string[]>;
  /** Text, bytes, or anything else to be sent as JSON. */
  body?: unknown;
}

/** The handles on a connection. Each acts at once; `flushed` waits for the effect. */
export interface Link {
  readonly exchange: Exchange;
  cut(side: CutSide): void;
  answer(answer: Answer): void;
  /** Its server's side is open. */
  readonly serverWaits: boolean;
  /** Silences it both ways until the returned function is called. With `backpressure`, it is not read either. */
  stall(backpressure?: boolean): () => void;
  /** Resolves once all that was delivered has left this process. */
  flushed(): Promise<void>;
}

/** The service under which the backend's calls to `pausePoint` are journalled. */
export const POINTS = ':points';

/**
 * With several tabs open, each marks its requests with a Via header that starts like this. A page cannot set that
 * header, so it causes no preflight. Chromium refuses an unknown `Sec-` header, which would otherwise do.
 */
export const TAB_MARK = '1.1 holdframe-tab-';

/** What is known of a request as it arrives. */
export interface RequestHead {
  /** For another host than the app's or a service's, that host. */
  service: string;
  /** As the client addressed it. */
  origin?: string;
  /** It is for another host. */
  foreign?: boolean;
  /** The forward proxy's port at which it came in, which stands for its browser context. */
  proxyPort?: object;
  http2?: boolean;
  method: string;
  /** Path and query. */
  url: string;
  headers: IncomingHttpHeaders;
  fromBrowser?: boolean;
}

let lastId = 0;

/** One request and its response, or one WebSocket. */
export class Exchange {
  readonly id = ++lastId;
  readonly service: string;
  readonly origin: string;
  readonly foreign: boolean;
  readonly proxyPort: object | undefined;
  readonly http2: boolean;
  readonly method: string;
  /** Path and query. */
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly requestBody: Body;
  readonly responseBody: Body;
  readonly fromBrowser: boolean;
  /** Its tab's mark, which neither the server nor a spec sees. */
  readonly mark: string | undefined;
  status: number | undefined;
  responseHeaders: IncomingHttpHeaders | undefined;
  /** Set once the response is known to be a stream of frames. */
  format: Format | undefined;
  /** A document, script, style or the like. Its chunks are frames only for a match that names its URL. */
  asset: boolean;
  /** The page that sent it. */
  tab: object | undefined;
  /** Gone once the client's side has closed. */
  link: Link | undefined;
  /** How many barriers and stalls hold a part of it. */
  holds = 0;
  /** The response did not reach its end. */
  aborted = false;
  /** Why the server could not be reached, or its answer not be passed on. */
  error: string | undefined;
  /** It failed before the server could have read it. */
  unreachable = false;
  endMs: number | undefined;
  /** The limit for which the journal dropped some of its frames. */
  framesDropped: 'bodyBytes' | 'journalBytes' | undefined;
  /** What the client was sent, in the units that a browser acknowledges: decoded bytes, or WebSocket messages. */
  readonly sent = { head: false, units: 0, ended: false };
  /** The body passes still compressed, so its decoded size is unknown. */
  opaque = false;
  /** The client was promised a length, so no frame can be left out. */
  fixedLength = false;

  constructor(
    head: RequestHead,
    readonly atMs: number,
    limits: Limits,
  ) {
    const { headers } = head;
    ({ service: this.service, method: this.method, url: this.url, fromBrowser: this.fromBrowser = false } = head);
    ({ origin: this.origin = '', foreign: this.foreign = false, http2: this.http2 = false } = head);
    this.proxyPort = head.proxyPort;
    this.headers = headers;
    this.asset = this.isBrowsersOwn;
    this.mark = headers.via?.startsWith(TAB_MARK) ? headers.via : undefined;
    if (this.mark !== undefined) delete headers.via;
    this.requestBody = new Body(this, limits);
    this.requestBody.encoding = headers['content-encoding'];
    this.responseBody = new Body(this, limits);
  }

  /** No page asked for it: full Chromium has calls of its own, as for autofill. */
  get isBrowsersOwn(): boolean {
    return this.headers['sec-fetch-site'] === 'none' && this.headers['sec-fetch-dest'] === 'empty';
  }

  get path(): string {
    const query = this.url.indexOf('?');
    return query < 0 ? this.url : this.url.slice(0, query);
  }

  /** Has no query, so it is safe in evidence. */
  get label(): string {
    return this.service === POINTS ? `point ${this.url.slice(1)}` : `${this.method} ${this.path}`;
  }

  /** The label with its service, for errors. */
  get title(): string {
    if (this.foreign) return `${this.method} ${this.origin}${this.path}`;
    return this.service === 'app' ? this.label : `${this.label} of service '${this.service}'`;
  }

  /** It has frames, and is no mere poll. */
  get streams(): boolean {
    return this.format !== undefined && !this.format.polled;
  }

  get redirects(): boolean {
    return [301, 302, 303, 307, 308].includes(this.status!) && this.responseHeaders?.location !== undefined;
  }

  get preflight(): boolean {
    return this.method === 'OPTIONS' && this.headers['access-control-request-method'] !== undefined;
  }
}
