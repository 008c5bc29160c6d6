import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { HoldframeError } from '../model/errors.js';
import type { Revision, RevisionInfo } from '../process/config.js';
import { isWithin, upFrom } from '../system/paths.js';
import { isModified, repositoryOf, tryCommit } from './git.js';
import { keepHiddenEdits } from './hidden-edits.js';
import { labelOf, partsOf, type RevisionParts } from './label.js';
import { applyPatch, findPatch, instrument } from './patch.js';
import { cwdOf, real, type Project, type Source } from './project.js';
import { commitOf } from './ref.js';
import { Stage } from './stage.js';

/** Works out what a revision is made of. It is done once a run, so that all tests face the same files. */
export async function resolve(project: Project, revision?: Revision, instruments: string[] = []): Promise<Source> {
  const { configDir, memory, processes } = project;
  const parts = partsOf(revision);
  const { env = {}, url, ...files } = parts;
  const cwd = cwdOf(project, processes.get('app'));
  // The variables stay out of the run's memory, which is on disk.
  const { commit, modified, ...found } = await memory.once(['files', configDir, cwd, files, instruments], () =>
    resolveFiles(project, cwd, files, instruments),
  );
  return { ...found, env, url, info: { label: labelOf(configDir, parts), ...(!url && { commit, modified }) } };
}

/** The working tree, for a run that writes no evidence and so has no need to ask git for its commit. */
export function workingTree({ configDir }: Project): Source {
  return { info: { label: labelOf(configDir, {}) }, env: {}, from: configDir, to: configDir, root: configDir };
}

/** The git tree of what is on disk under `root`. */
export function treeOnDisk(project: Project, root: string): Promise<string> {
  return project.memory.once(['tree', root], async () => {
    const stage = await Stage.open(root, project);
    await stage.loadFiles();
    return stage.tree();
  });
}

type Files = Pick<Source, 'from' | 'to' | 'root' | 'copy'> & Omit<RevisionInfo, 'label'>;

async function resolveFiles(
  project: Project,
  cwd: string,
  parts: RevisionParts,
  instruments: string[],
): Promise<Files> {
  const { configDir } = project;
  const { ref, dir, patch = [] } = parts;
  const patches = [patch].flat().map((name) => findPatch(configDir, name));
  const additions = instruments.map((name) => findPatch(configDir, name));
  const place = await placeOf(configDir, cwd, dir);
  const commit = ref ? await commitOf(cwd, ref) : dir ? undefined : await tryCommit(place.root, 'HEAD');
  const modified = (!ref && commit && (await isModified(place.root))) || undefined;
  if (!ref && patches.length + additions.length === 0) return { ...place, commit, modified };

  const onDisk = ref ? undefined : await treeOnDisk(project, place.root);
  const stage = await Stage.open(place.root, project);
  await stage.load(onDisk ?? commit!);
  const warning = ref && (await keepHiddenEdits(stage, ref, commit!, () => treeOnDisk(project, place.root)));
  const bases = [place.from, configDir, cwd].filter((base) => isWithin(place.from, base));
  const inRevision = bases.map((base) =>
    path.relative(place.root, path.join(place.to, path.relative(place.from, base))),
  );
  const folders = [...new Set(inRevision)];
  const label = labelOf(configDir, { ref, dir });
  for (const file of patches) await applyPatch(stage, { file, folders }, label);
  for (const file of additions) await instrument(stage, { file, folders }, label);
  const tree = await stage.tree();
  return { ...place, commit, modified, copy: tree === onDisk ? undefined : { tree, committed: Boolean(ref), warning } };
}

/** Revisions are those of the app's repository, which need not be the config's. */
async function placeOf(configDir: string, cwd: string, dir?: string): Promise<Omit<Files, 'copy'>> {
  const home = isWithin(configDir, cwd) ? configDir : isWithin(cwd, configDir) ? cwd : undefined;
  const top = (await repositoryOf(cwd)) ?? home ?? cwd;
  if (!dir) return { from: top, to: top, root: top };

  const to = findDir(configDir, dir);
  // The directory stands for the whole repository if it has the app's place in it, or else for a folder on the way.
  const candidates = upFrom(cwd)
    .filter((folder) => isWithin(top, folder))
    .reverse();
  const from = candidates.find((folder) => existsSync(path.join(to, path.relative(folder, cwd))))!;
  return { from, to, root: to };
}

function findDir(configDir: string, dir: string): string {
  const absolute = path.resolve(configDir, dir);
  const stats = statSync(absolute, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return real(absolute);
  const remedy = stats ? `For a patch, use { patch: '${dir}' }.` : "Its path is relative to the config's folder.";
  throw new HoldframeError(`The revision ${absolute} is not a directory. ${remedy}`);
}
