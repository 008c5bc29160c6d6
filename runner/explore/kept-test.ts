import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { outlineOf } from '../../fixtures/playwright/outline.js';
import { parseSpec, syntaxOf, type Span } from '../../fixtures/playwright/syntax.js';
import type { Schedule } from '../../core/stored/schedule.js';
import { known, scrub, scrubData } from '../door.js';
import { SecretReads } from './secret-reads.js';

export interface KeptTest {
  text: string;
  /** Where it runs, since its imports are relative to that. It is absolute. */
  folder: string;
  /** The environment variables that it reads its secrets from. */
  env: string[];
}

export interface Original {
  /** The absolute path of the spec's file. */
  source: string;
  line: number;
  schedule: Schedule;
  /** What was found, for a comment. */
  title: string;
}

const INSTEAD = 'Commit the schedule, and run it with `holdframe prove --schedule`.';

/** The spec's file with only this test and what it needs, under the schedule. Call it once the runs are over. */
export function keptTest({ source: file, line, schedule, title }: Original): KeptTest | { why: string } {
  const source = readFileSync(file, 'utf8');
  const none = (cause: string): { why: string } => ({ why: `${basename(file)} ${cause}. ${INSTEAD}` });
  if (isGenerated(file, source)) return none('is generated or ignored by git, so a test beside it would be lost');
  const parsed = parseSpec(source, file);
  const syntax = syntaxOf(parsed, line);
  if (!syntax) return none('has a helper declare this test, so it cannot be copied');

  const { name, declaration, usesRequire } = syntax;
  const { unneeded, literals } = outlineOf(parsed, name, line);
  const stays = ({ start }: Span): boolean => !unneeded.some((cut) => cut.start <= start && start < cut.end);
  const hidden = ({ start, end }: Span): string => known.hide(source.slice(start, end));
  const reads = new SecretReads(basename(file));
  const plain = `${name}WithNoFault`;
  const pin = [
    '',
    usesRequire ? "const { underSchedule } = require('holdframe');" : "import { underSchedule } from 'holdframe';",
    '',
    `// ${scrub(title).replace(/\s+/g, ' ')}`,
    `const ${name} = underSchedule(${plain}, ${JSON.stringify(scrubData({ ...schedule, file: undefined }), null, 2)});`,
  ];
  const edits = [
    { ...declaration, text: declaration.lead + plain },
    { start: declaration.statementEnd, end: declaration.statementEnd, text: pin.join('\n') },
    ...unneeded.map((span) => ({ ...span, text: '' })),
    ...parsed.comments.filter(stays).map((span) => ({ ...span, text: hidden(span) })),
    ...literals.filter(stays).flatMap((literal) => {
      // A title is printed, and has to be the one that the schedule names.
      const text = literal.kind === 'title' ? hidden(literal) : reads.inPlaceOf(literal);
      return text === undefined ? [] : { ...literal, text };
    }),
  ];
  const code = edits
    .sort((a, b) => b.start - a.start || b.end - a.end)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);
  const text = `${code.trim()}\n${reads.reader()}`;
  if (known.hide(text) !== text) return none('has a secret where no variable can stand, as in a name or a number');
  return { text, folder: dirname(file), env: reads.names() };
}

function isGenerated(file: string, source: string): boolean {
  const isIgnored = (path: string): boolean => spawnSync('git', ['check-ignore', '--quiet', path]).status === 0;
  const head = /^(\s*(\/\/.*|\/\*[^]*?\*\/))*/.exec(source)![0];
  // A whole project may lie in an ignored folder of some other repository.
  return /generated from|@generated|do not edit/i.test(head) || (isIgnored(file) && !isIgnored('.'));
}
