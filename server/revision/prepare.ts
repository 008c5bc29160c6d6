import { constants, cpSync, existsSync, mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import { digest, isWithin } from '../system/paths.js';
import { keyOf, notOurs, type ProcessPlan } from '../process/launcher.js';
import { runSetup } from './setup.js';
import { FILES, fillEntry, leaseEntry } from './cache.js';
import { extrasOf, type Extras } from './extras.js';
import { installsPackages, lendFromAbove, lendPackages, otherPackages } from './packages.js';
import { cwdOf, followsRevision, processesAt, type Project, type Source } from './project.js';
import { Stage } from './stage.js';
import { createsVenv } from './venv.js';

const COMMIT_HINT =
  'It ran in a copy of the revision, which has nothing that git ignores but packages and .env files. ' +
  'If it starts in your working tree, it may have to be built first: do that in `setup`.';

/** Says where each process of a side runs, once that place is copied and set up. */
export async function prepare(project: Project, source: Source, onCopy: (dir: string) => void): Promise<ProcessPlan[]> {
  const { memory } = project;
  const { from, to, root, copy, env } = source;
  const revised = Boolean(copy) || from !== to || Object.keys(env).length > 0;
  const plans: ProcessPlan[] = [];
  const moved: ProcessPlan[] = [];
  for (const [name, config] of processesAt(project, source)) {
    const cwd = cwdOf(project, config);
    const follows = followsRevision(config);
    const plan: ProcessPlan = {
      name,
      config,
      cwd,
      env: follows ? env : {},
      revised: follows && revised,
      label: source.info.label,
    };
    plans.push(plan);
    if (!follows || !isWithin(from, cwd)) continue;
    plan.cwd = path.join(to, path.relative(from, cwd));
    if (copy || from !== to) plan.movedFrom = from;
    moved.push(plan);
  }
  if (revised && !source.url && !plans.some((plan) => plan.revised)) {
    const { config } = plans[0]!;
    if (config.webServer) throw new HoldframeError(`The revision ${source.info.label} cannot run: ${notOurs(config)}`);
    throw new HoldframeError(
      `The revision ${source.info.label} would have no effect, because app.url is already running. ` +
        'Use a { url } revision, or give the app `start` and `stop` commands.',
    );
  }

  const copied = copy ? moved : [];
  if (copy && copied.length > 0) {
    const extras = await memory.once(['extras', root, copy.committed], () => extrasOf(project, root, copy.committed));
    const setups = copied.flatMap(({ config, cwd }) => (config.setup ? [[cwd, config.setup]] : []));
    const entry = await leaseEntry(digest([root, copy.tree, extras.key, setups, process.version]), memory.dir);
    // It has the working tree's name, from which tools such as Docker Compose take theirs.
    const dir = path.join(entry, FILES, path.basename(root));
    onCopy(dir);
    for (const plan of copied) {
      plan.cwd = path.join(dir, path.relative(root, plan.cwd));
      if (copy.committed && !plan.config.setup) plan.hint = COMMIT_HINT;
    }
    const fill = (): Promise<void> => fillCopy(project, source, { dir, extras, plans: copied });
    await memory.once(['copy', entry], () => fillEntry(entry, memory.dir, fill));
    if (!copied.some(installs) && extras.packages.length > 0) {
      for (const plan of copied) plan.warning = otherPackages(source, dir, plan.cwd);
    }
  }
  for (const plan of plans) {
    checkCwd(plan, source);
    if (copied.includes(plan) || !plan.config.setup) continue;
    await memory.once(['setup', plan.cwd, plan.config.setup], () => runSetup(plan));
  }
  return plans;
}

async function fillCopy(
  project: Project,
  source: Source,
  { dir, extras, plans }: { dir: string; extras: Extras; plans: ProcessPlan[] },
): Promise<void> {
  const { root, copy } = source;
  mkdirSync(dir, { recursive: true });
  // These keep their times, so that a build sees the revision's files as newer.
  const options = { mode: constants.COPYFILE_FICLONE, preserveTimestamps: true, verbatimSymlinks: true };
  for (const file of extras.files) {
    if (existsSync(path.join(root, file))) cpSync(path.join(root, file), path.join(dir, file), options);
  }
  const stage = await Stage.open(root, project);
  await stage.load(copy!.tree);
  await stage.git(['checkout-index', '--all', '--force', `--prefix=${dir}/`]);
  lendFromAbove(root, path.dirname(dir));

  const done = new Set<string>();
  // Installs go first, while nothing is lent that they could write through.
  const ownVenv = plans.some(({ config }) => createsVenv(config.setup ?? ''));
  const early = extras.packages.filter((folder) => !ownVenv || path.basename(folder) === 'node_modules');
  for (const plan of [...plans.filter(installs), ...plans.filter((other) => !installs(other))]) {
    checkCwd(plan, source);
    const key = digest([plan.cwd, plan.config.setup]);
    if (!installs(plan)) lendPackages(root, dir, early);
    if (!done.has(key)) await runSetup(plan);
    done.add(key);
  }
  lendPackages(root, dir, extras.packages);
}

function installs({ config }: ProcessPlan): boolean {
  return installsPackages(config.setup ?? '');
}

function checkCwd({ name, config, cwd, revised }: ProcessPlan, { info }: Source): void {
  if (statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return;
  const remedy = name === 'app' ? '' : " To run it from today's files on both sides, give it `source: 'working-tree'`.";
  const where = revised ? `in the revision ${info.label}.${remedy}` : `at ${cwd}.`;
  throw new HoldframeError(
    `${keyOf(name, config)}.cwd is '${config.cwd ?? '.'}', but there is no such folder ${where}`,
  );
}
