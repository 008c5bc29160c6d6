import { useSyncExternalStore } from 'react';

/** State that lives outside React, so that code which runs after an `await` sees it as it is now. */
export class Observable {
  private version = 0;
  private readonly listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  readonly snapshot = (): number => this.version;

  protected changed(): void {
    this.version++;
    for (const listener of this.listeners) listener();
  }
}

/** Renders again whenever it changes. */
export function useObserved<T extends Observable>(state: T): T {
  useSyncExternalStore(state.subscribe, state.snapshot);
  return state;
}
