import type { Format } from '../../model/format.js';
import { chunks } from './chunks.js';

/** A streamed document. A server flushes its shell, and then each part as that is ready. */
export const html: Format = {
  ...chunks,
  name: 'html',
  applies: (head) => head.type === 'text/html' && chunks.applies(head),
  // Frameworks label token streams as HTML by default, and those end like any other.
  isLast: ({ text }) => /<\/html>\s*$/i.test(text) || undefined,
};
