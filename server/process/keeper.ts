import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { messageOf } from '../model/errors.js';
import { claim, type Release } from '../system/lock.js';
import { digest } from '../system/paths.js';
import { CommandLauncher } from './command.js';
import type { Launch, OnDeath, Started } from './launcher.js';
import { RunFolder } from './run-folder.js';
import type { Print } from './server-output.js';
import { atExit } from './watchdog.js';
import { fixedPort } from './web-server.js';

// Playwright replaces a worker after each failure and for each project, while a `webServer` lasts for the run and keeps
// the sessions of those who signed in. So one process, the keeper, runs those servers, and workers ask it over a socket.

/** The variable that tells workers the keeper's folder. */
export const KEEPER_ENV = 'HOLDFRAME_KEEPER';
/** The system cuts a socket's path off after about this many bytes. */
const SOCKET_BYTES = 100;

export function socketOf(dir: string): string {
  const inside = path.join(dir, 'socket');
  return Buffer.byteLength(inside) <= SOCKET_BYTES ? inside : `/tmp/holdframe-${digest(dir)}/socket`;
}

export interface Keeper {
  /** For the environment of Playwright. */
  env: Record<string, string>;
  /** Stops every server. */
  close(): Promise<void>;
}

/** With `adopt`, a server that is running just so is left as it is. */
export type KeptLaunch = Omit<Launch, 'log' | 'signal'> & { adopt: boolean };
export type Death = Parameters<OnDeath>;
export type KeeperCall = { start: KeptLaunch } | { stop: NodeJS.Signals } | 'checkAlive' | 'awaitDeath';

export async function keepServers(print?: Print): Promise<Keeper> {
  const folder = new RunFolder();
  const servers = new Map<string, KeptServer>();
  const answer = async (request: http.IncomingMessage, signal: AbortSignal): Promise<unknown> => {
    const id = request.url!.slice(1);
    if (!servers.has(id)) servers.set(id, new KeptServer(new RunFolder(path.join(folder.dir, id)), print));
    return servers.get(id)!.take(deserialize(await buffer(request)) as KeeperCall, signal);
  };
  const listener = http.createServer((request, response) => {
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    void answer(request, gone.signal).then(
      (value) => response.end(serialize({ value })),
      (error: unknown) => response.end(serialize({ error: messageOf(error) })),
    );
  });
  const socketDir = path.dirname(socketOf(folder.dir));
  if (socketDir !== folder.dir) mkdirSync(socketDir, { mode: 0o700 });
  const forget = atExit({ remove: socketDir });
  await once(listener.listen(socketOf(folder.dir)).unref(), 'listening');
  return {
    env: { [KEEPER_ENV]: folder.dir },
    async close() {
      listener.close().closeAllConnections();
      for (const server of [...servers.values()].reverse()) await server.close();
      folder.remove();
      rmSync(socketDir, { recursive: true, force: true });
      forget();
    },
  };
}

class KeptServer {
  private launcher?: CommandLauncher;
  private launch?: KeptLaunch;
  private running?: { recipe: string; started: Started };
  /** The revision whose data is in the state directory. */
  private stateOf?: string;
  private death?: Death;
  private onDeath: (death: Death) => void = () => {};
  private releaseCopy?: Release;
  private queue: Promise<unknown> = Promise.resolve();
  /** The server keeps one HOLDFRAME_POINTS for life, which leads to whichever worker is using it. */
  private readonly points = net.createServer((socket) => {
    const { hostname, port } = new URL(String(this.launch!.env.HOLDFRAME_POINTS));
    pipeline(socket, net.connect(Number(port), hostname), socket, () => {});
  });

  constructor(
    private readonly folder: RunFolder,
    private readonly print?: Print,
  ) {}

  take(call: KeeperCall, signal: AbortSignal): Promise<unknown> {
    if (call === 'awaitDeath')
      return new Promise((resolve) => (this.death ? resolve(this.death) : (this.onDeath = resolve)));
    const done = this.queue.then<unknown>(() => {
      if (call === 'checkAlive') return this.launcher?.checkAlive().then(() => this.death);
      return 'stop' in call ? this.stop(call.stop) : this.start(call.start, signal);
    });
    this.queue = done.catch(() => {}); // The caller gets the error.
    return done;
  }

  async close(): Promise<void> {
    await this.queue;
    await this.stop();
    this.points.close();
    this.folder.remove();
  }

  private async start(launch: KeptLaunch, signal: AbortSignal): Promise<Started> {
    const { plan, command, chosenEnv, adopt } = launch;
    const revision = digest([plan.label, plan.cwd, plan.env]);
    const recipe = digest([revision, command, chosenEnv]);
    await this.launcher?.checkAlive();
    const kept = adopt && !this.death && this.running?.recipe === recipe ? this.running : undefined;
    if (!kept) await this.stop();
    this.launch = launch;
    if (kept) return { ...kept.started, outOfReach: this.launcher!.outOfReach };

    if (adopt && this.stateOf !== revision) this.folder.wipe();
    if (adopt) this.stateOf = revision;
    if (!this.points.listening) await once(this.points.listen(0, '127.0.0.1').unref(), 'listening');
    const env = { ...launch.env, HOLDFRAME_POINTS: `http://127.0.0.1:${(this.points.address() as AddressInfo).port}` };
    this.releaseCopy = plan.lease ? claim(plan.lease) : undefined;
    this.launcher = new CommandLauncher(
      fixedPort(plan.config),
      (...death) => this.onDeath((this.death = death)),
      this.print,
    );
    this.running = { recipe, started: await this.launcher.start({ ...launch, env, log: this.folder.log, signal }) };
    return this.running.started;
  }

  private async stop(signal?: NodeJS.Signals): Promise<void> {
    this.running = this.death = undefined;
    await (signal ? this.launcher?.stop(signal) : this.launcher?.close());
    this.releaseCopy?.();
  }
}
