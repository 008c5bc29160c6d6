import { execaSync } from 'execa';

export const XVFB = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1080x24'];
export const hasXvfb = execaSync('which', ['xvfb-run'], { reject: false }).exitCode === 0;
