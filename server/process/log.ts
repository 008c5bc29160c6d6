import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

const READ_LIMIT = 1 << 20;
const TAIL_LINES = 30;
const TAIL_CHARACTERS = 4000;

/**
 * A process's output. It goes straight to a file: unlike a pipe, that never blocks the writer, and what was printed
 * before a response or a crash can be read as soon as that is seen.
 */
export class Log {
  readonly fd: number;

  constructor(file: string) {
    this.fd = openSync(file, 'a+');
  }

  get size(): number {
    return fstatSync(this.fd).size;
  }

  /** The text from byte `from` on, without colours: the last megabyte at most. */
  read(from = 0): string {
    const { size } = this;
    const start = Math.min(size, Math.max(from, size - READ_LIMIT));
    const bytes = Buffer.alloc(size - start);
    readSync(this.fd, bytes, 0, bytes.length, start);
    const note = start > from ? `[${start - from} earlier bytes left out]\n` : '';
    return note + stripVTControlCharacters(bytes.toString());
  }

  /** The closing lines of an error message. */
  tail(from = 0): string {
    const text = this.read(from).trimEnd().split('\n').slice(-TAIL_LINES).join('\n').slice(-TAIL_CHARACTERS);
    return text ? `Its last output:\n${text.replace(/^/gm, '  ')}` : 'It printed nothing.';
  }

  close(): void {
    closeSync(this.fd);
  }
}
