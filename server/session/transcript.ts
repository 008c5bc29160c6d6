import { startOf } from '../model/content.js';
import type { Exchange } from '../model/exchange.js';
import type { Journal } from './journal.js';

const LAST = 1000;
const WIDTH = 200;

/** The end of the journal as text, for a failed test's attachments. It has no headers and no queries. */
export function transcriptOf(journal: Journal): string {
  const requests = journal.exchanges
    .slice(-LAST)
    .map((exchange) => ({ atMs: exchange.atMs, text: describe(exchange) }));
  const frames = journal
    .latestFrames(LAST)
    .filter(({ exchange }) => !exchange.asset)
    .map(({ exchange, from, atMs, frame }) => {
      const data = startOf(frame.text, WIDTH);
      const parts = [`  ${from === 'server' ? '←' : '→'} #${exchange.id}`, frame.event, data.replace(/\s/g, ' ')];
      return { atMs, text: parts.filter(Boolean).join(' ') };
    });
  return [...requests, ...frames]
    .sort((a, b) => a.atMs - b.atMs)
    .map(({ atMs, text }) => `${atMs.toFixed(1).padStart(9)} ms  ${text}\n`)
    .join('');
}

function describe({ id, service, label, status, aborted, error }: Exchange): string {
  const result = [status, aborted && 'aborted', error].filter(Boolean).join(', ') || 'unanswered';
  return `#${id} ${service} ${label}: ${result}`;
}
