/** Resolves with `work`, or with undefined after `ms`. */
export async function within<T>(ms: number, work: Promise<T>): Promise<{ value: T } | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), ms)));
  try {
    return await Promise.race([work.then((value) => ({ value })), late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Undefined if `work` fails, or takes longer than `ms`. */
export async function tryWithin<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return (await within(ms, work).catch(() => undefined))?.value;
}
