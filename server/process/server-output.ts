import { stripVTControlCharacters } from 'node:util';
import type { Stream, WebServerDetails } from './config.js';

export type Print = (line: string, stream: Stream) => void;

export const printHere: Print = (line, stream) => void process[stream].write(`${line}\n`);

/** Reads a `webServer`'s two streams for its `wait`, and shows those that its config asks for. */
export class ServerOutput {
  /** Set once `wait` has matched: its named groups, as the variables that Playwright makes of them. */
  variables?: Record<string, string>;
  private readonly heard = { stdout: '', stderr: '' };
  private readonly unprinted = { stdout: '', stderr: '' };

  constructor(
    private readonly server: WebServerDetails,
    private readonly print: Print,
  ) {}

  get wanted(): boolean {
    return this.patterns.length > 0 || Boolean(this.server.shown?.length);
  }

  get patterns(): RegExp[] {
    return Object.values(this.server.wait ?? {}).filter(Boolean);
  }

  readonly take = (text: string, stream: Stream): void => {
    const { wait, shown, name = 'WebServer' } = this.server;
    if (shown?.includes(stream)) {
      const lines = (this.unprinted[stream] + text).split('\n');
      this.unprinted[stream] = lines.pop()!;
      for (const line of lines) this.print(`[${name}] ${line}`, stream);
    }
    if (this.variables || !wait?.[stream]) return;
    const found = new RegExp(wait[stream]).exec(stripVTControlCharacters((this.heard[stream] += text)));
    if (!found) return;
    const groups = Object.entries(found.groups ?? {}).filter(([, value]) => value !== undefined);
    this.variables = Object.fromEntries(groups.map(([key, value]) => [key.toUpperCase(), value]));
  };
}
