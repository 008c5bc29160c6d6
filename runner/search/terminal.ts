import { indented } from '../terminal/table.js';
import { oneLine, paint } from '../terminal/text.js';
import type { Finding, Findings } from './findings.js';
import { asidesOf, coverageOf, headlineOf } from './wording.js';

const MOST_ASIDES = 5;

/** What the command prints at its end. */
export function conclusion(all: Findings, proveOf: (finding: Finding) => string): string {
  const findings = all.findings.map((finding, index) => [
    `${paint('bad', `Finding ${index + 1}:`)} ${oneLine(finding.title)}`,
    indented(`In "${finding.test}", first at run ${finding.firstRun}. To prove a fix:\n  ${proveOf(finding)}`),
    indented(`As barriers:\n${finding.code.replace(/^/gm, '  ')}`),
  ]);
  const asides = asidesOf(all).map(({ heading, meaning, list }) => [
    `${paint('warn', `${heading}:`)} ${meaning}`,
    ...list.slice(0, MOST_ASIDES).map(({ title, reason }) => `    ${oneLine(`${title}: ${reason.split('\n')[0]}`)}`),
    ...(list.length > MOST_ASIDES ? [`    ... and ${list.length - MOST_ASIDES} more in the report`] : []),
  ]);
  const ending = [`${headlineOf(all)}.`, ...coverageOf(all).map(oneLine)];
  return [...findings, ...asides, ending].map((lines) => lines.join('\n')).join('\n\n');
}
