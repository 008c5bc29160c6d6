import { scrub } from '../door.js';
import { duration } from '../report/wording.js';
import { paint } from './text.js';

/** In a log, how long a silence may last before the status is repeated. */
const LOG_SILENCE_MS = 30_000;

/** A status with a clock. A terminal keeps it on its last line; a log gets it only when nothing else has been said. */
export class Progress {
  private readonly live = process.stdout.isTTY && process.env.TERM !== 'dumb';
  private readonly startedAt = performance.now();
  private readonly timer = setInterval(() => this.tick(), this.live ? 1000 : LOG_SILENCE_MS).unref();
  private text = '';
  private midLine = false;

  status(text: string): void {
    // It may be cut in the middle of a secret.
    this.text = scrub(text);
    this.draw();
  }

  /** Writes above the status. */
  write(text: string, stream: 'stdout' | 'stderr' = 'stdout'): void {
    this.erase();
    process[stream].write(text);
    this.midLine = !text.endsWith('\n');
    this.draw();
    this.timer.refresh();
  }

  line(text: string): void {
    this.write(`${this.midLine ? '\n' : ''}${text}\n`);
  }

  stop(): void {
    clearInterval(this.timer);
    this.erase();
    this.text = '';
  }

  private tick(): void {
    if (this.live) this.draw();
    else this.line(this.shown());
  }

  private shown(): string {
    const seconds = Math.floor((performance.now() - this.startedAt) / 1000);
    return seconds > 0 ? `${this.text} (${duration(seconds * 1000)})` : this.text;
  }

  private draw(): void {
    if (!this.live || this.midLine || !this.text) return;
    this.erase();
    // A status that wrapped could not be erased.
    process.stdout.write(paint('quiet', this.shown().slice(0, (process.stdout.columns || 80) - 1)));
  }

  private erase(): void {
    if (this.live && !this.midLine) process.stdout.write('\r\x1b[2K');
  }
}
