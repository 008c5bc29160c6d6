// What a config and its specs declare, where Playwright's reporter interface does not tell.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { PlaywrightTestConfig } from '@playwright/test';
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import type { HoldframeOptions } from '../../fixtures/options.js';

type Options = Partial<HoldframeOptions>;

/** The config as it was written. Playwright has loaded it in this process, so it is not evaluated again. */
export async function writtenConfig({ configFile }: FullConfig): Promise<PlaywrightTestConfig> {
  if (!configFile) return {};
  const required: unknown = createRequire(configFile).cache[configFile]?.exports;
  const exported = (required ?? (await import(pathToFileURL(configFile).href))) as { default?: object };
  return exported.default ?? exported;
}

/** Each value that the project and the `test.use` calls around a test give an option, outermost first. */
export function declared<Key extends keyof Options>(test: TestCase, key: Key): NonNullable<Options[Key]>[] {
  const layers: Options[] = [];
  for (let suite: Suite | undefined = test.parent; suite; suite = suite.parent) {
    // Private. Without it only the config's options are seen, and the workers still apply their own.
    const uses = (suite as { _use?: { fixtures: Options }[] })._use ?? [];
    layers.unshift(...uses.map(({ fixtures }) => fixtures));
  }
  return [test.parent.project()?.use as Options, ...layers]
    .map((layer) => unwrap(layer[key]))
    .filter((value) => typeof value === 'object' && value !== null) as NonNullable<Options[Key]>[];
}

/** Playwright also takes an option as `[value, { scope }]`. */
function unwrap(value: unknown): unknown {
  const second: unknown = Array.isArray(value) ? value[1] : undefined;
  return typeof second === 'object' && !(second instanceof RegExp) ? (value as unknown[])[0] : value;
}
