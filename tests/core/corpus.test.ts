// Real runs of the demo and the examples. bench/corpus.ts records them.
import { readdirSync, readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { learn } from '../../core/calm/usual.js';
import { concerns, failsClaim } from '../../core/properties/claim.js';
import { judge } from '../../core/properties/judge.js';
import type { Trace } from '../../core/trace/trace.js';

const dir = new URL('corpus/', import.meta.url);

test.for(readdirSync(dir))('%s', (file) => {
  const { calm, right, wrong } = JSON.parse(brotliDecompressSync(readFileSync(new URL(file, dir))).toString());
  const usual = learn({ traces: calm });
  const violationsOf = (trace: Trace) => judge(trace, [usual]).violations;

  expect([...calm, ...right].flatMap(violationsOf)).toEqual([]);
  expect(Boolean(wrong)).toBe(!file.startsWith('correct-'));
  if (!wrong) return;
  expect(violationsOf(wrong.trace).some((one) => concerns(one, wrong.claim, wrong.trace))).toBe(true);
  // As a kept test judges it.
  expect([wrong.trace, calm[0]].map((trace) => failsClaim(wrong.claim, trace))).toEqual([true, false]);
});
