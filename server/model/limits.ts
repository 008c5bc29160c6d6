import { HoldframeError } from './errors.js';

const MIB = 1024 * 1024;

/** Far above real use: they are here so that a runaway stream fails one test instead of the machine. */
export const LIMITS = {
  /** All that waits behind barriers and stalls. */
  heldBytes: 256 * MIB,
  /** One SSE event, NDJSON line or WebSocket message. */
  frameBytes: 32 * MIB,
  /** One compressed body, inflated to be read. */
  inflatedBytes: 64 * MIB,
  /** The requests of one test. */
  journalRequests: 500_000,
  /** The journal's bodies and frames, and as much again for assets. Past it, the oldest are dropped. */
  journalBytes: 64 * MIB,
  /** What the journal keeps of one body. A larger one streams through unrecorded. */
  bodyBytes: 16 * MIB,
};

export type Limits = typeof LIMITS;

const REMEDIES: Record<keyof Limits, string> = {
  heldBytes: 'Release sooner, or narrow the match so that it holds less.',
  frameBytes: 'Check that the stream ends its frames, and that its content type is right.',
  inflatedBytes: 'Narrow the match with `url`, so that this body is not read.',
  journalRequests: 'Look for a request loop in the page, or split the test.',
  journalBytes: 'Ask earlier in the test, or narrow the match to newer traffic.',
  bodyBytes: 'Match it by `url` instead of by its content.',
};

export function limitError(limits: Limits, name: keyof Limits, what: string): HoldframeError {
  const value = limits[name];
  const size = value >= MIB ? `${value / MIB} MiB` : `${value} bytes`;
  return new HoldframeError(
    `${what}: over the gateway's ${name} limit of ${name === 'journalRequests' ? value : size}. ${REMEDIES[name]}`,
  );
}
