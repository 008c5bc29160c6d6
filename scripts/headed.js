// Runs the specs in a headed browser: under Xvfb where there is one, so that no windows open on the user's screen.
import { has, run } from './shell.js';

const under = has('xvfb-run') ? "xvfb-run --auto-servernum --server-args='-screen 0 1920x1200x24' " : '';
process.exitCode = run(`${under}npx playwright test --headed`) ? 0 : 1;
