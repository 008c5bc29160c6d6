import type { Format } from '../../model/format.js';
import { measuredBy } from '../splitters.js';

/** Text and typed arrays give their length in hex. Every other row ends at a line end. */
const SIZED_ROW = /^([\da-f]*):([TAOobUSsLlGgMmV])([\da-f]+),/;
const LINE_ROW = /^([\da-f]*):([A-Z#rx]?)/;
const LONGEST_PREFIX = 40;

const EVENTS: Record<string, string> = { '': 'model', I: 'import', H: 'hint', E: 'error', T: 'text', D: 'debug' };

/** The rows of a React Server Components stream: an id, a colon, a letter for the kind of row, and its data. */
export const rsc: Format = {
  name: 'rsc',
  applies: ({ type }) => type === 'text/x-component',
  shape: 'body',
  splitter: () =>
    measuredBy((start) => {
      const sized = SIZED_ROW.exec(start.toString('latin1', 0, LONGEST_PREFIX));
      return sized ? sized[0].length + parseInt(sized[3]!, 16) : start.indexOf(10) + 1 || undefined;
    }),
  read(bytes) {
    const row = bytes.toString();
    const sized = SIZED_ROW.exec(row);
    const [prefix = '', id, kind = ''] = sized ?? LINE_ROW.exec(row) ?? [];
    return { id: id || undefined, event: EVENTS[kind] ?? kind, data: row.slice(prefix.length, sized ? undefined : -1) };
  },
  // It ends when the last promise in it has resolved, and no row says so.
  isLast: () => false,
};
