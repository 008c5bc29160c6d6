import { typeOf } from '../../framing/formats.js';
import { codecOf } from '../../model/encoding.js';
import { TAB_MARK, type Exchange } from '../../model/exchange.js';
import { hopOnly, mapHeaders, type Rewrite } from '../headers.js';
import type { Received } from '../upstream/call.js';
import type { Client } from './client.js';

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

/** Node's fetch sends Sec-Fetch-Mode but never Sec-Fetch-Site, and a browser's WebSocket sends neither. */
export function soundsLikeBrowser(headers: Exchange['headers']): boolean {
  if (headers.upgrade) return headers.origin !== undefined && headers['user-agent'] !== undefined;
  return headers['sec-fetch-site'] !== undefined;
}

/** The client's headers as its server gets them. */
export function headersToServer({ rawHeaders, headers, upgrade }: Client, rewrite: Rewrite): string[] {
  const dropped = hopOnly(headers.connection);
  return mapHeaders(rawHeaders, (name, value) => {
    if (name === 'upgrade') return upgrade && value;
    if (name === 'connection') return upgrade ? 'Upgrade' : /\bclose\b/i.test(value) ? 'close' : 'keep-alive';
    if (name === 'proxy-connection' || dropped.includes(name)) return undefined;
    if (name === 'via' && value.startsWith(TAB_MARK)) return undefined;
    if (name === 'trailer' && headers['transfer-encoding'] === undefined) return undefined;
    return name === 'accept-encoding' ? readableEncodings(value) : rewrite(name, value);
  });
}

/** The server's headers as its client gets them. */
export function headersToClient({ rawHeaders, headers, statusCode }: Received, rewrite: Rewrite): string[] {
  const dropped = hopOnly(headers.connection).filter((name) => statusCode !== 101 || name !== 'upgrade');
  return mapHeaders(rawHeaders, (name, value) => (dropped.includes(name) ? undefined : rewrite(name, value)));
}

/** An offer without what the gateway could not read in the answer, such as zstd. */
function readableEncodings(offer: string): string {
  const offered = offer.split(',');
  const readable = offered.filter((one) => {
    const name = typeOf(one);
    return name === 'identity' || codecOf(name);
  });
  return readable.length === offered.length ? offer : readable.join(',').trim() || 'identity';
}
