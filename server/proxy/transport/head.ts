import type { IncomingMessage } from 'node:http';
import type { Exchange } from '../../model/exchange.js';
import { typeOf } from '../../framing/formats.js';
import { headerToClient, type Route, type Routes } from '../routes.js';

/**
 * Ties a response to its tab. Pages cannot read this header and browsers ignore it, but DevTools reports it.
 * Only a browser's requests get it.
 */
export const TIE_HEADER = 'Set-Cookie2';
export const TIE_PREFIX = 'holdframe=';

const ASSET_TYPE = /^(text\/(html|css|javascript)|application\/(javascript|wasm)|image\/.*|font\/.*)$/;

export function isAsset({ headers, responseHeaders }: Exchange): boolean {
  const destination = headers['sec-fetch-dest'];
  if (destination !== undefined) return destination !== 'empty' && destination !== 'websocket';
  return ASSET_TYPE.test(typeOf(responseHeaders?.['content-type']));
}

export interface HeadChanges {
  /** The client's connection can be kept, so the server's word on that may stand. */
  lasting: boolean;
  withoutLength: boolean;
  tie: number | undefined;
}

/** The server's headers in their order and spelling, but for those that describe its own connection. */
export function headersFor(
  { rawHeaders }: IncomingMessage,
  routes: Routes,
  route: Route,
  changes: HeadChanges,
): string[] {
  const headers: string[] = [];
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index]!;
    const value = rawHeaders[index + 1]!;
    const lower = name.toLowerCase();
    if (lower === 'connection' && !(changes.lasting && value.toLowerCase() === 'keep-alive')) continue;
    if (!changes.lasting && (lower === 'keep-alive' || lower === 'transfer-encoding')) continue;
    if (lower === 'content-length' && changes.withoutLength) continue;
    headers.push(name, headerToClient(routes, route, lower, value));
  }
  if (changes.tie !== undefined) headers.push(TIE_HEADER, `${TIE_PREFIX}${changes.tie}`);
  return headers;
}
