import { BarrierRegistry } from './barriers/registry.js';
import type { Host } from './hooks.js';
import { TimelineWriter } from './timeline-writer.js';
import { Traffic } from './traffic.js';

export type { Observer } from './hooks.js';

/** How a connection finds its session. One that a server keeps open serves several tests. */
export interface CurrentSession {
  readonly session: Session;
}

/**
 * The gateway's part in one test. It knows no socket: transports hand it exchanges, and it acts through their links.
 *
 *   client ─► transport ─► [request barriers, fail] ─► upstream ─► server
 *   client ◄─ transport ◄─ queue [response and frame barriers, stall] ◄─ framer ◄─ upstream ◄─ server
 *                            │                                             │
 *                            └──► observers: idle, seen, timeline ◄────────┴──► journal
 */
export class Session extends Traffic {
  readonly barriers = new BarrierRegistry(this);
  /** Given the session that takes over when this one ends. */
  onNext?: (next: Session) => void;

  /** What passed before, such as the app's calls as it started, stays in the journal. */
  begin(host: Host): void {
    this.host = host;
    this.aborted = false;
    this.timelineWriter = new TimelineWriter(host.timeline);
    this.observe(this.timelineWriter);
  }

  /** Lets go of everything. The next journal starts with the connections that servers keep open between them. */
  end(): void {
    if (this.test.signal.aborted) return;
    this.barriers.finish();
    this.test.abort();
    this.observers.clear();
    const next = new Session(this.limits, this.origins);
    for (const exchange of this.open) {
      next.open.add(exchange);
      if (!exchange.fromBrowser && !exchange.aborted) next.journal.exchanges.push(exchange);
    }
    this.open.clear();
    next.onNext = this.onNext;
    this.onNext?.(next);
  }
}
