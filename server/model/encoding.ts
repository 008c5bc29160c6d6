import type { Transform } from 'node:stream';
import zlib from 'node:zlib';

export type Compressor = Transform & zlib.Zlib;

export interface Codec {
  inflate(bytes: Buffer, maxOutputLength: number): Buffer;
  /** `first` is the start of the stream. */
  inflater(first: Buffer): Transform;
  /** Flushes at every write, so that each frame reaches the page when it is delivered. */
  deflater(): Compressor;
}

const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH, BROTLI_PARAM_QUALITY } = zlib.constants;
// A stream that was cut short still yields what it has.
const ZLIB = { finishFlush: Z_SYNC_FLUSH };
const BROTLI = { finishFlush: BROTLI_OPERATION_FLUSH };

const gzip: Codec = {
  inflate: (bytes, maxOutputLength) => zlib.gunzipSync(bytes, { ...ZLIB, maxOutputLength }),
  inflater: () => zlib.createGunzip(ZLIB),
  deflater: () => zlib.createGzip({ flush: Z_SYNC_FLUSH }),
};

/** Browsers take "deflate" with or without zlib's header. */
const hasZlibHeader = (bytes: Buffer): boolean => (bytes[0]! & 0x0f) === 8;

const deflate: Codec = {
  inflate: (bytes, maxOutputLength) =>
    (hasZlibHeader(bytes) ? zlib.inflateSync : zlib.inflateRawSync)(bytes, { ...ZLIB, maxOutputLength }),
  inflater: (first) => (hasZlibHeader(first) ? zlib.createInflate(ZLIB) : zlib.createInflateRaw(ZLIB)),
  deflater: () => zlib.createDeflate({ flush: Z_SYNC_FLUSH }),
};

const br: Codec = {
  inflate: (bytes, maxOutputLength) => zlib.brotliDecompressSync(bytes, { ...BROTLI, maxOutputLength }),
  inflater: () => zlib.createBrotliDecompress(BROTLI),
  deflater: () => zlib.createBrotliCompress({ flush: BROTLI_OPERATION_FLUSH, params: { [BROTLI_PARAM_QUALITY]: 4 } }),
};

const CODECS = new Map(Object.entries({ gzip, 'x-gzip': gzip, deflate, br }));

/** Browsers pass over a name that is no coding, such as the `none` that servers set to keep a stream uncompressed. */
export function isEncoded(contentEncoding: string | undefined): contentEncoding is string {
  return /\b(gzip|deflate|br|zstd|dcb|dcz|compress)\b/i.test(contentEncoding ?? '');
}

/** Undefined for an encoding that the gateway cannot read, such as zstd. Those bodies pass as they are. */
export function codecOf(contentEncoding: string | undefined): Codec | undefined {
  return contentEncoding === undefined ? undefined : CODECS.get(contentEncoding.toLowerCase());
}
