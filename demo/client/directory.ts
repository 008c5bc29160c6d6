import type { AgentList, ChatRow } from '../shared/protocol.js';
import { ask } from './api.js';
import { Observable } from './observable.js';

const BUSY_POLL_MS = 200;
const IDLE_POLL_MS = 1000;

/** The sidebar's list of agents and chats. It is polled, apart from any stream. */
class Directory extends Observable {
  list?: AgentList;
  /** Whether the open chat is waiting for a reply. */
  expecting = false;
  private request?: AbortController;
  private timer?: number;

  /** Asks now. An answer to an earlier request may be out of date, and is never used. */
  async refresh(): Promise<void> {
    clearTimeout(this.timer);
    this.request?.abort();
    const { signal } = (this.request = new AbortController());
    const list = await ask<AgentList>('/api/agents', { signal });
    if (signal.aborted) return;
    this.request = undefined;
    const busy = !list || this.expecting || list.agents.some(({ chats }) => chats.some(isRunning));
    if (!document.hidden) this.timer = window.setTimeout(() => this.refresh(), busy ? BUSY_POLL_MS : IDLE_POLL_MS);
    if (!list) return;
    this.list = list;
    this.changed();
  }

  row(chatId: string): ChatRow | undefined {
    return this.list?.agents.flatMap(({ chats }) => chats).find(({ id }) => id === chatId);
  }
}

function isRunning({ status }: ChatRow): boolean {
  return status === 'running';
}

export const directory = new Directory();
