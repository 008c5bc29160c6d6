import type { Activity } from '../shared/protocol.js';

const FINDINGS: Record<string, string> = {
  'launch-notes.md': 'Launch moved from 30 April to 14 May',
  'launch blockers': '2 open issues, both in billing',
  'calendar.ics': 'Go or no-go meeting on 9 May',
  'budget.csv': '48 rows, up to date as of Monday',
};

/** The keys of the calls that booked a table. A call that is repeated under its key books nothing more. */
const bookings = new Set<string>();

export function runTool(name: string, input: string, key: string): Activity {
  if (name === 'book') return book(input, key);
  return { title: `${name === 'read' ? 'Read' : 'Searched for'} ${input}`, detail: FINDINGS[input] ?? 'Nothing found' };
}

function book(place: string, key: string): Activity {
  const count = bookings.add(key).size;
  if (count === 1) return { title: `Booked ${place}`, detail: 'Friday 19:00, two guests' };
  return { title: `Booked ${place} again`, detail: `You now hold ${count} tables for Friday`, warning: true };
}
