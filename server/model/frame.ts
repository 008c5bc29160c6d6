import { parseJson } from './content.js';
import type { Fields, Format, FrameContent } from './format.js';

export type Direction = 'server' | 'client';

/** One event, line, part or message of a stream. It is parsed only when something asks. */
export class Frame implements FrameContent {
  private parsed: Fields | undefined;

  constructor(
    readonly bytes: Buffer,
    readonly format: Format,
    private readonly first = false,
  ) {}

  /** Comments and blank lines travel with the frames, but the page's code never sees them. */
  get filler(): boolean {
    return this.bare && this.event === undefined;
  }

  /** An SSE block with a name and no data. EventSource ignores it, though hand-written readers may not. */
  get bare(): boolean {
    return this.fields.data === undefined;
  }

  get event(): string | undefined {
    return this.fields.event;
  }

  get id(): string | undefined {
    return this.fields.id;
  }

  get text(): string {
    return this.fields.data ?? '';
  }

  get json(): unknown {
    const { fields } = this;
    return 'json' in fields ? fields.json : (fields.json = parseJson(this.text));
  }

  get payloads(): unknown[] {
    return this.fields.payloads ?? [];
  }

  private get fields(): Fields {
    return (this.parsed ??= this.format.read(this.bytes, this.first));
  }
}
