import { randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRecord } from '../../fixtures/record.js';
import type { Sighting } from '../../fixtures/traffic/sightings.js';
import { HoldframeError } from '../../server/model/errors.js';
import { scratchDir } from '../../server/system/paths.js';
import { CallFailed, EXIT, Interrupted } from '../exit.js';
import { answer } from '../output/answer.js';
import type { Selection } from '../playwright/messages.js';
import { NoSpec, runPlaywright } from '../playwright/run.js';
import { clip, plural } from '../report/wording.js';
import { Progress } from '../terminal/progress.js';
import { oneLine, plain } from '../terminal/text.js';
import { listing } from './listing.js';

export interface TrafficCall {
  selection: Selection;
  /** Where the user's browser starts, relative to the app's address. Without it, the tests run. */
  open?: string;
}

const LONGEST_REASON = 400;

/** Prints what the tests or the user made the app send, and returns the exit code. Only the listing goes to stdout. */
export async function traffic(call: TrafficCall, signal: AbortSignal): Promise<number> {
  const dir = mkdtempSync(join(scratchDir('traffic'), 'call-'));
  try {
    const interrupt = await listen(call, dir, signal).then(
      () => undefined,
      (error: unknown) => (error instanceof Interrupted ? error : Promise.reject(error)),
    );
    const files = readdirSync(dir).sort();
    const sightings = files.flatMap((file) => JSON.parse(readFileSync(join(dir, file), 'utf8')) as Sighting[]);
    Object.assign(answer, { result: { sightings }, codes: { 1: 'no-traffic' } });
    if (sightings.length > 0) console.log(listing(sightings));
    if (interrupt) throw interrupt;
    if (sightings.length > 0) return EXIT.ok;
    throw new CallFailed(
      files.length === 0
        ? 'Nothing ran, so there is no traffic to list. The reason is above.'
        : 'The app sent nothing but documents and assets. Choose a test that uses it, or use it yourself with --open.',
    );
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

async function listen(call: TrafficCall, dir: string, signal: AbortSignal): Promise<void> {
  const { selection, open } = call;
  if (open !== undefined) return byHand(call, dir, signal, '--open needs one. Use a desktop, or name a test to run.');
  try {
    await run(call, dir, signal);
  } catch (error) {
    if (!(error instanceof NoSpec) || selection.filters.length > 0 || selection.grep !== undefined) throw error;
    const remedy = 'the project has no test to run in place of a browser. Use a desktop, or write a test.';
    await byHand({ selection, open: '' }, dir, signal, remedy);
  }
}

async function byHand(call: TrafficCall, dir: string, signal: AbortSignal, remedy: string): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new HoldframeError(`There is no display, and ${remedy}`);
  }
  // Here, Ctrl-C is one of the two ways to finish.
  await run(call, dir, signal).catch((error: unknown) => {
    if (!(error instanceof Interrupted) || readdirSync(dir).length === 0) throw error;
  });
}

async function run({ selection, open }: TrafficCall, sightingsDir: string, signal: AbortSignal): Promise<void> {
  const progress = new Progress();
  const say = (text: string): void => progress.write(`${text}\n`, 'stderr');
  const isByHand = open !== undefined;
  // In a log, a status would be a line of the listing.
  if (process.stdout.isTTY) progress.status(isByHand ? 'Listening' : 'Running');
  else progress.stop();
  try {
    const { errors } = await runPlaywright({
      invocation: { id: randomUUID(), command: 'traffic', side: 'after', recording: false, sightingsDir, open },
      selection,
      repeat: 1,
      narrowing: { firstProject: isByHand || !selection.projects },
      headed: isByHand,
      unreported: true,
      signal,
      onOutput: (text) => progress.write(plain(text), 'stderr'),
      onPlan: (plan) => {
        if (plan.specs.length === 0) return;
        if (isByHand) say('A browser is opening. Use the app, then close the window or press Ctrl-C.');
        else say(`Running ${plural(plan.specs.length, 'test')}`);
      },
      onRun: ({ titlePath }, _, record) => {
        const remark = remarkOn(record);
        if (remark) say(oneLine(`${isByHand ? 'The browser' : `"${titlePath.join(' › ')}"`} ${remark}`));
      },
    });
    for (const error of errors) say(plain(error));
  } finally {
    progress.stop();
  }
}

/** A failed check is no matter: the spec goes on after one. */
function remarkOn({ outcome, reason = 'no reason was given' }: RunRecord): string | undefined {
  const why = clip(reason, LONGEST_REASON);
  if (outcome === 'skipped') return `was skipped: ${why}`;
  return outcome === 'broken' ? `failed, so some traffic may be missing: ${why}` : undefined;
}
