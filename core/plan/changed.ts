// Which tests a change can matter to. Where that is not known, it is all of them.
import type { Profile } from '../cause/lines.js';
import { groupBy } from '../trace/trace.js';

export interface Change {
  file: string;
  /** As it is now. Empty if it is gone. */
  text: string;
  /** From 1. Those on both sides stand for what was deleted between them. */
  lines: number[];
}

/** What one test touched in a run with no fault. Its files are named as those of the changes are. */
export interface Touched {
  spec: string;
  /** Those that its pages asked for. */
  paths: string[];
  profile: Pick<Profile, 'lines' | 'files'>;
}

export interface Choice<Test> {
  tests: Test[];
  why: 'spec' | 'ran' | 'route' | 'unknown';
}

/** The file of one route, as Next.js, SvelteKit and Nuxt lay them out. */
const ROUTE_FILE =
  /(?:^|\/)(?:(?:app|routes)(\/.+)\/(?:route|\+server)|(?:pages|server)(\/api\/.+?)(?:\/index)?(?:\.(?:get|post|put|patch|delete))?)\.[cm]?[jt]s$/;

/** The head of one route's handler, as in Express, Hono, Flask and FastAPI. */
const ROUTE_HEAD = /\.(?:get|post|put|patch|delete|all|route|ws|websocket)\(\s*['"`](\/[^'"`]+)['"`]/;

/** One choice for each changed line. */
export function choicesFor<Test extends Touched>({ file, text, lines }: Change, tests: Test[]): Choice<Test>[] {
  const own = tests.filter(({ spec }) => spec === file);
  if (own.length > 0) return [{ tests: own, why: 'spec' }];
  // A build that is out of date has other lines.
  const isCurrent = tests.every(({ profile }) => (profile.files[file]?.text ?? text).trim() === text.trim());
  const ran = tests.flatMap((test) => test.profile.lines.flatMap((one) => (one.file === file ? { ...one, test } : [])));
  const functions = [...groupBy(isCurrent ? ran : [], ({ head }) => head)].sort(([a], [b]) => b - a);
  const source = text.split('\n');
  return (lines.length > 0 ? lines : [0]).map((line): Choice<Test> => {
    // A fault may lead into a branch that no calm run takes, so all of its function counts.
    const [, inner] = functions.find(([head, all]) => head <= line && all.some((one) => one.line >= line)) ?? [];
    if (inner)
      return { tests: [...inner, ...ran.filter((one) => one.line === line)].map(({ test }) => test), why: 'ran' };
    const route = ROUTE_FILE.exec(file)?.slice(1).join('') ?? routeAround(source, line);
    const callers = route ? tests.filter(({ paths }) => paths.some((path) => isAt(route, path))) : [];
    return callers.length > 0 ? { tests: callers, why: 'route' } : { tests, why: 'unknown' };
  });
}

/** Goes outwards by the indentation. A decorator is on the line above what it decorates. */
function routeAround(source: string[], line: number): string | undefined {
  const depthOf = (text = ''): number => (text.trim() ? text.search(/\S/) : Infinity);
  for (let index = line - 2, depth = depthOf(source[line - 1]); index >= 0; index--) {
    if (depthOf(source[index]) >= depth) continue;
    depth = depthOf(source[index]);
    const head = source[index - 1]?.trim().startsWith('@') ? source[index - 1]! : source[index]!;
    const route = ROUTE_HEAD.exec(head)?.[1];
    if (route) return route;
  }
  return undefined;
}

/** A route may be mounted anywhere, so only the end of the path counts. */
function isAt(route: string, path: string): boolean {
  const parts = route.split('/').filter((part) => part && !part.startsWith('('));
  const pattern = parts.map((part) => (/[[:<{*]/.test(part) ? '.*' : `/${part.replace(/\W/g, '.')}`)).join('');
  return new RegExp(`${pattern}/?$`).test(path);
}
