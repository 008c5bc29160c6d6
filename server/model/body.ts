import { joined, parseJson, withoutBom, type Content } from './content.js';
import { codecOf } from './encoding.js';
import { limitError, type Limits } from './limits.js';

/** The journal's copy of a request's or a response's body, decoded only when something asks. */
export class Body implements Content {
  /** Bytes on the wire, kept or not. */
  size = 0;
  complete = false;
  encoding: string | undefined;
  /** What the journal has counted for it. */
  cost = 0;
  /** The limit for which the copy was given up. */
  dropped: 'bodyBytes' | 'journalBytes' | undefined;
  private chunks: Buffer[] = [];

  constructor(
    readonly exchange: { readonly label: string; readonly asset: boolean },
    private readonly limits: Limits,
  ) {}

  add(chunk: Buffer): void {
    this.size += chunk.length;
    if (this.dropped) return;
    if (this.size > this.limits.bodyBytes) this.drop('bodyBytes');
    else this.chunks.push(chunk);
  }

  /** For a response that a spec gave in the server's place. */
  replace(bytes: Buffer): void {
    Object.assign(this, { chunks: [bytes], complete: true, encoding: undefined, dropped: undefined });
    this.size = bytes.length;
  }

  drop(limit: 'bodyBytes' | 'journalBytes'): void {
    this.dropped ??= limit;
    this.chunks = [];
  }

  /** As it came. */
  get raw(): Buffer {
    return joined(this.chunks);
  }

  /** With its content encoding undone. */
  get bytes(): Buffer {
    if (this.dropped)
      throw limitError(this.limits, this.dropped, `The journal dropped a body of ${this.exchange.label}`);
    const { raw } = this;
    const codec = codecOf(this.encoding);
    if (!codec || raw.length === 0) return raw;
    try {
      return codec.inflate(raw, this.limits.inflatedBytes);
    } catch (error) {
      // A body that isn't what its header says is shown as it came.
      if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') return raw;
      throw limitError(this.limits, 'inflatedBytes', `A body of ${this.exchange.label} inflates`);
    }
  }

  get text(): string {
    return withoutBom(this.bytes.toString());
  }

  get json(): unknown {
    return parseJson(this.text);
  }

  sameAs(other: Body): boolean {
    if (this.dropped || other.dropped || this.size !== other.size) return false;
    return this.raw.equals(other.raw);
  }
}
