import { isAbsolute, relative } from 'node:path';
import { HoldframeError } from '../model/errors.js';
import { stackFrames } from '../system/stack-frames.js';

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
    const [frame] = stackFrames(frames[0]);
    // Playwright takes any line that starts with "    at" for the end of the message.
    const place = frame && isAbsolute(frame.file) ? [`  from ${relative('.', frame.file)}:${frame.line}`] : [];
    const error = new HoldframeError([lines[0], ...place, ...lines.slice(1)].join('\n'));
    error.stack = [`${error.name}: ${error.message}`, ...frames].join('\n');
    return error;
  }
}
