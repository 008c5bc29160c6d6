/** Work with the same key is done one after the other, in the order in which it came. */
export class Turns<Key> {
  private readonly last = new Map<Key, Promise<unknown>>();

  take<Result>(key: Key, work: () => Promise<Result>): Promise<Result> {
    const own = Promise.allSettled([this.last.get(key)]).then(work);
    this.last.set(key, own);
    return own;
  }
}
