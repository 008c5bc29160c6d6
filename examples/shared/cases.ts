import type { AppConfig, Revisions } from 'holdframe';
import { libraries } from '../libraries.js';

export type Case = keyof typeof libraries;

interface CaseOptions {
  app: AppConfig;
  revisions?: Revisions;
}

/** `buggy` stands for each case's own release with the bug, so that one command can run them all. */
function release(name: Case, version: string): { RELEASE: string } {
  return { RELEASE: version === 'buggy' ? libraries[name].before : version };
}

/** A case's app on the release that `RELEASE` names, by default the fixed one. */
function app(name: Case): AppConfig {
  return {
    setup: `node build.js ${name}`,
    command: `node "dist/${name}/$RELEASE/server.cjs"`,
    env: release(name, process.env.RELEASE || libraries[name].after),
  };
}

/** For a reproduction: the two releases are the two revisions. */
export function bothReleases(name: Case): CaseOptions {
  const { before, after } = libraries[name];
  return { app: app(name), revisions: { before: { env: { RELEASE: before } }, after: { env: { RELEASE: after } } } };
}

/** For a journey: it has no `before`, unless `BEFORE_RELEASE` names one to prove a schedule against. */
export function oneRelease(name: Case): CaseOptions {
  const before = process.env.BEFORE_RELEASE;
  return { app: app(name), revisions: before ? { before: { env: release(name, before) } } : {} };
}
