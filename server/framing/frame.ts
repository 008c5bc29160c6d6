import { parseJson, withoutBom, type Content } from '../model/content.js';
import { parseEvent, type SseFields } from './sse.js';

export type Format = 'sse' | 'lines' | 'chunks' | 'websocket';
export type Direction = 'server' | 'client';

/** One SSE event, line, chunk or WebSocket message. It is parsed only when something asks. */
export class Frame implements Content {
  private parsed: SseFields | undefined;
  private value: { json: unknown } | undefined;

  constructor(
    readonly bytes: Buffer,
    readonly format: Format,
    /** The first bytes of its stream, where a BOM is not content. */
    private readonly first = false,
  ) {}

  /** Comments and blank lines travel with the frames, but the page's code never sees them. */
  get filler(): boolean {
    const { data, event } = this.fields;
    return data === undefined && event === undefined;
  }

  /** An SSE block with a name and no data. EventSource ignores it, though hand-written readers may not. */
  get bare(): boolean {
    return this.fields.data === undefined;
  }

  get event(): string | undefined {
    return this.format === 'sse' ? (this.fields.event ?? 'message') : undefined;
  }

  get id(): string | undefined {
    return this.fields.id;
  }

  get text(): string {
    return this.fields.data ?? '';
  }

  get json(): unknown {
    return (this.value ??= { json: parseJson(this.text) }).json;
  }

  private get fields(): SseFields {
    return (this.parsed ??= this.parse());
  }

  private parse(): SseFields {
    const decoded = this.bytes.toString();
    const text = this.first ? withoutBom(decoded) : decoded;
    if (this.format === 'sse') return parseEvent(text);
    if (this.format !== 'lines') return { data: text, event: undefined, id: undefined };
    const line = text.replace(/\r?\n$/, '');
    return { data: line.trim() === '' ? undefined : line, event: undefined, id: undefined };
  }
}
