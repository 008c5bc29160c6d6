import type { IncomingMessage } from 'node:http';
import net from 'node:net';
import { messageOf } from '../model/errors.js';
import { addressOf } from '../proxy/origins.js';

const PROBE_TIMEOUT_MS = 5000;

/** Whether a connection to this origin is accepted. */
export function accepts(origin: string): Promise<boolean> {
  const address = addressOf(new URL(origin));
  return new Promise((resolve) => {
    const socket = net.connect(address);
    const settle = (accepted: boolean): void => {
      socket.destroy();
      resolve(accepted);
    };
    socket.setTimeout(PROBE_TIMEOUT_MS, () => settle(false));
    socket.once('connect', () => settle(true)).once('error', () => settle(false));
  });
}

export interface AskOptions {
  timeoutMs: number;
  ignoreHTTPSErrors?: boolean;
  followRedirects?: boolean;
  signal?: AbortSignal;
}

/** A GET on a connection of its own. The time-out also ends its body. */
export async function ask(url: string, options: AskOptions, accept = '*/*'): Promise<IncomingMessage> {
  const { timeoutMs, ignoreHTTPSErrors, followRedirects = false } = options;
  const { http, https } = (await import('follow-redirects')).default;
  const ending = new AbortController();
  setTimeout(() => ending.abort(), Math.max(timeoutMs, 1000)).unref();
  const signal = AbortSignal.any([ending.signal, options.signal ?? ending.signal]);
  const headers = { accept, connection: 'close' };
  const settings = { headers, signal, followRedirects, rejectUnauthorized: !ignoreHTTPSErrors };
  return new Promise((resolve, reject) => {
    (url.startsWith('https:') ? https : http)
      .get(url, settings, (response) => resolve(response.on('error', () => {})))
      .on('error', reject);
  });
}

export interface Unready {
  why: string;
  /** Absent where there was no answer. */
  status?: number;
}

/** Why this path does not show a ready server, or undefined if it does. A demand to sign in counts. */
export async function whyUnready(origin: string, path: string, options: AskOptions): Promise<Unready | undefined> {
  try {
    const response = await ask(origin + path, options);
    // A short body is read out, because hanging up on it makes some servers log an error. A stream is not.
    const hangUp = setTimeout(() => response.destroy(), 100).unref();
    response.once('close', () => clearTimeout(hangUp)).resume();
    const status = response.statusCode!;
    return status < 404 ? undefined : { why: `GET ${path} answers ${status}`, status };
  } catch (error) {
    if ((error as Error).name === 'AbortError') return { why: `GET ${path} gets no answer` };
    const hint = /certificate/i.test(messageOf(error)) ? '; to accept it, set `ignoreHTTPSErrors`' : '';
    return { why: `GET ${path} fails (${messageOf(error)}${hint})` };
  }
}

/** As Playwright judges a `webServer.url`: by where its redirects lead, and by the index of a root that is missing. */
export async function whyUnavailable(origin: string, path: string, given: AskOptions): Promise<Unready | undefined> {
  const options = { ...given, followRedirects: true };
  const unready = await whyUnready(origin, path, options);
  const lacksRoot = path === '/' && unready?.status === 404;
  return lacksRoot ? (await whyUnready(origin, '/index.html', options)) && unready : unready;
}
