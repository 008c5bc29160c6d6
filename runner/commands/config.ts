import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { projectCommand } from '../../fixtures/package-manager.js';
import { HoldframeError } from '../../server/model/errors.js';
import { upFrom } from '../../server/system/paths.js';
import { quote } from '../terminal/quote.js';

/** What `init` writes beside an existing Playwright config. */
const OWN_CONFIGS = ['ts', 'mts', 'js', 'mjs'].map((extension) => `holdframe.config.${extension}`);
const PLAYWRIGHT_CONFIG = /^playwright\.config\.[cm]?[jt]s$/;
const DEPTH = 4;

/**
 * The value for Playwright's `--config`, or undefined where it finds one itself. With none at all, it would load and run
 * every file that looks like a test, those of other test runners included.
 */
export function chooseConfig(given: string | undefined): string | undefined {
  if (given !== undefined && !existsSync(given)) {
    throw new HoldframeError(`--config ${given} does not exist. Give the path of a Playwright config.`);
  }
  if (given !== undefined && !statSync(given).isDirectory()) return given;
  const dir = given ?? '.';
  const own = OWN_CONFIGS.map((name) => join(dir, name)).find((file) => existsSync(file));
  if (own || readdirSync(dir).some((name) => PLAYWRIGHT_CONFIG.test(name))) return own ?? given;

  const above = upFrom(resolve(dir));
  const top =
    above.find((one) => existsSync(join(one, '.git'))) ?? above.find((one) => existsSync(join(one, 'package.json')));
  const found = [...new Set([...configsIn(resolve(dir)), ...(top ? configsIn(top) : [])])];
  const remedy =
    found.length > 0
      ? `Choose one of the project's:${found.map((file) => `\n  --config ${quote(relative('.', file))}`).join('')}`
      : `Name yours with --config, or write one with \`${projectCommand('holdframe init')}\`.`;
  throw new HoldframeError(`There is no Playwright config in ${given ?? 'this folder'}. ${remedy}`);
}

function configsIn(dir: string, depth = DEPTH): string[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const file = join(dir, entry.name);
      if (entry.isDirectory())
        return depth > 0 && !/^(\.|node_modules$)/.test(entry.name) ? configsIn(file, depth - 1) : [];
      if (!/\bconf(ig)?\b.*(?<!\.d|\.spec|\.test)\.[cm]?[jt]s$/.test(entry.name)) return [];
      return /playwright|holdframe/.test(entry.name) || /playwright\/test/.test(readFileSync(file, 'utf8')) ? file : [];
    });
  } catch {
    return []; // It belongs to another user, as a container's data may.
  }
}
