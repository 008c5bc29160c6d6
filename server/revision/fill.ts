import { existsSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError, messageOf } from '../model/errors.js';
import type { ProcessPlan } from '../process/launcher.js';
import { digest, isWithin, upFrom } from '../system/paths.js';
import type { Contents } from './cache.js';
import { placeIn, type Copy } from './copy.js';
import {
  createsVenv,
  differences,
  installFor,
  installsPackages,
  installsPython,
  missingLocalPackages,
  type Difference,
} from './dependencies.js';
import { staysShared, supplyPackages } from './packages.js';
import type { Project } from './project.js';
import { runSetup } from './setup.js';

const REMEDY =
  "Install its own in `setup` or `command`, or set `revisions.packages` to 'working-tree' to run it with today's.";

/** Gives a checked-out copy its packages, and runs each `setup` in it. */
export async function setUpCopy(project: Project, copy: Copy, plans: ProcessPlan[]): Promise<Contents> {
  const cwds = plans.map(({ cwd }) => cwd);
  const supplied: string[] = [];
  const installed = new Set<string>();
  const supply = async (wanted: (folder: string) => boolean): Promise<void> => {
    for (const folder of copy.folders.filter(wanted)) {
      const place = placeIn(copy, folder);
      if (existsSync(place) || (isWithin(copy.root, folder) && !existsSync(path.dirname(place)))) continue;
      // Today's packages of one member of a workspace would hide those that were installed for all of it.
      const workspace = isNode(folder) && installFor(copy, place)?.cwd;
      if (workspace && installed.has(workspace)) continue;
      await supplyPackages(project, copy, folder);
      supplied.push(folder);
    }
  };
  const done = new Set<string>();
  const setUp = async (some: ProcessPlan[]): Promise<void> => {
    for (const plan of some) {
      const key = digest([plan.cwd, plan.config.setup]);
      if (!done.has(key)) await runSetup(plan);
      done.add(key);
    }
  };

  try {
    // Installs go first: they need nothing of the repository's packages, and would only have to remove them.
    await supply((folder) => !isWithin(copy.root, folder));
    if (project.packages !== 'working-tree') await installOwn(copy, plans);
    await installPnp(copy, plans);
    await setUp(plans.filter(({ config }) => installsPackages(config.setup)));
    for (const folder of copy.folders.filter(isNode)) {
      const workspace = installFor(copy, placeIn(copy, folder))?.cwd;
      if (workspace && existsSync(path.join(workspace, 'node_modules'))) installed.add(workspace);
    }
    const ownVenv = plans.some(({ config }) => createsVenv(config.setup));
    await supply((folder) => isNode(folder) || !ownVenv);
    await setUp(plans);
    await supply(() => true);
  } catch (error) {
    const hints = error instanceof HoldframeError ? missingLocalPackages(copy, cwds, false) : [];
    throw hints.length > 0 ? new HoldframeError([messageOf(error), ...hints].join('\n')) : error;
  }
  const missing = missingLocalPackages(copy, cwds, true);
  if (missing.length > 0) throw new HoldframeError(missing.join('\n'));
  const shared = supplied.filter((folder) => !plans.some(({ config }) => config.setup) || staysShared(copy, folder));
  return { shared: shared.map((folder) => placeIn(copy, folder)), large: shared.length < copy.folders.length };
}

/** The files in which the revision asks for other packages than today's, where nothing of the config installs them. */
export function unmetDifferences(copy: Copy, plans: ProcessPlan[]): Difference[] {
  const commands = plans.flatMap(({ config }) => [config.setup, config.command, config.start]);
  const generates =
    plans.some(({ config }) => config.setup) || commands.some((command) => /\bprisma\b/.test(String(command)));
  return differences(
    copy,
    plans.map(({ cwd }) => cwd),
    generates,
  ).filter(({ python }) => !commands.some(python ? installsPython : installsPackages));
}

export function describeDifference({ dir }: Copy, { label }: ProcessPlan, { file }: Difference): string {
  return `The revision ${label} asks for other packages than the working tree has, in ${path.relative(dir, file)}.`;
}

async function installOwn(copy: Copy, plans: ProcessPlan[]): Promise<void> {
  const plan = plans[0]!;
  const done = new Set<string>();
  for (const difference of unmetDifferences(copy, plans)) {
    const problem = describeDifference(copy, plan, difference);
    const install = difference.python ? undefined : installFor(copy, difference.file);
    if (!install) throw new HoldframeError(`${problem} ${REMEDY}`);
    if (done.has(install.cwd)) continue;
    done.add(install.cwd);
    await runSetup({ ...plan, cwd: install.cwd, config: { ...plan.config, setup: install.command } }).catch(
      (error: unknown) => {
        throw new HoldframeError(`${problem} Installing them failed. ${REMEDY}\n${messageOf(error)}`);
      },
    );
  }
}

/** Yarn's Plug'n'Play has no folder to copy. Its map leads to Yarn's cache by relative paths, so each place needs its own. */
async function installPnp({ root, dir }: Copy, plans: ProcessPlan[]): Promise<void> {
  const plan = plans[0]!;
  const isPnp = (home: string): boolean =>
    existsSync(path.join(root, path.relative(dir, home), '.pnp.cjs')) && existsSync(path.join(home, 'yarn.lock'));
  for (const cwd of new Set(
    plans.flatMap((one) => upFrom(one.cwd)).filter((home) => isWithin(dir, home) && isPnp(home)),
  )) {
    await runSetup({ ...plan, cwd, config: { ...plan.config, setup: 'yarn install --immutable' } });
  }
}

function isNode(folder: string): boolean {
  return path.basename(folder) === 'node_modules';
}
