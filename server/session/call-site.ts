import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HoldframeError } from '../model/errors.js';

/** The line of a spec that called the gateway. A wait fails long after, and should point there. */
export class CallSite {
  private readonly trace: { stack?: string } = {};

  /** `callee` is the function that the spec called. */
  constructor(callee: (...args: never[]) => unknown) {
    Error.captureStackTrace(this.trace, callee);
  }

  /** `lines[0]` is the headline. */
  error(lines: string[]): HoldframeError {
    const frames = (this.trace.stack ?? '').split('\n').slice(1);
    const [, file, line] = /(?:\(|at (?:async )?)((?:file:|\/|\w:\\).*):(\d+):\d+\)?$/.exec(frames[0] ?? '') ?? [];
    const path = file && relative('.', file.startsWith('file:') ? fileURLToPath(file) : file);
    // Playwright takes any line that starts with "    at" for the end of the message.
    const place = path ? [`  from ${path}:${line}`] : [];
    const error = new HoldframeError([lines[0], ...place, ...lines.slice(1)].join('\n'));
    error.stack = [`${error.name}: ${error.message}`, ...frames].join('\n');
    return error;
  }
}
