import type { Fields, Format, Head } from '../../model/format.js';
import { keysOf, namedByJson } from '../fields.js';
import { endingWith } from '../splitters.js';

/**
 * `multipart/mixed`, as GraphQL's `@defer` and subscriptions use it. A client reads a part once it has the boundary
 * behind it, so that boundary belongs to the frame. The `--` that closes the last boundary is a frame of its own.
 */
export const multipart = withBoundary('-');

function withBoundary(boundary: string): Format {
  const mark = `\n--${boundary}`;
  return {
    name: 'multipart',
    applies: ({ type }) => type === 'multipart/mixed',
    tunedTo: (head) => withBoundary(boundaryOf(head)),
    shape: 'body',
    openEnded: true,
    // The first boundary needs no line end before it.
    splitter: () => endingWith(mark, '\n'),
    read: (bytes, first) => (first ? {} : readPart(bytes.toString(), mark)),
    isLast: ({ text, json }) => text === '--' || keysOf(json).hasNext === false,
  };
}

/** GraphQL clients take a missing boundary for `-`. */
function boundaryOf({ headers }: Head): string {
  const [, quoted, bare] = /;\s*boundary=(?:"([^"]+)"|([^;\s]+))/i.exec(headers['content-type'] ?? '') ?? [];
  return quoted ?? bare ?? '-';
}

function readPart(text: string, mark: string): Fields {
  if (text.startsWith('--')) return { data: '--' };
  const part = text.endsWith(mark) ? text.slice(0, -mark.length) : text;
  const blank = /\n\r?\n/.exec(part);
  return blank ? namedByJson(part.slice(blank.index + blank[0].length).replace(/\r$/, '')) : {};
}
