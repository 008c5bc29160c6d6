import { validateHeaderName, validateHeaderValue } from 'node:http';
import { checkKeys, checkStatus, HoldframeError, messageOf } from './errors.js';
import type { Answer, Exchange } from './exchange.js';

export function checkAnswer(answer: Answer): void {
  checkKeys('respond()', answer, ['status', 'headers', 'body']);
  checkStatus('`status` in respond()', answer.status ?? null);
  for (const [name, values] of Object.entries(answer.headers ?? {})) {
    try {
      validateHeaderName(name);
      for (const value of [values].flat()) validateHeaderValue(name, value);
    } catch (error) {
      throw new HoldframeError(`A header in respond() cannot be sent: ${messageOf(error)}.`);
    }
  }
}

/** An answer as it goes on the wire. */
export function renderAnswer(
  answer: Answer,
  exchange: Exchange,
): { headers: Record<string, string | string[]>; body: Buffer } {
  const { body = '', status } = answer;
  const isJson = typeof body !== 'string' && !(body instanceof Uint8Array);
  const bytes = Buffer.from(isJson ? JSON.stringify(body) : (body as string));
  const headers: Record<string, string | string[]> = {};
  if (isJson) headers['content-type'] = 'application/json';
  if (status !== 204 && status !== 304) headers['content-length'] = String(bytes.length);
  // Without these, a page on another origin would see a network error instead of the status.
  const { origin } = exchange.headers;
  if (origin !== undefined && origin !== exchange.origin && !exchange.preflight) {
    headers['access-control-allow-origin'] = origin;
    headers['access-control-allow-credentials'] = 'true';
  }
  for (const [name, value] of Object.entries(answer.headers ?? {})) headers[name.toLowerCase()] = value;
  return { headers, body: bytes };
}
