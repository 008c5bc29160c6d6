import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { HoldframeError } from '../model/errors.js';
import { digest } from '../system/paths.js';
import { KEEPER_ENV, keepServers, socketOf, type Death, type KeeperCall } from './keeper.js';
import type { Launch, Launcher, OnDeath, ProcessPlan, Started } from './launcher.js';
import { fixedPort } from './web-server.js';

let ownKeeper: ReturnType<typeof keepServers> | undefined;

/** The folder in which the keeper has a `webServer`'s output and state. With no keeper about, this process becomes one. */
export async function keptDirOf({ name, config }: ProcessPlan): Promise<string> {
  const dir = process.env[KEEPER_ENV] ?? (await (ownKeeper ??= keepServers())).env[KEEPER_ENV]!;
  return path.join(dir, digest(fixedPort(config) || name));
}

/** Has the keeper run a `webServer`, which is still running after `close`. */
export class KeptLauncher implements Launcher {
  private inUse = false;
  private watch?: AbortController;

  constructor(
    private readonly dir: string,
    private readonly onDeath: OnDeath,
  ) {}

  async start({ plan, command, env, chosenEnv, first, signal }: Launch): Promise<Started> {
    const adopt = !this.inUse;
    this.inUse = true;
    const data = { ...withoutFunctions(plan), config: withoutFunctions(plan.config) };
    const started = await this.ask<Started>({ start: { plan: data, command, env, chosenEnv, first, adopt } }, signal);
    const watch = (this.watch = new AbortController());
    // It rejects when the watch is called off.
    this.ask<Death>('awaitDeath', watch.signal).then(
      (death) => this.report(death, watch),
      () => {},
    );
    return started;
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    this.watch?.abort();
    await this.ask({ stop: signal });
  }

  async checkAlive(): Promise<void> {
    this.report(await this.ask<Death | undefined>('checkAlive'), this.watch);
  }

  async close(): Promise<void> {
    this.watch?.abort();
    this.inUse = false;
  }

  private report(death: Death | undefined, watch?: AbortController): void {
    if (!death || !watch || watch.signal.aborted) return;
    watch.abort();
    this.onDeath(...death);
  }

  private async ask<T>(call: KeeperCall, signal?: AbortSignal): Promise<T> {
    const options = { socketPath: socketOf(path.dirname(this.dir)), path: `/${path.basename(this.dir)}` };
    const request = http.request({ ...options, method: 'POST', agent: false, signal }).end(serialize(call));
    const [response] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [http.IncomingMessage];
    const { value, error } = deserialize(await buffer(response)) as { value: T; error?: string };
    if (error !== undefined) throw new HoldframeError(error);
    return value;
  }
}

function withoutFunctions<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, part]) => typeof part !== 'function')) as T;
}
