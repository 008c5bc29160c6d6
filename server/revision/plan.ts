import type { Revision } from '../process/config.js';
import type { ProcessPlan } from '../process/launcher.js';
import { HoldframeError } from '../model/errors.js';
import { prepare } from './prepare.js';
import { followsRevision, type Project, type Source } from './project.js';
import { resolve } from './resolve.js';

export interface PlanOptions {
  instrument?: string[];
  /** Told of each copy that is made. */
  onCopy?: (dir: string) => void;
}

/** The processes of one side, ready to run. Each can be asked for itself in another revision. */
export async function planRevision(
  project: Project,
  source: Source,
  options: PlanOptions = {},
): Promise<ProcessPlan[]> {
  const { instrument, onCopy = () => {} } = options;
  const at = async ({ name, config }: ProcessPlan, revision: Revision): Promise<ProcessPlan> => {
    if (!followsRevision(config)) {
      throw new HoldframeError(`'${name}' has \`source: 'working-tree'\` or no command, so it cannot run a revision.`);
    }
    const other = await resolve(project, revision, instrument);
    const plans = await planRevision(project, { ...other, env: { ...source.env, ...other.env } }, options);
    return plans.find((plan) => plan.name === name)!;
  };
  return (await prepare(project, source, onCopy)).map((plan) => ({ ...plan, at: (revision) => at(plan, revision) }));
}
