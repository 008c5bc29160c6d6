import http from 'node:http';
import net from 'node:net';
import { messageOf } from '../model/errors.js';

const PROBE_TIMEOUT_MS = 5000;

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}

/** Whether a connection to this origin is accepted. */
export function accepts(origin: string): Promise<boolean> {
  const url = new URL(origin);
  return new Promise((resolve) => {
    const socket = net.connect({ host: url.hostname.replace(/^\[|\]$/g, ''), port: portOf(url) });
    const settle = (accepted: boolean): void => {
      socket.destroy();
      resolve(accepted);
    };
    socket.setTimeout(PROBE_TIMEOUT_MS, () => settle(false));
    socket.once('connect', () => settle(true)).once('error', () => settle(false));
  });
}

/** Why this path does not show a ready server, or undefined if it does. A redirect or a demand to sign in counts. */
export async function whyUnready(
  origin: string,
  path: string,
  options: { timeoutMs: number; ignoreHTTPSErrors?: boolean },
): Promise<string | undefined> {
  const { get } = origin.startsWith('https:') ? await import('node:https') : http;
  const signal = AbortSignal.timeout(Math.ceil(Math.max(options.timeoutMs, 1000)));
  return new Promise((resolve) => {
    const settings = { agent: false, signal, rejectUnauthorized: !options.ignoreHTTPSErrors };
    const request = get(origin + path, settings, (response) => {
      const status = response.statusCode ?? 0;
      // A short body is read out, because hanging up on it makes some servers log an error. A stream is not.
      const hangUp = setTimeout(() => request.destroy(), 100).unref();
      response
        .on('error', () => {})
        .once('close', () => clearTimeout(hangUp))
        .resume();
      resolve(status < 404 ? undefined : `GET ${path} answers ${status}`);
    });
    request.on('error', (error) => {
      const hint = /certificate/i.test(error.message) ? '; to accept it, set `ignoreHTTPSErrors`' : '';
      resolve(signal.aborted ? `GET ${path} gets no answer` : `GET ${path} fails (${messageOf(error)}${hint})`);
    });
  });
}
