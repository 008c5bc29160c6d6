import type { Schedule } from '../../fixtures/schedule/schedule.js';
import { syntaxOf } from '../../fixtures/playwright/syntax.js';

export interface RegressionSpec {
  text: string;
  /** Whether it has this line of the original. */
  keeps(line: number): boolean;
}

/** The spec's own file, with only this test left in it, under the schedule. It runs from the same folder. */
export function regressionSpec(
  source: string,
  file: string,
  line: number,
  schedule: Schedule,
  title: string,
): RegressionSpec | undefined {
  const syntax = syntaxOf(source, file, line);
  if (!syntax) return undefined;
  const { name, declaration, usesRequire } = syntax;
  const offsetOf = (number: number): number => source.split('\n', number - 1).join('\n').length + 1;
  // A test of a serial group needs those ahead of it.
  const others = syntax.others.filter(({ start }) => !/\bserial\b/.test(source) || start >= offsetOf(line));
  const plain = `${name}WithNoFault`;
  const pin = [
    '',
    usesRequire ? "const { underSchedule } = require('holdframe');" : "import { underSchedule } from 'holdframe';",
    '',
    `// ${title.replace(/\s+/g, ' ')}`,
    `const ${name} = underSchedule(${plain}, ${JSON.stringify({ ...schedule, file: undefined }, null, 2)});`,
  ];
  const edits = [
    { ...declaration, text: declaration.lead + plain },
    { start: declaration.statementEnd, end: declaration.statementEnd, text: pin.join('\n') },
    ...others.map(({ start, end }) => ({ start: source.slice(0, start).trimEnd().length, end, text: '' })),
  ];
  return {
    text: edits
      .sort((a, b) => b.start - a.start || b.end - a.end)
      .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source),
    keeps: (number) => !others.some(({ start, end }) => start <= offsetOf(number) && offsetOf(number) < end),
  };
}
