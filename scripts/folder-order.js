// A rule for the linter: a file imports only from its own folder, and from those before it in ORDER.
import { dirname, join, relative } from 'node:path';

/** A name stands for a folder, and for the file of that name beside it. */
const ORDER = Object.entries({
  core: 'trace calm faults properties stored cause plan flaky',
  server: 'model system framing session proxy process revision point',
  fixtures: `record options package-manager playwright secrets project step run config invocation browser evidence app
    gateway tab source recording with-evidence trace play matchers written with-schedule traffic headed test join
    under-schedule stand-in index`,
  runner: `results door exit report terminal output playwright search traffic reproduce prove merge init explore commands
    cli`,
}).flatMap(([top, names]) => names.split(/\s+/).map((name) => `${top}/${name}`));

const partOf = (file) => /^[^/]+\/[^/.]+/.exec(relative(join(import.meta.dirname, '..'), file))?.[0];

const rule = {
  create(context) {
    const own = partOf(context.filename);
    const check = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const other = partOf(join(dirname(context.filename), source.value));
      const unlisted = [own, other].find((part) => !ORDER.includes(part));
      if (!unlisted && ORDER.indexOf(other) <= ORDER.indexOf(own)) return;
      const problem = unlisted ? `${unlisted} has no place in` : `${other} comes after ${own} in`;
      context.report({ node: source, message: `${problem} the order of scripts/folder-order.js.` });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: 'folders' }, rules: { order: rule } };
