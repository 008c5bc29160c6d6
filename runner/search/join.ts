import type { Finding, Findings } from './findings.js';

/** The shards of one search, as if it had been one. A symptom that several of them found is one finding. */
export function joinFindings(parts: Findings[]): Findings {
  const sum = (count: (part: Findings) => number | undefined): number =>
    parts.reduce((total, part) => total + (count(part) ?? 0), 0);
  const all = <Item>(list: (part: Findings) => Item[] | undefined): Item[] => parts.flatMap((part) => list(part) ?? []);
  const firstRuns = parts.map((_, index) => parts.slice(0, index).reduce((runs, part) => runs + part.runs, 0));
  parts.forEach((part, index) => part.findings.forEach((finding) => (finding.firstRun += firstRuns[index]!)));

  const findings: Finding[] = [];
  const steadiestFirst = all((part) => part.findings).sort((a, b) => (b.times ?? 5) - (a.times ?? 5));
  for (const finding of steadiestFirst) {
    const { id, fault, title, test, alike } = finding;
    const known = findings.find((one) => id && id.split('-')[0] === one.id?.split('-')[0]);
    if (known) known.alike.push(`${fault ?? title} in "${test}"`, ...alike);
    else findings.push(finding);
  }
  return {
    ...parts[0]!,
    runs: sum((part) => part.runs),
    allRuns: sum((part) => part.allRuns),
    points: {
      total: sum(({ points }) => points.total),
      tried: sum(({ points }) => points.tried),
      unreached: sum(({ points }) => points.unreached),
      equivalent: sum(({ points }) => points.equivalent),
    },
    deeper: { total: sum(({ deeper }) => deeper.total), tried: sum(({ deeper }) => deeper.tried) },
    discarded: sum((part) => part.discarded),
    revision: parts.find(({ revision }) => revision)?.revision,
    shard: undefined,
    stopped: parts.find(({ stopped }) => stopped)?.stopped,
    journeys: all((part) => part.journeys),
    untriedTests: sum((part) => part.untriedTests),
    lackOnlyLeave: sum((part) => part.lackOnlyLeave),
    searchedTests: sum((part) => part.searchedTests ?? part.journeys.length),
    selfSkipped: sum((part) => part.selfSkipped),
    unmatched: parts[0]!.unmatched?.filter((id) => parts.every(({ unmatched }) => unmatched?.includes(id))),
    findings,
    costs: Object.fromEntries(all((part) => Object.entries(part.costs ?? {}))),
    chosen: parts[0]!.chosen && [...new Set(all((part) => part.chosen))],
    needWait: all((part) => part.needWait),
    accepted: all((part) => part.accepted),
    unconfirmed: all((part) => part.unconfirmed),
    assumptions: all((part) => part.assumptions),
    unreached: all((part) => part.unreached),
    skipped: all((part) => part.skipped),
    leftOut: all((part) => part.leftOut),
    tried: all((part) => part.tried).map((attempt, index) => ({ ...attempt, run: index + 1 })),
  };
}
