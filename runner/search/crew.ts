export type Job = () => Promise<unknown>;

/** Keeps so many workers busy. `next` is asked whenever one is free, since a job that ends may bring others. */
export async function keepBusy(workers: number, next: () => Job | undefined): Promise<void> {
  const running = new Set<Promise<unknown>>();
  for (;;) {
    const job = running.size < workers ? next() : undefined;
    if (job) {
      const one: Promise<unknown> = job().finally(() => running.delete(one));
      running.add(one);
    } else if (running.size > 0) await Promise.race(running);
    else return;
  }
}
