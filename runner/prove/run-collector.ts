import { whyBroken, type Judged } from '../../fixtures/evidence/broken.js';
import { faultsIn } from '../../fixtures/evidence/faults.js';
import type { RunRecord } from '../../fixtures/record.js';
import type { RevisionInfo, Side } from '../../server/process/config.js';
import { writeDiffs } from '../output/diff.js';
import { slug } from '../output/paths.js';
import { storeRun, type StoredRun } from '../output/store-run.js';
import type { Spec } from '../playwright/messages.js';
import { NEVER_RAN } from '../playwright/outcome.js';
import type { PlaywrightReport } from '../playwright/run.js';
import { SIDES } from '../report/specs.js';
import type { RunResult, Scenario, SideResult } from '../results.js';
import { notesOf, warningsOf } from './remarks.js';
import { verdictOf, withoutSay } from './verdict.js';

type Named = Pick<Scenario, 'title' | 'titlePath' | 'file' | 'line' | 'project' | 'viewport' | 'addedWidth'>;

interface KeptRun extends StoredRun {
  notes: string[];
  /** Absent where the run was skipped, or is broken by itself. */
  judged?: Judged;
}

interface Entry {
  named: Named;
  isGuard: boolean;
  folder: string;
  runs: Record<Side, KeptRun[]>;
  revisions: Partial<Record<Side, RevisionInfo>>;
}

/** Gathers the runs of both sides, with their files in `dir`, and makes scenarios of them. */
export class RunCollector {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly dir: string) {}

  /** Returns the spec's names as the evidence has them. */
  add(side: Side, spec: Spec, repeat: number, record: RunRecord): Named {
    const entry = this.entries.get(spec.id) ?? newEntry(spec, record);
    this.entries.set(spec.id, entry);
    entry.named.viewport = record.viewport ?? entry.named.viewport;
    entry.revisions[side] ??= record.revision;
    const { outcome, checks, timeline, facts, notes = [] } = record;
    const faults = faultsIn(timeline);
    const sound = facts && (outcome === 'passed' || outcome === 'check-failed');
    entry.runs[side][repeat] = {
      ...storeRun(this.dir, `${entry.folder}/${side}-${repeat + 1}`, record),
      notes,
      judged: sound ? { checks, facts, timeline: faults } : undefined,
    };
    return entry.named;
  }

  runs(side: Side): RunResult[] {
    return [...this.entries.values()].flatMap(({ runs }) => runs[side].flatMap(({ result }) => result));
  }

  /** The ids of the specs at added widths that do not work there. */
  uselessWidths(): string[] {
    const isUseless = ({ named, runs }: Entry): boolean =>
      named.addedWidth === true && runs.before.some(({ judged }) => !judged);
    return [...this.entries].flatMap(([id, entry]) => (isUseless(entry) ? id : []));
  }

  /** With no `reports` the call was interrupted, and only a scenario that has all its runs gets a verdict. */
  async scenarios(repeat: number, reports?: Record<Side, PlaywrightReport>): Promise<Scenario[]> {
    const scenarios: Scenario[] = [];
    for (const entry of this.entries.values()) {
      // Repeats end in any order, so an interrupted call may leave gaps.
      const kept = bySide((side) => entry.runs[side].filter(Boolean));
      const finished = kept.before.length + kept.after.length;
      const judged = bySide((side) => kept[side].flatMap((run) => run.judged ?? []));
      const whole = reports !== undefined || finished === 2 * (entry.named.addedWidth ? 1 : repeat);
      if (whole && judged.before.length + judged.after.length === finished) compare(kept, judged);

      const { before, after } = bySide((side) => sideOf(entry, kept[side], side, reports?.[side]));
      const { verdict, reason } = whole
        ? verdictOf({ before: before.runs, after: after.runs }, entry.isGuard)
        : { verdict: 'skipped' as const, reason: `Interrupted after ${finished} of its ${2 * repeat} runs.` };
      const recorded = [...kept.before, ...kept.after].flatMap(({ warnings }) => warnings);
      const warnings = [...new Set([...warningsOf(verdict, judged, reports?.before.plan ?? {}), ...recorded])];
      const told = SIDES.flatMap((side) => kept[side].flatMap((run) => run.notes.map((note) => `${side}: ${note}`)));
      const notes = [...new Set([...told, ...notesOf(verdict, judged, entry.named.addedWidth)])];
      const diffs = await writeDiffs(this.dir, entry.folder, before.runs, after.runs);
      scenarios.push({ ...entry.named, verdict, reason, warnings, notes, before, after, diffs });
    }
    return scenarios.map((scenario) => withoutSay(scenario, scenarios));
  }
}

function bySide<T>(make: (side: Side) => T): Record<Side, T> {
  return { before: make('before'), after: make('after') };
}

/** Breaks the runs that are sound by themselves, and not beside the other side's. */
function compare(kept: Record<Side, KeptRun[]>, judged: Record<Side, Judged[]>): void {
  if (SIDES.some((side) => kept[side].length === 0)) return;
  for (const side of SIDES) {
    for (const run of kept[side]) {
      const reason = whyBroken(run.judged!, { ...judged, side });
      if (reason !== undefined) Object.assign(run.result, { outcome: 'broken', reason });
    }
  }
}

function newEntry(spec: Spec, record: RunRecord): Entry {
  const { titlePath, file, project } = spec;
  const title = titlePath.at(-1)!;
  return {
    named: {
      title,
      titlePath,
      file,
      line: spec.line,
      project,
      viewport: record.viewport ?? spec.viewport,
      addedWidth: spec.addedWidth,
    },
    isGuard: spec.tags.includes('@guard'),
    folder: `runs/${[slug(title), slug(project), spec.id.slice(0, 10)].filter(Boolean).join('-')}`,
    runs: { before: [], after: [] },
    revisions: {},
  };
}

function sideOf(entry: Entry, kept: KeptRun[], side: Side, report: PlaywrightReport | undefined): SideResult {
  const revision = entry.revisions[side] ?? { label: '' };
  if (kept.length > 0) return { revision, runs: kept.map(({ result }) => result) };
  if (!report) return { revision, runs: [{ outcome: 'skipped', reason: 'interrupted', checks: [], shots: [] }] };
  if (entry.named.addedWidth)
    return { revision, runs: [{ outcome: 'skipped', reason: 'of no use at this width', checks: [], shots: [] }] };
  const reason = report.plan.loaded
    ? 'The spec exists on the other side only. Its title must not depend on the time, on chance or on the app.'
    : `${NEVER_RAN} ${report.errors[0]}`;
  return { revision, runs: [{ outcome: 'broken', reason, checks: [], shots: [] }] };
}
