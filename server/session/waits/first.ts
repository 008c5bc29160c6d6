import { setTimeout as delay } from 'node:timers/promises';
import { HoldframeError } from '../../model/errors.js';
import { Rule } from '../barriers/rule.js';
import type { Traffic } from '../traffic.js';
import type { Call } from '../call.js';
import type { CallSite } from '../call-site.js';
import type { Visible } from '../api.js';
import { seconds, until } from './wait.js';

const POLL_MS = 20;

/** The first of these to be reached or visible. The other barriers become optional. */
export function first<T extends object>({ session, site }: Call, ...waits: T[]): Promise<T> {
  return session.host.step(`Wait for the first of ${waits.length}`, () => waitForFirst(session, waits, site));
}

async function waitForFirst<T extends object>(session: Traffic, waits: T[], site: CallSite): Promise<T> {
  if (waits.length === 0 || !waits.every((wait) => wait instanceof Rule || isLocator(wait))) {
    throw new HoldframeError('gateway.first() takes barriers and locators: first(barrier, page.getByText(...)).');
  }
  const rules = waits.filter((wait): wait is T & Rule => wait instanceof Rule);
  const { signal } = session.test;
  const { timeoutMs } = session.host;
  const reached = (): T | undefined =>
    rules.filter((rule) => rule.reachedOrder !== undefined).sort((a, b) => a.reachedOrder! - b.reachedOrder!)[0];
  let winner = reached();
  let failure: unknown;
  let waiting = true;

  // Polled, because Playwright's own wait could not be called off once another has won.
  const poll = async (locator: T & Visible): Promise<void> => {
    try {
      while ((await locator.filter({ visible: true }).count()) === 0) {
        await delay(POLL_MS);
        if (!waiting || signal.aborted) return;
      }
      winner ??= locator;
    } catch (error) {
      failure ??= error;
    }
    session.changed();
  };
  if (!winner) for (const wait of waits) if (isLocator(wait)) void poll(wait);
  await until(session, () => (winner ??= reached()) !== undefined || failure !== undefined, timeoutMs);
  waiting = false;
  if (!winner && failure) throw failure;
  if (!winner) {
    const names = waits.map((wait) => (wait instanceof Rule ? wait.description : (wait as Visible).toString()));
    const headline = `None was reached or visible after ${seconds(timeoutMs)}: ${names.join(', ')}`;
    throw site.error([headline, ...new Set(rules.flatMap((rule) => rule.explain()))]);
  }
  for (const rule of rules) if (rule !== winner) rule.optional = true;
  return winner;
}

function isLocator<T>(wait: T): wait is T & Visible {
  return typeof (wait as { isVisible?: unknown } | undefined)?.isVisible === 'function';
}
