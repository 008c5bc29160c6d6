import type { Format } from '../../model/format.js';
import { namedByJson, textOf } from '../fields.js';

/** Any body with no length, as its server wrote it. */
export const chunks: Format = {
  name: 'chunks',
  applies: ({ headers }) => !headers['content-length'],
  shape: 'guess',
  read: (bytes, first) => namedByJson(textOf(bytes, first)),
};
