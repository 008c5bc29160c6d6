import type { Point } from '../calm/points.js';
import type { Exit } from '../trace/step.js';
import { withoutIds } from '../trace/text.js';
import { eventsOf, type Fact, type Link } from '../trace/trace.js';
import { isData, stepAt, type Fault, type Stage, type Turn } from './fault.js';

/** How many of the suite's controls are tried in the middle of one stream. */
const CONTROLS = 3;

export const leave: Fault = {
  summary: "hold an answer, and go Back, follow a link, or use another of the suite's controls",
  kinds: ['response', 'frame'],
  traits: () => ({ user: 'more' }),
  pausesTest: true,
  needsDevTools: true,

  plan(turn) {
    const { action, points, trace } = turn;
    if (!action || action.by === 'request') return [];
    const answers = points.filter(
      (one) => one.kind === 'response' && isData(one) && !one.request.stream && !one.polled,
    );
    const flowing = points.filter((one) => one.stage === 'midway' && isData(one) && one.at.from !== 'client');
    const hasHistory = (held: Point): boolean => {
      const pages = eventsOf(trace, 'change').flatMap((one) => (one.atMs < heldMsOf(held) ? one.came : []));
      return new Set(pages.filter((fact) => fact.kind === 'url').map(({ text }) => text)).size > 1;
    };
    const link = linkOf(turn);
    const exits = (held: Point, most: number): Exit[] => [
      ...(link ? [{ link }] : []),
      ...(hasHistory(held) && action.by !== 'navigation' ? [{ back: true as const }] : []),
      ...controlsOf(turn, held, link !== undefined).slice(0, most),
    ];
    const tries = (held: Point | undefined, most: number): ReturnType<Fault['plan']> =>
      held ? exits(held, most).map((by) => ({ steps: [{ ...stepAt(held), by }], through: Infinity })) : [];
    const first = answers.find(({ write }) => write) ?? answers[0];
    const last = action.by === 'navigation' ? answers.at(-1) : first;
    return [...tries(last, action.by === 'navigation' ? 0 : 1), ...tries(flowing[0], CONTROLS)];
  },

  inWords: (delivery, { prepares }, told = 'left') =>
    prepares ? `the user ${told}` : `the user ${told} before ${delivery} had arrived`,

  async play(stage) {
    const { habit, prepares } = stage.step;
    if (prepares) return this.calmly!(stage);
    await stage.quiet('brief');
    if (habit === 'twice') await stage.actAgain();
    const take = await stage.wayOut();
    await take();
    await stage.quiet();
    await stage.release();
    if (habit === 'redoes') await redo(stage);
  },

  async calmly(stage) {
    await stage.quiet('brief');
    const take = await stage.wayOut();
    await stage.release();
    await stage.quiet();
    await take();
    if (stage.step.habit === 'redoes') await redo(stage);
  },
};

async function redo(stage: Stage): Promise<void> {
  await stage.quiet();
  await stage.actAgain();
}

/** A link like the one that was just followed, else one to a page that the suite visits, else the first. */
function linkOf({ action, later, trace, suite }: Turn): string | undefined {
  const views = eventsOf(trace, 'view');
  const [before, after] = [
    views.find(({ moment }) => moment === action!.action),
    views.find((one) => one.atMs > action!.atMs),
  ];
  const next = later[0]?.page ?? after?.facts.find(({ kind }) => kind === 'url')?.text;
  const staying = new Set(after?.links?.map(({ path }) => path));
  const links = (action!.by === 'navigation' ? after : before)?.links ?? [];
  const followed = links.find(({ path }) => path === next && path !== action!.page);
  const visited = new Set(suite.map(({ page }) => withoutIds(page)));
  const score = ({ path, place }: Link): number =>
    (path === next || path === action!.page ? 0 : 8) +
    (place === followed?.place ? 4 : 0) +
    (staying.has(path) ? 2 : 0) +
    (visited.has(withoutIds(path)) ? 1 : 0);
  const [best] = links.toSorted((a, b) => score(b) - score(a));
  return best && (best.path !== action!.page || followed) && best !== followed ? best.path : undefined;
}

function heldMsOf({ kind, atMs, request }: Point): number {
  return kind === 'frame' ? atMs : (request.endMs ?? Infinity);
}

/**
 * Controls that other steps of the suite click, and that the page offers in this turn. The next one is `overtake`'s, and
 * one link stands for all.
 */
function controlsOf({ action, later, trace, suite }: Turn, held: Point, hasLink: boolean): Exit[] {
  const changes = eventsOf(trace, 'change');
  // What comes after a write comes of it. A read may be only one of several.
  const byMs = held.write ? heldMsOf(held) : Infinity;
  const facts = [
    ...eventsOf(trace, 'view').flatMap((view) => (view.moment === action!.action ? view.facts : [])),
    ...changes.flatMap((change) => (change.action === action!.action && change.atMs < byMs ? change.came : [])),
  ];
  const shown = new Set(facts.map(({ text }) => text.toLowerCase()));
  const isDisabled = (name: string): boolean => {
    const isIt = ({ kind, text, of }: Fact): boolean =>
      kind === 'state' && text === 'disabled' && of?.toLowerCase() === name;
    const last = changes.findLast(({ atMs, came, gone }) => atMs < heldMsOf(held) && [...came, ...gone].some(isIt));
    return last !== undefined && last.came.some(isIt);
  };
  const done = new Set([action!.selector, later[0]?.selector]);
  return suite.flatMap(({ by, selector, name = '' }) => {
    const isOffered = by === 'click' && shown.has(name.toLowerCase()) && !isDisabled(name.toLowerCase());
    if (!isOffered || !selector || done.has(selector) || (hasLink && selector.includes('role=link'))) return [];
    done.add(selector);
    return { control: selector, name };
  });
}
