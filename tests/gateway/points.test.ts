import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BRIEFLY, Client, createRig, messageOf } from './rig.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const node = (code: string, env: Record<string, string | undefined>) =>
  execa('node', ['--input-type=module', '-e', `import { pausePoint } from 'holdframe/point'; ${code}`], {
    cwd: ROOT,
    env,
  });

test('a point holds a Node server by its name and payload, and lets others pass', async () => {
  const { gateway, listeners } = await createRig();
  const point = gateway.holdPoint('run/clean up', { json: { run: 2 } });
  const child = node(`for (const run of [1, 2]) { await pausePoint('run/clean up', { run }); console.log(run); }`, {
    HOLDFRAME_POINTS: await listeners.openPoints(),
  });
  expect((await point.reached()).json).toEqual({ run: 2 });
  await expect(point.cut()).rejects.toThrow('cut() does not apply to holdPoint');
  expect(child.exitCode).toBeNull();
  expect(await point.release()).toEqual({ delivered: true });
  expect((await child).stdout).toBe('1\n2');
  expect(gateway.requests()).toEqual([]);
  expect(await messageOf(gateway.holdPoint('other').reached(BRIEFLY))).toMatch(
    /Points passed: run\/clean up ×2\n.*instrument/,
  );
});

test.each([false, true])('a released point is drawn as failed only if its server had gone: %s', async (gone) => {
  const { gateway, listeners, timeline } = await createRig();
  const point = gateway.holdPoint('save');
  const server = new Client(`${await listeners.openPoints()}/save`, { method: 'POST' });
  await point.reached();
  if (gone) server.request.destroy();
  await expect.poll(() => listeners.session.open.size).toBe(gone ? 0 : 1);
  await point.release();
  expect(timeline.events.map(({ kind, failed = false }) => [kind, failed])).toEqual([['hold', gone]]);
});

test("the manual's line of Python is a point", async () => {
  const [, code] = /```python\n([^]*?)```/.exec(await readFile(`${ROOT}/docs/gateway.md`, 'utf8'))!;
  const { gateway, listeners } = await createRig();
  const python = (env: Record<string, string>) =>
    execa('python3', ['-c', `import json, os, urllib.request\nrun_id = 7\n${code}\nprint('after')`], { env });
  expect((await python({})).stdout).toBe('after');

  const point = gateway.holdPoint('cleanup');
  const child = python({ HOLDFRAME_POINTS: await listeners.openPoints(), no_proxy: '127.0.0.1' });
  expect((await point.reached()).json).toEqual({ run: 7 });
  expect(child.exitCode).toBeNull();
  await point.release();
  expect((await child).stdout).toBe('after');
});

test('unset, pausePoint does nothing and loads nothing', async () => {
  const code = `await pausePoint('x', { toJSON() { throw 1; } }); console.log(process.moduleLoadList.includes('NativeModule http'))`;
  expect((await node(code, { HOLDFRAME_POINTS: undefined })).stdout).toBe('false');
});
