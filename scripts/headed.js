// Runs specs in a headed browser: under Xvfb where there is one, so that no windows open on the user's screen.
// Its arguments go to `playwright test`.
import { spawnSync } from 'node:child_process';
import { has } from './shell.js';

const under = has('xvfb-run') ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24'] : [];
const [program, ...args] = [...under, 'npx', 'playwright', 'test', '--headed', ...process.argv.slice(2)];
process.exitCode = spawnSync(program, args, { stdio: 'inherit' }).status ?? 1;
