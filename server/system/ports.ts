import net from 'node:net';
import { HoldframeError } from '../model/errors.js';
import { tryLock, type Release } from './lock.js';

const LOOPBACK_HOSTS = ['127.0.0.1', '::1'];

// Below the range from which systems number outgoing connections: one of those could take a port during a restart.
const FIRST_PORT = 20_480;
const LAST_PORT = 32_767;
const SLOTS = 64;

export interface ClaimedPort {
  port: number;
  release: Release;
}

/** A free port that no other worker picks until it is released, even while nothing listens on it. */
export async function claimPort(slot = randomBelow(SLOTS)): Promise<ClaimedPort> {
  for (let tries = 0; tries < 1000; tries++) {
    const port = FIRST_PORT + randomBelow((LAST_PORT + 1 - FIRST_PORT) / SLOTS) * SLOTS + slot;
    const release = tryLock(`port ${port}`);
    if (!release) continue;
    if (await isFree(port)) return { port, release };
    release();
  }
  throw new HoldframeError(`No free port between ${FIRST_PORT} and ${LAST_PORT}. Use fewer workers.`);
}

/**
 * Each service's gateway port always leaves the same remainder, its slot. That is how an origin in a `storageState`
 * that another run saved is traced back to its service.
 */
export function slotsOf(names: string[]): Map<string, number> {
  const slots = new Map([['app', 0]]);
  for (const name of names.filter((other) => other !== 'app').sort()) {
    let slot = Buffer.from(name).reduce((hash, byte) => (hash * 31 + byte) % 9973, 0) % SLOTS;
    const taken = new Set(slots.values());
    while (taken.has(slot) && taken.size < SLOTS) slot = (slot + 1) % SLOTS;
    slots.set(name, slot);
  }
  return slots;
}

export function slotOfPort(port: number): number | undefined {
  return port >= FIRST_PORT && port <= LAST_PORT ? port % SLOTS : undefined;
}

/** Whether nothing listens on the port. It binds instead of connecting, so that whatever is there sees nothing. */
export async function isFree(port: number): Promise<boolean> {
  // On macOS, a listener on every address does not stop a bind to one of them.
  const hosts = process.platform === 'linux' ? LOOPBACK_HOSTS : [...LOOPBACK_HOSTS, '::', '0.0.0.0'];
  for (const host of hosts) if (await isTaken(host, port)) return false;
  return true;
}

function isTaken(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = net.createServer((socket) => socket.destroy());
    server.once('error', (error: NodeJS.ErrnoException) => resolve(error.code === 'EADDRINUSE'));
    server.listen(port, host, () => server.close(() => resolve(false)));
  });
}

function randomBelow(limit: number): number {
  return Math.floor(Math.random() * limit);
}
