import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { proveInstalled } from '../adoption/installed.js';
import { pack, pinned, shell } from '../support/packed.js';

const { tarball, repository } = await pack();

test.for([
  { from: 'a tarball', holdframe: tarball, type: 'commonjs' },
  { from: 'a git URL', holdframe: `git+${pathToFileURL(repository).href}`, type: 'module' },
] as const)(
  'installed by npm from $from, a $type project type-checks and proves its fix',
  async ({ holdframe, type }) => {
    const packages = [holdframe, pinned('@playwright/test'), pinned('@types/node')];
    const scenarios = await proveInstalled(type, (project) =>
      shell(project, 'npm', 'install', '--save-dev', '--prefer-offline', '--no-audit', ...packages),
    );
    expect(scenarios).toMatchObject([{ project: 'phone', verdict: 'proven' }]);
  },
);
