import path from 'node:path';
import { HoldframeError, nearestWord } from '../model/errors.js';
import { Listeners } from '../proxy/listeners.js';
import { addressOf } from '../proxy/origins.js';
import { poll } from '../system/poll.js';
import { lock, type Release } from '../system/lock.js';
import { claimPort, isFree, slotsOf } from '../system/ports.js';
import { keptDirOf } from './kept.js';
import { keyOf, type ProcessPlan } from './launcher.js';
import { Service, type Observer } from './service.js';
import { fixedPort } from './web-server.js';

const TURN_TIMEOUT_MS = 600_000;

/** The app and its services, each behind its port of the gateway. */
export class Stack {
  readonly listeners = new Listeners();
  /** The public address of the app and of each service. */
  readonly urls = new Map<string, string>();
  readonly services: Service[] = [];
  /** Some of it has `scope: 'worker'`, so the addresses must outlast a test. */
  readonly lasting: boolean;
  private readonly releases: Release[] = [];
  private turn?: Release;

  constructor(private readonly plans: ProcessPlan[]) {
    this.lasting = plans.some(({ config }) => config.scope === 'worker');
  }

  /** Opens every port before any process starts, so that each can be told the address of all. */
  async open({ ignoreHTTPSErrors }: { ignoreHTTPSErrors?: boolean }): Promise<void> {
    await this.awaitTurn();
    const slots = slotsOf(this.plans.map(({ name }) => name));
    for (const { name, config } of this.plans) {
      if (config.webServer) {
        this.urls.set(name, config.webServer.origin ?? '');
        continue;
      }
      const origin = await this.listeners.open(name, config.gatewayPort ?? (await this.claim(slots.get(name))));
      const { pathname, search } = new URL(config.url ?? origin);
      this.urls.set(name, origin + (pathname === '/' ? '' : pathname) + search);
    }
    const pointsUrl = await this.listeners.openPoints();
    const services = Object.fromEntries(this.urls);
    for (const plan of this.plans) {
      const { config } = plan;
      const keptDir = isKept(plan) ? await keptDirOf(plan) : undefined;
      const port = config.url ? addressOf(new URL(config.url)).port : keptDir ? fixedPort(config) : await this.claim();
      const context = { port, url: this.urls.get(plan.name)!, services };
      this.services.push(
        new Service(plan, { listeners: this.listeners, context, pointsUrl, ignoreHTTPSErrors, keptDir }),
      );
    }
  }

  /** The services start together. The app follows, since it may call them as it starts. A `webServer` list keeps its order. */
  async begin(observer: Observer): Promise<void> {
    const shared = this.plans.find((plan) => isKept(plan) || plan.config.webServer?.reused);
    if (shared) this.turn = await takeTurn(shared);
    const rank = ({ plan }: Service): number => plan.config.webServer?.order ?? (plan.name === 'app' ? Infinity : -1);
    for (const turn of [...new Set(this.services.map(rank))].sort((a, b) => a - b)) {
      await settleAll(
        this.services.filter((service) => rank(service) === turn).map((service) => service.begin(observer)),
      );
    }
  }

  /** Ends a test's use of it. All are checked before any is stopped, since one might crash on losing another. */
  async detach(): Promise<void> {
    await settleAll(this.services.map((service) => service.detach()));
  }

  /** Stops what lasts only for one test. */
  async reset(): Promise<void> {
    await settleAll(this.services.map((service) => service.reset())).finally(this.turn);
  }

  async close(): Promise<void> {
    try {
      await settleAll([...this.services.map((service) => service.close()), this.listeners.close()]);
    } finally {
      for (const release of [...this.releases, this.turn]) release?.();
    }
  }

  service(name: string): Service {
    const found = this.services.find(({ plan }) => plan.name === name);
    if (found) return found;
    const names = [...this.urls.keys()];
    const near = typeof name === 'string' && nearestWord(name, names);
    const hint = near ? ` Did you mean '${near}'?` : '';
    throw new HoldframeError(`There is no service ${JSON.stringify(name)}.${hint} There are: ${names.join(', ')}.`);
  }

  private async claim(slot?: number): Promise<number> {
    const { port, release } = await claimPort(slot);
    this.releases.push(release);
    return port;
  }

  /** A fixed port, or a deployment that tests may stop, serves one worker at a time. */
  private async awaitTurn(): Promise<void> {
    const shared = new Map<string, string>();
    for (const { name, config } of this.plans) {
      if (config.gatewayPort) shared.set(`port ${config.gatewayPort}`, `${keyOf(name)}.gatewayPort`);
      if (config.url && config.stop) shared.set(new URL(config.url).origin, `${keyOf(name)}.url`);
    }
    // Always in one order, so that no two workers wait for each other. One that keeps its stack would never give way.
    for (const key of [...shared.keys()].sort()) {
      const release = await lock(key, this.lasting ? 5000 : TURN_TIMEOUT_MS);
      if (!release) throw new HoldframeError(`Another worker is using ${key} (${shared.get(key)}). Use --workers 1.`);
      this.releases.push(release);
    }
    for (const { name, config } of this.plans) {
      const port = config.gatewayPort;
      if (!port || (await poll(500, () => isFree(port)))) continue;
      throw new HoldframeError(
        `${keyOf(name)}.gatewayPort is ${port}, but another process listens there. Stop it, or choose another port.`,
      );
    }
  }
}

function isKept({ config: { webServer, url } }: ProcessPlan): boolean {
  return webServer !== undefined && !url && !webServer.onOwnPort;
}

/** The servers on fixed ports serve one test at a time. Whoever has the turn is a test, whose time-out bounds the wait. */
export async function takeTurn(plan: ProcessPlan): Promise<Release | undefined> {
  return lock(path.dirname(await keptDirOf(plan)), Infinity);
}

/** Like Promise.all, but nothing is still under way when it throws. */
async function settleAll(work: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}
