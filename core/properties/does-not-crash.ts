// No page has a new uncaught error, and no server exits.
import { quoted, signatureOf } from '../trace/text.js';
import { eventsOf } from '../trace/trace.js';
import type { JudgedRun } from './run.js';
import type { Violation } from './violation.js';

export function doesNotCrash(run: JudgedRun): Violation[] {
  const seen = new Set(run.usual.errors);
  return eventsOf(run.trace, 'error').flatMap(({ text, server, atMs }): Violation | [] => {
    const signature = signatureOf(text);
    // A harsh fault is an error, and it is no silent wrongness for a page to let that one through.
    if (atMs < run.fromMs || seen.has(signature) || (!server && run.traitsAt(atMs).harsh)) return [];
    seen.add(signature);
    const line = text.trim().split('\n')[0]!;
    return {
      oracle: 'errors',
      subject: { symptom: server ? 'exited' : 'uncaught', text: signature },
      sentence: server ? line : `The page threw ${quoted(line)}, and nothing caught it.`,
      check: server ? 'the server stays up' : `no uncaught ${signature}`,
      atMs,
      received: text,
    };
  });
}
