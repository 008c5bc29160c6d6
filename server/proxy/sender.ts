// Who is at the other end of a loopback connection. A password on the proxy would say the same, but for one Playwright
// pauses every request of the page and turns its cache off.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { attempt } from '../system/attempt.js';

/** `test` is this process, where Playwright's `request` runs. Undefined is any other program. */
export type Sender = 'browser' | 'test' | undefined;

/** The processes that make the connections of Chromium, Firefox and WebKit. */
const BROWSER =
  /network\.mojom\.NetworkService|--remote-debugging-(pipe|port)|-juggler-pipe|WebKitNetworkProcess|WPENetworkProcess|WebKit\.Networking/;

type Ports = Pick<Socket, 'localPort' | 'remotePort'>;

export const senderOf = process.platform === 'linux' ? senderByProc : senderByLsof;

let lastBrowser: string | undefined;

export async function senderByProc({ localPort = 0, remotePort = 0 }: Ports): Promise<Sender> {
  const hex = (port: number): string => port.toString(16).toUpperCase().padStart(4, '0');
  const row = new RegExp(`0100007F:${hex(remotePort)} 0100007F:${hex(localPort)} 01(?: +\\S+){5} +(\\d+)`);
  let inode: string | undefined;
  // The table is read in parts, and can skip a row when others come and go.
  for (let tries = 0; tries < 3 && !inode; tries++) inode = row.exec(await readFile('/proc/net/tcp', 'latin1'))?.[1];
  // A process may end while it is looked at, or belong to another user.
  const owns = (pid: string): boolean =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).some(
      (fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === `socket:[${inode}]`,
    );
  const isBrowser = (pid: string): boolean =>
    /^\d/.test(pid) && BROWSER.test(attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'latin1')) ?? '');
  if (lastBrowser && owns(lastBrowser)) return 'browser';
  if (owns('self')) return 'test';
  const found = readdirSync('/proc').findLast((pid) => isBrowser(pid) && owns(pid));
  lastBrowser = found ?? lastBrowser;
  return found ? 'browser' : undefined;
}

export async function senderByLsof({ localPort, remotePort }: Ports): Promise<Sender> {
  const listed = await outputOf('lsof', ['-nP', `-iTCP:${remotePort}`, '-Fpn']);
  const name = `\nn127.0.0.1:${remotePort}->127.0.0.1:${localPort}\n`;
  const pid = parseInt(listed.split(/^p/m).find((one) => one.includes(name)) ?? '');
  if (pid === process.pid) return 'test';
  return pid && BROWSER.test(await outputOf('ps', ['-ww', '-o', 'command=', '-p', `${pid}`])) ? 'browser' : undefined;
}

/** Both programs fail when they find nothing. */
function outputOf(program: string, args: string[]): Promise<string> {
  return new Promise((resolve) => execFile(program, args, (_, stdout) => resolve(stdout)));
}
