import { poll } from '../system/poll.js';
import { claimPort } from '../system/ports.js';
import { listeningPorts } from '../system/processes.js';
import { inheritedEnv } from './environment.js';
import type { ProcessPlan } from './launcher.js';
import { accepts } from './ready.js';
import { RunFolder } from './run-folder.js';
import { Shell } from './shell.js';
import { takeTurn } from './stack.js';

/** From here up, the system picks the number, so two servers do not collide. */
const FIRST_EPHEMERAL_PORT = 32_768;
/** How long a command that has opened PORT is watched for a second server. */
const SECOND_SERVER_MS = 2000;

/** Starts a `webServer` once with PORT set, to see whether it listens there and nowhere else. */
export async function followsPort(plan: ProcessPlan): Promise<boolean> {
  const { command, webServer, readyTimeoutMs = 0 } = plan.config;
  // One that ignores PORT goes for the fixed port, which must not be between two starts just then.
  const endTurn = await takeTurn(plan);
  const { port, release } = await claimPort();
  const folder = new RunFolder();
  const env = {
    ...inheritedEnv(plan),
    ...webServer?.env,
    ...plan.env,
    PORT: port,
    HOLDFRAME_STATE_DIR: folder.stateDir,
  };
  const shell = new Shell(String(command), { cwd: plan.cwd, env, log: folder.log });
  const ports = (): number[] => shell.pids().flatMap(listeningPorts());
  const fails = (): boolean => shell.dead || ports().some((other) => other !== port && other < FIRST_EPHEMERAL_PORT);
  try {
    const settled = await poll(readyTimeoutMs, async () => fails() || (await accepts(`http://localhost:${port}`)));
    // Where the system does not show this port, it would not show a second one.
    return Boolean(settled) && ports().includes(port) && !(await poll(SECOND_SERVER_MS, fails));
  } finally {
    await shell.end();
    folder.remove();
    release();
    endTurn?.();
  }
}
