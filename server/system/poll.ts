import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, or returns undefined at the time-out. The pause grows to a 30th of the wait so far. */
export async function poll<T>(timeoutMs: number, ask: () => T | Promise<T>): Promise<T | undefined> {
  const startedAt = performance.now();
  for (;;) {
    // Read before asking, so that one slow answer cannot use up the time without a second question.
    const waitedMs = performance.now() - startedAt;
    const answer = await ask();
    if (answer) return answer;
    if (waitedMs >= timeoutMs) return undefined;
    await sleep(Math.min(200, 2 + waitedMs / 30));
  }
}
