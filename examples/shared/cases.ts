import type { AppConfig, Revisions } from 'holdframe';
import { libraries } from '../libraries.js';

type Case = keyof typeof libraries;

interface CaseOptions {
  app: AppConfig;
  revisions?: Revisions;
}

/** A case's app on the release that `RELEASE` names, by default the fixed one. */
function app(name: Case): AppConfig {
  return {
    setup: `node build.js ${name}`,
    command: `node "dist/${name}/\${RELEASE:-${libraries[name].after}}/server.cjs"`,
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
  return { app: app(name), revisions: before ? { before: { env: { RELEASE: before } } } : {} };
}
