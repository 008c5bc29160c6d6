import { statSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import { keyOf, notOurs, type ProcessPlan } from '../process/launcher.js';
import { exclusively } from '../system/lock.js';
import { digest, isWithin } from '../system/paths.js';
import { entryOf, fillEntry, isInOtherRun, lease, leaseOf } from './cache.js';
import { checkOut } from './checkout.js';
import { copyAt, placeIn, type Copy } from './copy.js';
import { extrasOf } from './extras.js';
import { describeDifference, setUpCopy, unmetDifferences } from './fill.js';
import { addHistory } from './history.js';
import { hasPackages, supplyPackages } from './packages.js';
import { cwdOf, followsRevision, processesAt, type Project, type Source } from './project.js';
import { runSetup } from './setup.js';

const COMMIT_HINT =
  'It ran in a copy of the revision, which has nothing that git ignores but packages and .env files. ' +
  'If it starts in your working tree, it may have to be built first: do that in ';

/** Says where each process of a side runs, once that place is copied and set up. */
export async function prepare(project: Project, source: Source, onCopy: (dir: string) => void): Promise<ProcessPlan[]> {
  const { from, to, copy, env, info } = source;
  const revised = Boolean(copy) || from !== to || Object.keys(env).length > 0;
  const plans: ProcessPlan[] = [];
  const copied: ProcessPlan[] = [];
  for (const [name, config] of processesAt(project, source)) {
    const cwd = cwdOf(project, config);
    const follows = followsRevision(config);
    const plan: ProcessPlan = {
      name,
      config,
      cwd,
      env: follows ? env : {},
      revised: follows && revised,
      label: info.label,
    };
    plans.push(plan);
    if (!follows || !isWithin(from, cwd)) continue;
    plan.cwd = path.join(to, path.relative(from, cwd));
    if (from !== to) plan.move = { from, to };
    if (copy) copied.push(plan);
  }
  const reused = plans.find(({ config }) => config.webServer?.reused);
  if (revised && !source.url && (reused || !plans.some((plan) => plan.revised))) {
    const { config } = reused ?? plans[0]!;
    if (config.webServer) throw new HoldframeError(`The revision ${info.label} cannot run: ${notOurs(config)}`);
    throw new HoldframeError(
      `The revision ${info.label} would have no effect, because app.url is already running. ` +
        'Use a { url } revision, or give the app `start` and `stop` commands.',
    );
  }
  if (copied.length > 0) await moveIntoCopy(project, source, copied, onCopy);
  for (const plan of plans) {
    checkCwd(plan);
    if (copied.includes(plan) || !plan.config.setup) continue;
    await project.memory.once(['setup', plan.cwd, plan.config.setup], () => runSetup(plan));
  }
  return plans;
}

async function moveIntoCopy(
  project: Project,
  source: Source,
  plans: ProcessPlan[],
  onCopy: (dir: string) => void,
): Promise<void> {
  const { memory, packages } = project;
  const { root, from, to, info } = source;
  const { tree, committed, slot, warning } = source.copy!;
  const extras = await memory.once(['extras', root, committed], () => extrasOf(project, root, committed));
  const setups = plans.flatMap(({ config, cwd }) => (config.setup ? [[cwd, config.setup]] : []));
  const entry = entryOf(digest([root, tree, info.commit, extras.key, setups, packages, slot, process.version]));
  const copy = copyAt(entry, root, extras.packages);
  onCopy(copy.dir);
  const leftOut =
    extras.leftOut.length > 0
      ? `The copy lacks ${extras.leftOut.join(', ')}: too large, or a repository of its own.`
      : undefined;
  for (const plan of plans) {
    Object.assign(plan, { cwd: placeIn(copy, plan.cwd), move: { from, to: placeIn(copy, to) }, lease: leaseOf(entry) });
    plan.hint =
      committed && !plan.config.setup ? `${COMMIT_HINT}\`${plan.config.webServer ? 'command' : 'setup'}\`.` : undefined;
  }

  await exclusively(entry, async () => {
    const inOtherRun = isInOtherRun(entry, memory.dir);
    lease(entry, memory.dir);
    let mend = false;
    const { shared } = await memory.once(['copy', entry], async () => {
      const contents = await fillEntry(entry, inOtherRun, async () => {
        await checkOut(project, copy, tree, extras);
        if (info.commit) await addHistory(copy, info.commit);
        plans.forEach(checkCwd);
        return setUpCopy(project, copy, plans);
      });
      mend = !contents.fresh && !inOtherRun;
      return contents;
    });
    for (const folder of copy.folders.filter((one) => shared.includes(placeIn(copy, one)))) {
      if (mend || !hasPackages(copy, folder)) await supplyPackages(project, copy, folder);
    }
  });
  for (const plan of plans)
    plan.warnings = [warning, leftOut, otherPackages(project, copy, plans)].filter((text) => text !== undefined);
}

function otherPackages({ packages }: Project, copy: Copy, plans: ProcessPlan[]): string | undefined {
  const [difference] = packages === 'working-tree' ? unmetDifferences(copy, plans) : [];
  return (
    difference &&
    `${describeDifference(copy, plans[0]!, difference)} It ran with today's, as \`revisions.packages\` says.`
  );
}

function checkCwd({ name, config, cwd, revised, label }: ProcessPlan): void {
  if (statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return;
  const remedy = name === 'app' ? '' : " To run it from today's files on both sides, give it `source: 'working-tree'`.";
  const where = revised ? `in the revision ${label}.${config.webServer ? '' : remedy}` : `at ${cwd}.`;
  throw new HoldframeError(
    `${keyOf(name, config)}.cwd is '${config.cwd ?? '.'}', but there is no such folder ${where}`,
  );
}
