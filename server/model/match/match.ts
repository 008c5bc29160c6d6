import { inspect } from 'node:util';
import { checkChoice, checkCount, checkKeys, HoldframeError } from '../errors.js';
import type { Json } from '../entry.js';
import type { Direction } from '../frame.js';

/** A subset of the JSON, in which each listed array item must match some item; or a predicate. */
export type JsonMatch = ((json: Json) => unknown) | object | string | number | boolean | null;

export interface MatchObject {
  /** Whose traffic. Default `'app'`, unless `host` or a full URL says. */
  service?: string;
  /** Any host that the page asks, such as `'api.example.com'`, `'*.example.com'` or `'localhost:4000'`. */
  host?: string | RegExp;
  method?: string;
  /** The response's status. */
  status?: number;
  /** A glob on the whole path or the full URL (`*` one segment, `**` any; the query counts only if it has `?`), a RegExp on path and query, or a predicate. */
  url?: string | RegExp | ((url: URL) => boolean);
  /** A frame's name, such as an SSE or Socket.IO event. An SSE frame that names none is `message`. */
  event?: string | RegExp;
  /** A frame's own id, such as the `id` field of an SSE frame. */
  id?: string | number | RegExp;
  /** A substring or RegExp of the decoded body or frame data. */
  text?: string | RegExp;
  json?: JsonMatch;
  /** The request that a response or frame belongs to. */
  request?: { headers?: Record<string, string | RegExp>; text?: string | RegExp; json?: JsonMatch };
  /** WebSocket direction. Default `'server'`. */
  from?: Direction;
  /** One tab's traffic: a `tab`, or a Playwright page. */
  tab?: object;
  /** The nth stream opened to this URL in the test, from 1. */
  connection?: number;
  /** The nth match since arming, from 1. */
  nth?: number;
}

/** A URL, or an object in which every given key must hold. */
export type Match = string | RegExp | MatchObject;

/** What a match is applied to. `anything` is a request or a frame. */
export type Subject = 'frame' | 'request' | 'response' | 'journalled' | 'connection' | 'anything';

/** Its scheme without the `s`, the `s`, its host and the rest. */
export const FULL_URL = /^(http|ws)(s?):\/\/([^/?#]+)(.*)$/is;

const CONNECTION = ['service', 'host', 'method', 'url', 'request', 'tab', 'connection', 'nth'];
const ALL = [...CONNECTION, 'status', 'text', 'json', 'event', 'id', 'from'];
const KEYS: Record<Subject, string[]> = {
  frame: ALL,
  anything: ALL,
  request: [...CONNECTION, 'text', 'json'],
  response: [...CONNECTION, 'status', 'text', 'json'],
  journalled: [...CONNECTION, 'status', 'text', 'json'],
  connection: [...CONNECTION, 'status'],
};

/** Checks a user's match, and gives it in its object form. `call` is the function that it was passed to. */
export function readMatch(call: string, given: unknown, subject: Subject, services: string[]): MatchObject {
  const match = (typeof given === 'string' || given instanceof RegExp ? { url: given } : given) as MatchObject;
  const where = `the match of ${call}`;
  checkKeys(where, match, ALL);
  for (const [key, value] of Object.entries(match)) {
    if (value === undefined || KEYS[subject].includes(key)) continue;
    throw new HoldframeError(`\`${key}\` can never match in ${call}. It takes: ${KEYS[subject].join(', ')}.`);
  }
  const expect = (key: string, value: unknown, kinds: string[]): void => {
    if (value === undefined || kinds.includes(value instanceof RegExp ? 'RegExp' : typeof value)) return;
    throw new HoldframeError(`\`${key}\` in ${where} is ${show(value)}. Use a ${kinds.join(' or ')}.`);
  };
  expect('url', match.url, ['string', 'RegExp', 'function']);
  expect('method', match.method, ['string']);
  expect('event', match.event, ['string', 'RegExp']);
  expect('id', match.id, ['string', 'number', 'RegExp']);
  expect('text', match.text, ['string', 'RegExp']);
  expect('tab', match.tab, ['object']);
  expect('host', match.host, ['string', 'RegExp']);
  if (typeof match.host === 'string' && !/^[^/\s]+$/.test(match.host)) {
    throw new HoldframeError(
      `\`host\` in ${where} is ${show(match.host)}. Give only the host, or pass a full URL as \`url\`.`,
    );
  }
  // The journal names another host's traffic by that host.
  if (!/[.:]/.test(String(match.service))) checkChoice(`\`service\` in ${where}`, match.service, services);
  checkChoice(`\`from\` in ${where}`, match.from, ['server', 'client']);
  checkCount(`\`status\` in ${where}`, match.status, 100, 999);
  checkCount(`\`connection\` in ${where}`, match.connection, 1);
  checkCount(`\`nth\` in ${where}`, match.nth, 1);
  if (match.request !== undefined) {
    checkKeys(`\`request\` in ${where}`, match.request, ['headers', 'text', 'json']);
    expect('request.text', match.request.text, ['string', 'RegExp']);
    expect('request.headers', match.request.headers, ['object']);
  }
  if (typeof match.url === 'string' && !/^[/*]/.test(match.url) && !FULL_URL.test(match.url)) {
    throw new HoldframeError(
      `\`url\` in ${where} is ${show(match.url)}, which is neither a path nor a full URL. ` +
        "Start it with '/' or '**' for the app, or with 'http://' or 'https://' for any host.",
    );
  }
  return match;
}

/** A value as a spec would write it. Tabs and request headers stay out, since this goes into evidence. */
export function show(value: unknown): string {
  if (typeof value === 'function') return String(value).replace(/\s+/g, ' ');
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (typeof value !== 'object' || value === null || value instanceof RegExp) return inspect(value);
  const parts = Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) => (key === 'tab' || key === 'headers' ? key : `${key}: ${show(inner)}`));
  return parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
}
