import { mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { HoldframeError, messageOf } from '../../server/model/errors.js';
import { binRunner, guessApp, type Guess } from './guess.js';
import { Project } from './project.js';
import { configText, FIRST_SPEC, type Layout } from './templates.js';

const SPEC_FOLDERS = ['specs', 'races', 'holdframe-specs'];

/** Writes a config and a first spec into `dir`, and returns what to tell the user. It changes no existing file. */
export function init(dir: string): string {
  const project = new Project(dir);
  const suite = project.config('playwright');
  const usesHoldframe = suite !== undefined && /['"]holdframe['"]/.test(project.read(suite) ?? '');
  const existing = project.config('holdframe') ?? (usesHoldframe ? suite : undefined);
  if (existing) {
    return `${existing} already sets up holdframe, so nothing was written.\nNext: ${binRunner(project)} holdframe prove\n`;
  }

  const layout = layoutOf(project, suite);
  const guess = guessApp(project);
  const before = project.defaultBranch();
  const spec = `${layout.testDir}/first${layout.suffix}`;
  try {
    mkdirSync(join(dir, layout.testDir), { recursive: true });
    writeFileSync(join(dir, spec), FIRST_SPEC, { flag: 'wx' });
    writeFileSync(join(dir, layout.config), configText(layout, guess, before), { flag: 'wx' });
  } catch (error) {
    throw new HoldframeError(`Could not write ${layout.config} and ${spec}: ${messageOf(error)}`);
  }

  const paragraphs = [
    [`Wrote ${layout.config} and ${spec}.`],
    suite ? [`${suite} and its tests are as they were. \`holdframe prove\` reads ${layout.config}.`] : [],
    [`Guessed (correct it in ${layout.config}):`, ...guesses(guess, before)],
    ['Next:', ...nextSteps(project, layout, guess, before).map((step, index) => `  ${index + 1}. ${step}`)],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n')}\n`;
}

/** Keeps the new specs and the project's other tests out of each other's runs. */
function layoutOf(project: Project, suite: string | undefined): Layout {
  const testDir = SPEC_FOLDERS.find((folder) => !project.has(folder));
  if (!testDir) {
    throw new HoldframeError(
      `The first spec needs a new folder, and ${SPEC_FOLDERS.join(', ')} all exist. Rename one.`,
    );
  }
  // A suite with no testDir that can be read here may search the whole project, as Vitest and Jest do.
  const suiteDir = suite && (/^[^/\n]*\btestDir: *['"](.*?)['"]/m.exec(project.read(suite) ?? '')?.[1] ?? '.');
  const searched = suiteDir !== undefined && ['.', testDir].includes(posix.relative('.', suiteDir) || '.');
  const swept = searched || /\b(?:vitest|jest)\b/.test(project.script('test') ?? '');
  return {
    config: suite ? 'holdframe.config.ts' : 'playwright.config.ts',
    testDir,
    suffix: swept ? '.race.ts' : '.spec.ts',
  };
}

function guesses({ found, command, portFlag, setup }: Guess, before: string | undefined): string[] {
  return [
    `  app      ${found}`,
    ...(setup ? [`  setup    ${setup}`] : []),
    `  command  ${command}${portFlag ? ` ${portFlag}PORT` : ''}`,
    `  before   ${before ?? 'none, since there is no git commit here'}`,
  ];
}

function nextSteps(project: Project, layout: Layout, guess: Guess, before: string | undefined): string[] {
  const run = binRunner(project);
  const add = `${project.packageManager()} add -D`;
  const unignored = ['artifacts/', 'test-results/'].filter((folder) => project.tracks(folder));
  const config = layout.config.startsWith('holdframe') ? ` --config ${layout.config}` : '';
  return [
    !project.hasPackage('@playwright/test') && `Install Playwright: ${add} @playwright/test`,
    !project.hasPackage('holdframe') && `Install holdframe here, from its tarball or its git URL: ${add} TARBALL`,
    guess.advice,
    unignored.length > 0 && `Add ${unignored.join(' and ')} to .gitignore.`,
    `See that the first spec passes: ${run} playwright test${config}`,
    `Make it reproduce your race, fix the bug, and prove it: ${run} holdframe prove${before ? '' : ' --before FOLDER'}`,
  ].filter((step) => typeof step === 'string');
}
