import type { Format } from '../../model/format.js';
import { namedByJson, textOf } from '../fields.js';
import { endingWith } from '../splitters.js';

const TYPES = /^(application|text)\/(x-)?(nd-?json|jsonl|json-?lines|stream\+json)$/;

export const lines: Format = {
  name: 'lines',
  // The AI SDK's older data stream is lines labelled as plain text.
  applies: ({ type, headers }) => TYPES.test(type) || headers['x-vercel-ai-data-stream'] !== undefined,
  shape: 'stream',
  openEnded: true,
  splitter: () => ({ ...endingWith('\n'), lastEnd: (chunk) => chunk.lastIndexOf(10) + 1 }),
  read(bytes, first) {
    const line = textOf(bytes, first).replace(/\r?\n$/, '');
    return line.trim() === '' ? {} : namedByJson(line);
  },
  // Ollama's pull, push and create; the AI SDK's older data stream.
  isLast: ({ text }) => /^\s*\{\s*"status"\s*:\s*"success"\s*\}\s*$|^d:\{/.test(text) || undefined,
};

/** A body that is labelled as one document may turn out to be lines. */
export const linesAsJson: Format = {
  ...lines,
  applies: ({ type, headers }) => !headers['content-length'] && /^application\/json$|\+json$/.test(type),
  shape: 'unproven',
};
