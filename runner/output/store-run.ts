import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { RunRecord } from '../../fixtures/record.js';
import type { RunResult, TimelineFile } from '../results.js';
import { slug } from './paths.js';

export interface StoredRun {
  result: RunResult;
  warnings: string[];
}

/** Copies a run's images and timeline into `dir`, under relative paths that start with `prefix`. */
export function storeRun(dir: string, prefix: string, record: RunRecord): StoredRun {
  const warnings = [...record.warnings];
  mkdirSync(dirname(join(dir, prefix)), { recursive: true });
  const copy = (source: string, stem: string, name: string): string | undefined => {
    if (!existsSync(source)) {
      warnings.push(`The image of "${name}" was deleted before it could be kept.`);
      return undefined;
    }
    const path = [prefix, stem, slug(name)].filter(Boolean).join('-') + extname(source);
    copyFileSync(source, join(dir, path));
    return path;
  };

  const shots = record.shots.flatMap((shot, index) => {
    const path = copy(shot.path, `shot-${index + 1}`, shot.name);
    return path ? [{ ...shot, path }] : [];
  });
  const checks = record.checks.map((check, index) => {
    if (!check.badFrame?.path) return check;
    const path = copy(check.badFrame.path, `bad-frame-${index + 1}`, check.name);
    return { ...check, badFrame: { ...check.badFrame, path } };
  });
  const result: RunResult = { outcome: record.outcome, reason: record.reason, checks, shots };
  if (record.recording && existsSync(record.recording.path))
    result.recording = copy(record.recording.path, 'recording', '');
  if (record.outcome !== 'skipped' && (record.durationMs > 0 || record.timeline.length > 0)) {
    const timeline: TimelineFile = { schema: 1, durationMs: record.durationMs, events: record.timeline };
    result.timeline = `${prefix}-timeline.json`;
    writeFileSync(join(dir, result.timeline), `${JSON.stringify(timeline)}\n`);
  }
  return { result, warnings };
}

export function filesOfRun({ shots, checks, timeline, recording }: RunResult): string[] {
  const paths = [
    ...shots.map(({ path }) => path),
    ...checks.map(({ badFrame }) => badFrame?.path),
    timeline,
    recording,
  ];
  return paths.filter((path) => path !== undefined);
}
