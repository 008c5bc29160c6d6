import { fileURLToPath } from 'node:url';
import { attempt } from './attempt.js';

/** `at f (file:1:2)` or `at file:1:2`. A folder's name may have brackets too. */
const FRAME = /^ +at (?:.*? \((?=.*\)$)|async )?(.+):(\d+):(\d+)\)?$/gm;

export interface StackFrame {
  /** A path, also where the stack has a `file:` URL. */
  file: string;
  line: number;
  column: number;
}

/** The innermost first. */
export function stackFrames(stack = ''): StackFrame[] {
  return [...stack.matchAll(FRAME)].map(([, file = '', line, column]) => ({
    file: (file.startsWith('file:') && attempt(() => fileURLToPath(file))) || file,
    line: Number(line),
    column: Number(column),
  }));
}
