// Playwright's trace of a failure. Only its title, its lines, its paths and its times are read, and none is copied out.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, type UnzipFileInfo } from 'fflate';
import { z } from 'zod';
import type { Order } from '../../core/flaky/order.js';
import { lineOf } from '../../core/flaky/written.js';
import { HoldframeError } from '../../server/model/errors.js';

/** One failure of one test. */
export interface Clue {
  /** The test's file, relative to its `testDir`, the line at which it began, and its titles. */
  file: string;
  testLine: number;
  title: string;
  /** Where it failed, as `chat.spec.ts:31`. */
  line?: string;
  order: Order;
}

/** Of a zip, and of the events in it once they are unpacked. */
const MOST_MB = 500;

const HOW = "Record one with `trace: 'retain-on-failure'`, or name the test: holdframe reproduce FILE:LINE.";

const frames = z.array(z.object({ file: z.string(), line: z.number() })).catch([]);
const step = z.object({ type: z.literal('before'), callId: z.string(), startTime: z.number(), stack: frames });
const stepEnd = z.object({
  type: z.literal('after'),
  callId: z.string(),
  endTime: z.number(),
  error: z.unknown().optional(),
});
const error = z.object({ type: z.literal('error'), stack: frames });
const context = z.object({ type: z.literal('context-options'), title: z.string() });
const resource = z.object({
  snapshot: z.object({
    _monotonicTime: z.number(),
    _apiRequest: z.literal(false).optional(),
    _failureText: z.string().optional(),
    time: z.number(),
    request: z.object({ method: z.string(), url: z.url() }),
    response: z.object({ status: z.number(), _failureText: z.string().optional() }),
  }),
});

/** The failures in a trace or in a folder that has traces. Undefined for anything else, which is a filter. */
export function readClues(path: string): Clue[] | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) {
    if (!/\.zip$/i.test(path)) return undefined;
    if (!stats) throw new HoldframeError(`There is no file ${path}. Give the trace.zip of a failure.`);
    const clue = readClue(path);
    if (typeof clue === 'string') throw new HoldframeError(`${path} ${clue}. ${HOW}`);
    return [clue];
  }
  const files = readdirSync(path, { recursive: true, encoding: 'utf8' }).sort();
  const zips = files.filter(
    (file) => /(^|[\\/])(trace[^\\/]*|[\da-f]{40})\.zip$/.test(file) && !file.includes('node_modules'),
  );
  const isReport = existsSync(join(path, 'index.html')) && !files.some((file) => /\.(spec|test)\./.test(file));
  if (zips.length === 0 && !isReport) return undefined;
  const read = zips.map((zip) => readClue(join(path, zip)));
  const clues = read.filter((clue) => typeof clue !== 'string');
  if (clues.length > 0) return clues;
  throw new HoldframeError(
    `${path} has no trace of a failure${zips[0] ? `: ${zips[0]} ${read[0] as string}` : ''}. ${HOW}`,
  );
}

/** Or what is the matter with it. */
function readClue(path: string): Clue | string {
  const tooLarge = `has more than ${MOST_MB} MB, which is more than holdframe reads`;
  if (statSync(path).size > MOST_MB * 1e6) return tooLarge;
  let bytes = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean =>
    /^[^/]+\.(trace|network)$/.test(name) && (bytes += originalSize) <= MOST_MB * 1e6;
  let files: Record<string, Uint8Array>;
  try {
    files = unzipSync(readFileSync(path), { filter });
  } catch {
    return 'cannot be read as a zip';
  }
  if (bytes > MOST_MB * 1e6) return tooLarge;
  const eventsIn = (names: RegExp): unknown[] =>
    Object.entries(files).flatMap(([name, data]) =>
      names.test(name) ? new TextDecoder().decode(data).split('\n').flatMap(parse) : [],
    );
  const own = eventsIn(/^test\.trace$/);
  if (own.length === 0) return 'is no trace of Playwright Test 1.39 or later';

  const ends = new Map(only(stepEnd, own).map((end) => [end.callId, end]));
  const lineIn = (stack: z.infer<typeof frames>): string | undefined => {
    const frame = stack.find(({ file }) => !file.includes('node_modules'));
    return frame && `${lineOf(frame.file)}:${frame.line}`;
  };
  const calls = only(step, own).flatMap(({ callId, startTime, stack }) => {
    const line = lineIn(stack);
    return line ? { line, atMs: startTime, end: ends.get(callId) } : [];
  });
  // The oldest traces have no event for the test's error, and its steps must do.
  const errors = only(error, own);
  const stated = errors.map(({ stack }) => lineIn(stack)).find(Boolean);
  const failed = calls.findLast(({ line, end }) => (stated ? line === stated : !end || end.error));
  const isOld = !own.some((event) => (event as { type?: string }).type === 'context-options');
  if (errors.length === 0 && !(isOld && failed)) return 'is the trace of a run that passed, such as a retry';
  const titles = only(context, eventsIn(/\.trace$/)).map(({ title }) => /^(.+?):(\d+) › (.+)$/s.exec(title));
  const [, file, testLine, title] = titles.find(Boolean) ?? [];
  if (!file) return 'names no test, so it failed before it had a browser';

  const answers = only(resource, eventsIn(/\.network$/)).map(({ snapshot }) => {
    const { request, response, time, _monotonicTime: sentMs } = snapshot;
    const came = response.status > 0 && time >= 0 && !(response._failureText ?? snapshot._failureText);
    return {
      at: { method: request.method, url: new URL(request.url).pathname },
      sentMs,
      endMs: came ? sentMs + time : undefined,
    };
  });
  return {
    file: file.replaceAll('\\', '/'),
    testLine: Number(testLine),
    title: title!,
    line: stated ?? failed?.line,
    order: {
      answers: answers.sort((a, b) => a.sentMs - b.sentMs),
      calls: calls.map(({ line, atMs }) => ({ line, atMs })),
      endMs: failed?.end?.endTime ?? calls.at(-1)?.atMs ?? 0,
    },
  };
}

function only<Event>(schema: z.ZodType<Event>, events: unknown[]): Event[] {
  return events.flatMap((event) => schema.safeParse(event).data ?? []);
}

/** The last line of a trace whose worker was killed is cut short. */
function parse(line: string): object[] {
  try {
    return [Object(JSON.parse(line)) as object];
  } catch {
    return [];
  }
}
