// npm run bench -- [MEASURE...] [--rounds N]
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { recording } from './recording.js';
import { oneTest, prove, untouched } from './runs.js';
import { evidence, firstPass, size } from './search.js';
import { frames, latency, memory, proxied, requests, scale } from './wire/measures.js';

const MEASURES: Record<string, [measure: (rounds: number) => Promise<void>, rounds: number]> = {
  frames: [frames, 7],
  proxy: [proxied, 7],
  requests: [requests, 5],
  latency: [latency, 5],
  memory: [memory, 3],
  scale: [scale, 3],
  test: [oneTest, 9],
  untouched: [untouched, 5],
  prove: [prove, 3],
  recording: [recording, 3],
  pass: [firstPass, 3],
  evidence: [evidence, 3],
  size: [size, 1],
};

const { values, positionals } = parseArgs({ options: { rounds: { type: 'string' } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) throw new Error(`There is no measure ${unknown}. There are: ${Object.keys(MEASURES).join(', ')}.`);

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}. Medians and ranges.`);
for (const [name, [measure, rounds]] of Object.entries(MEASURES)) {
  if (positionals.length === 0 || positionals.includes(name)) await measure(Number(values.rounds ?? rounds));
}
