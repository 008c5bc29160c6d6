import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { packageManager, projectCommand } from '../../fixtures/package-manager.js';
import { projectCopy } from '../../fixtures/playwright/copies.js';
import { HoldframeError, messageOf } from '../../server/model/errors.js';
import { guessApp } from './guess.js';
import { Project, type Guess } from './project.js';
import { configText, firstSpec, type Layout } from './templates.js';

const SPEC_FOLDERS = ['specs', 'races', 'holdframe-specs'];

/** Writes a first spec into `dir`, with a config unless the project has a `webServer`, and returns what to tell the user. It changes no existing file. */
export function init(dir: string): string {
  const project = new Project(dir);
  const suite = project.config('playwright');
  // Playwright's own template has a `webServer` in a comment.
  const suiteText = (suite && project.read(suite)?.replace(/^\s*(\/\/.*|\/\*[^]*?\*\/)/gm, '')) || '';
  const existing = project.config('holdframe') ?? (/['"]holdframe['"]/.test(suiteText) ? suite : undefined);
  if (existing) return unchanged(project, existing);
  if (suite && /\bwebServer\b/.test(suiteText)) return joinSuite(project, suite, suiteText);

  const layout = layoutOf(project, suite && suiteText);
  const guess = guessApp(project);
  const before = project.defaultBranch();
  const spec = `${layout.testDir}/first${layout.suffix}`;
  write(project, { [spec]: firstSpec(), [layout.config]: configText(layout, guess, before) });
  const config = suite ? ` --config ${layout.config}` : '';
  return paragraphs(
    `Wrote ${layout.config} and ${spec}.`,
    suite && `${suite} and its tests are as they were. \`holdframe prove\` reads ${layout.config}.`,
    [`Guessed (correct it in ${layout.config}):`, ...guesses(guess, before)].join('\n'),
    nextSteps(project, guess.advice, config, before),
  );
}

/** The project has said how its app starts, so there is nothing to guess, and its own config serves. */
function joinSuite(project: Project, suite: string, text: string): string {
  const testDir = posix.join(testDirIn(text) ?? '.');
  // The spec takes the ending of its neighbours, which `testMatch` is sure to find.
  const endings = project.list(testDir).map((name) => /\.(spec|test|e2e|pw)(\.\w+)?\.[cm]?[jt]s$/.exec(name)?.[0]);
  const spec = posix.join(testDir, `holdframe${endings.find(Boolean) ?? '.spec.ts'}`);
  if (project.has(spec)) return unchanged(project, spec);
  const before = project.defaultBranch();
  const origin = /\bbaseURL\b/.test(text) ? undefined : /\burl: *['"](https?:\/\/[^/'"]+)/.exec(text)?.[1];
  write(project, { [spec]: firstSpec({ before, home: `${origin ?? ''}/` }) });
  return paragraphs(
    `Wrote ${spec}. No config is needed: holdframe starts the app from \`webServer\` in ${suite}.`,
    nextSteps(
      project,
      `Search your existing tests for races: ${projectCommand('holdframe explore', project.dir)}`,
      ` ${spec}`,
      before,
    ),
  );
}

function unchanged(project: Project, file: string): string {
  return `${file} already sets up holdframe, so nothing was written.\nNext: ${projectCommand('holdframe prove', project.dir)}\n`;
}

function write({ dir }: Project, files: Record<string, string>): void {
  try {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, file)), { recursive: true });
      writeFileSync(join(dir, file), text, { flag: 'wx' });
    }
  } catch (error) {
    throw new HoldframeError(`Could not write ${Object.keys(files).join(' and ')}: ${messageOf(error)}`);
  }
}

function paragraphs(...texts: (string | undefined)[]): string {
  return `${texts.filter(Boolean).join('\n\n')}\n`;
}

function testDirIn(config: string): string | undefined {
  return /\btestDir: *(?:path\.\w+\([\w.]+, *)?['"](.*?)['"]/.exec(config)?.[1];
}

/** Keeps the new specs and the project's other tests out of each other's runs. */
function layoutOf(project: Project, suiteText: string | undefined): Layout {
  const testDir = SPEC_FOLDERS.find((folder) => !project.has(folder));
  if (!testDir) {
    throw new HoldframeError(
      `The first spec needs a new folder, and ${SPEC_FOLDERS.join(', ')} all exist. Rename one.`,
    );
  }
  // A suite with no testDir that can be read here may search the whole project, as Vitest and Jest do.
  const suiteDir = suiteText === undefined ? undefined : (testDirIn(suiteText) ?? '.');
  const searched = suiteDir !== undefined && ['.', testDir].includes(posix.relative('.', suiteDir) || '.');
  const swept = searched || /\b(?:vitest|jest)\b/.test(project.script('test') ?? '');
  return {
    config: suiteText === undefined ? 'playwright.config.ts' : 'holdframe.config.ts',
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

function nextSteps(
  project: Project,
  advice: string | undefined,
  selection: string,
  before: string | undefined,
): string {
  const { name, runner: run } = packageManager(project.dir);
  const add = `${name} add -D`;
  const unignored = ['artifacts/', 'test-results/'].filter((folder) => project.tracks(folder));
  const steps = [
    !projectCopy(project.dir) && `Install Playwright: ${add} @playwright/test`,
    !project.hasPackage('holdframe') && `Install holdframe here, from its tarball or its git URL: ${add} TARBALL`,
    advice,
    unignored.length > 0 && `Add ${unignored.join(' and ')} to .gitignore.`,
    `See that the first spec passes: ${run} playwright test${selection}`,
    `Make it reproduce your race, fix the bug, and prove it: ${run} holdframe prove${before ? '' : ' --before FOLDER'}`,
  ].filter((step) => typeof step === 'string');
  return ['Next:', ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join('\n');
}
