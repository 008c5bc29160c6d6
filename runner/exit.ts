import { constants } from 'node:os';
import { HoldframeError } from '../server/model/errors.js';

export const EXIT = { ok: 0, failed: 1, wrongCall: 2, partial: 3 } as const;

/** A call that was right and still could not finish. Any other HoldframeError is a wrong call. */
export class CallFailed extends HoldframeError {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
  ) {
    super(message);
  }
}

export class Interrupted extends CallFailed {
  constructor(signal: NodeJS.Signals) {
    super('Interrupted.', 128 + constants.signals[signal]);
  }
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work` with a signal that Ctrl-C aborts with `Interrupted`, so that it can clean up before the process ends. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => controller.abort(new Interrupted(signal));
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
