import { posix } from 'node:path';
import type { Cause, Quoted } from '../../core/cause/cause.js';
import { nameOf } from '../../core/cause/lines.js';
import { SHOWN_LINES } from '../../core/cause/lines.js';
import { numbered, placesOf } from '../report/cause.js';
import { codeBlock, gfm, image, join, type Markdown } from '../report/markdown.js';
import type { Finding } from '../search/findings.js';

/** The text of `finding.md`, which is enough to fix the bug from. */
export function findingMarkdown(finding: Finding): string {
  const { title, saw, fault, test, file, line, times = 5, of = 5, cause, proof, prove } = finding;
  const parts = [
    gfm`# ${saw ?? title}`,
    gfm`The test "${test}" (${`${file}:${line}`}) shows it in ${times} of ${of} runs. The fault: ${plain(fault ?? title)}.`,
    ...(proof ? [image('The page with the fault, and with none', posix.basename(proof))] : []),
    ...(cause ? causeParts(cause) : []),
    ...(prove
      ? [gfm`## Prove a fix`, gfm`With the fix in the working tree, this exits with 0:`, codeBlock('sh', prove)]
      : []),
  ];
  return `${join(parts, '\n\n').source}\n`;
}

function causeParts(cause: Cause): Markdown[] {
  const { sentence, source, route, sentBy, stack, actions, order } = cause;
  const list = (items: Markdown[]): Markdown =>
    join(
      items.map((item, index) => gfm`${index + 1}. ${item}`),
      '\n',
    );
  return [
    gfm`## Why`,
    gfm`${plain(sentence)}`,
    gfm`## Steps`,
    list(actions.map((told) => gfm`The user ${told}`)),
    gfm`## Order of events`,
    list(
      order.map(({ atMs, kind, text }) =>
        kind === 'wrong' ? gfm`At ${atMs} ms: **${text}**` : gfm`At ${atMs} ms: ${plain(text)}.`,
      ),
    ),
    gfm`## Code`,
    source.length > 0 ? gfm`These lines ran as it went wrong, the likeliest first.` : gfm`Here ${placesOf(cause)}.`,
    ...source.slice(0, SHOWN_LINES).map(quote),
    ...(sentBy ? [gfm`This line sent ${route}.`, quote(sentBy)] : []),
    ...(stack ? [gfm`## Stack`, codeBlock('text', stack)] : []),
  ];
}

function quote(quoted: Quoted): Markdown {
  const lines = numbered(quoted).map(({ line, text }) => `${line === quoted.line ? '>' : ' '} ${text}`.trimEnd());
  return codeBlock('text', [nameOf(quoted), ...lines].join('\n'));
}

/** Its backticks would be escaped. */
function plain(text: string): string {
  return text.replaceAll('`', '"');
}
