// Finds what a page took back and then restored, in time that is linear in its changes.
import { continues } from './text.js';
import { eventsOf, groupBy, type Fact, type Trace, type TraceEvent } from './trace.js';

/** A fact that was gone for a while, or that was there once too often. */
export interface Blip {
  symptom: 'vanished' | 'doubled';
  fact: Fact;
  from: TraceEvent<'change'>;
  to: TraceEvent<'change'>;
  /** How many of it the page had meanwhile. */
  count: number;
  /** It had grown piece by piece, as a reply does. */
  grown?: boolean;
}

type Open = Omit<Blip, 'to'>;

/** Only so many texts are tried as the start of another. A whole list that is replaced has not grown. */
const FEW = 20;

/** Classes, the focus and `disabled` rightly come and go while a page works. */
function isContent({ kind, text }: Fact): boolean {
  return kind === 'text' || kind === 'field' || (kind === 'state' && text !== 'disabled' && text !== 'busy');
}

/** A row that moves to another container has not gone. */
export function identityOf({ kind, of = '', text }: Fact): string {
  return `${kind}\n${kind === 'field' ? '' : of}\n${text}`;
}

export function blipsIn(trace: Trace): Blip[] {
  return [...groupBy(eventsOf(trace, 'change'), ({ tab }) => tab).values()].flatMap(blipsOfTab);
}

function blipsOfTab(changes: TraceEvent<'change'>[]): Blip[] {
  const blips: Blip[] = [];
  const counts = new Map<string, number>();
  const grown = new Set<string>();
  const open = new Map<string, Open>();
  let lately: string[] = [];

  for (const change of changes) {
    const [came, gone] = [change.came, change.gone].map((facts) => groupBy(facts.filter(isContent), identityOf));
    const fresh = came!.size > FEW ? [] : [...came!.values()].map(([fact]) => fact!);
    const sequelOf = ({ kind, place, text }: Fact): Fact | undefined =>
      fresh.find((fact) => fact.kind === kind && fact.place === place && continues(fact.text, text));
    const close = (key: string): void => {
      blips.push({ ...open.get(key)!, to: change });
      open.delete(key);
    };

    for (const key of lately) if (open.get(key)?.symptom === 'vanished' && sequelOf(open.get(key)!.fact)) close(key);
    for (const key of new Set([...came!.keys(), ...gone!.keys()])) {
      const gain = (came!.get(key)?.length ?? 0) - (gone!.get(key)?.length ?? 0);
      const had = counts.get(key) ?? 0;
      counts.set(key, had + gain);
      if (gain === 0) continue;
      const fact = (gain > 0 ? came : gone)!.get(key)!.at(-1)!;
      const sequel = gain < 0 ? sequelOf(fact) : undefined;
      const symptom = gain > 0 ? 'doubled' : 'vanished';
      if (sequel) {
        grown.add(identityOf(sequel));
        open.delete(key);
      } else if (open.has(key)) {
        if (open.get(key)!.symptom !== symptom) close(key);
      } else if (gain < 0 || had > 0) {
        open.set(key, { symptom, fact, from: change, count: had + gain, grown: grown.has(key) });
        if (gain < 0 && gone!.size <= FEW) lately.push(key);
      }
    }
    lately = lately.filter((key) => open.has(key)).slice(-FEW);
  }
  return blips;
}
