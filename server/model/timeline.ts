/** `backend` is the app's own process and its traffic; each service has a lane of its own. */
export type Lane = 'tab' | 'gateway' | 'backend' | `service:${string}`;

export type TimelineKind =
  // In the lane of the backend or the service that the traffic belongs to.
  | 'request' // a span, from its arrival to the end of its response
  | 'frames' // a run of like frames, when they were delivered
  | 'down' // a span, from a stop to the next readiness
  | 'exit' // a process died unasked
  // In the gateway's lane.
  | 'hold' // a span, from the catch to the action that ended it
  | 'fault' // a cut or a failed request
  // In the tab's lane.
  | 'navigation'
  | 'freeze' // a span
  | 'hide' // a span
  | 'offline' // a span
  | 'shot'
  | 'check'
  | 'bad-frame' // a span in which a watch saw what it must not
  | 'page-error';

/** One mark in the picture of a run. It is stored with the evidence: no request header or query value belongs in it. */
export interface TimelineEvent {
  lane: Lane;
  kind: TimelineKind;
  /** Since the start of the run. */
  atMs: number;
  /** Spans only. A span that was still open at the end of the run has none. */
  endMs?: number;
  /** Short: `GET /api/events`, `done on GET /api/events`, a check's name. */
  label: string;
  detail?: string;
  /** What a frame or a request said. It is the app's data, and kept only where the config asks. */
  content?: string;
  /** A failed check, an aborted request, a hold whose connection was gone when it ended. */
  failed?: boolean;
  /** On a request that the gateway stopped on its way in: it went on late, or its server never saw it. */
  forwarded?: 'late' | 'never';
  /** How many frames a run of frames has. */
  count?: number;
  /** The action that ended a hold: `release`, `cut`, ... */
  endedBy?: string;
  /** Set on traffic that was delivered while something older was held: that hold's label. */
  overtook?: string;
  /** On a hold or a fault: the lane of the server whose traffic it is. Default: `backend`. */
  server?: Lane;
  /** On a hold, a fault or frames: which way it was going. A `point` is the server itself, paused. Default: `to-client`. */
  direction?: 'to-client' | 'to-server' | 'point';
}

export function laneOf(service: string): Lane {
  return service === 'app' ? 'backend' : `service:${service}`;
}

/** The clock of one run, and what happened on it. */
export class Timeline {
  readonly events: TimelineEvent[] = [];
  keepsContent = false;
  private readonly startedAt = performance.now();

  now(): number {
    return Math.round((performance.now() - this.startedAt) * 10) / 10;
  }

  /** Places a real wall-clock time, such as a page's `performance.timeOrigin + performance.now()`, on this clock. */
  fromEpoch(epochMs: number): number {
    return Math.round((this.now() + epochMs - Date.now()) * 10) / 10;
  }

  /** Returns the stored event: set its `endMs` to close a span. */
  add(event: Omit<TimelineEvent, 'atMs'> & { atMs?: number }): TimelineEvent {
    const stored = { ...event, atMs: event.atMs ?? this.now() };
    this.events.push(stored);
    return stored;
  }
}
