import { HoldframeError } from '../model/errors.js';
import type { Revision } from '../process/config.js';
import { followsPort } from '../process/follows-port.js';
import type { ProcessPlan } from '../process/launcher.js';
import { cacheDir } from '../system/paths.js';
import { endLeases } from './cache.js';
import { prepare } from './prepare.js';
import { followsRevision, type Project, type Source } from './project.js';
import { resolve, treeOnDisk } from './resolve.js';

const FOR_WORKER = "once for each further worker's server. With --workers 1, no copy is made.";
const FOR_LOCK = 'because its server refuses to run twice in one folder. With no other running there, no copy is made.';

export interface PlanOptions {
  instrument?: string[];
  /** Which of the workers that run at once this is. */
  worker?: number;
  /** Told of each copy that is made. */
  onCopy?: (dir: string) => void;
  /** Tells the user of a copy that they did not ask for. */
  say?: (line: string) => void;
}

/** The processes of one side, ready to run. Each can be asked for itself in another revision, or in a spare folder. */
export async function planRevision(
  project: Project,
  source: Source,
  options: PlanOptions = {},
): Promise<ProcessPlan[]> {
  const { memory } = project;
  const { instrument, worker = 0, onCopy = () => {}, say } = options;

  const at = async ({ name, config }: ProcessPlan, revision: Revision): Promise<ProcessPlan> => {
    if (!followsRevision(config)) {
      throw new HoldframeError(`'${name}' has \`source: 'working-tree'\` or no command, so it cannot run a revision.`);
    }
    const other = await resolve(project, revision, instrument);
    const plans = await planRevision(project, { ...other, env: { ...source.env, ...other.env } }, options);
    return plans.find((plan) => plan.name === name)!;
  };

  /** The same files in a folder where nobody else runs them. */
  const inSpareCopy = async (plan: ProcessPlan, slot: number, why: string): Promise<ProcessPlan> => {
    const { name, config, env } = plan;
    await memory.once(['said', why], async () =>
      say?.(`Copying the project and its packages to ${cacheDir()}, ${why}`),
    );
    const own = followsRevision(config) && (source.copy || source.from !== source.to) ? source : await resolve(project);
    const copy = { ...(own.copy ?? { tree: await treeOnDisk(project, own.root), committed: false }), slot };
    const processes = new Map(project.processes).set(name, { ...config, source: undefined });
    const plans = await prepare({ ...project, processes }, { ...own, info: source.info, env, copy }, onCopy);
    return { ...plans.find((other) => other.name === name)!, at: plan.at };
  };

  const place = async (first: ProcessPlan): Promise<ProcessPlan> => {
    const plan: ProcessPlan = { ...first, at: (revision) => at(first, revision) };
    const { name, cwd, config } = plan;
    const { webServer } = config;
    if (webServer?.parallel && worker > 0) {
      const own = (): Promise<ProcessPlan> => inSpareCopy(plan, worker, FOR_WORKER);
      if (await memory.once(['follows PORT', cwd], async () => followsPort(await own())))
        return {
          ...(await own()),
          config: { ...config, webServer: { ...webServer, onOwnPort: true } },
        };
    }
    const spare = async (): Promise<ProcessPlan> => {
      await memory.once(['locked', name, cwd], async () => true);
      return inSpareCopy(plan, webServer ? 0 : worker, FOR_LOCK);
    };
    return memory.has(['locked', name, cwd]) ? spare() : { ...plan, spare };
  };

  // What is still running holds leases of its own.
  endLeases();
  const plans: ProcessPlan[] = [];
  for (const plan of await prepare(project, source, onCopy)) plans.push(await place(plan));
  return plans;
}
