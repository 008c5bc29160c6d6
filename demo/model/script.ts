import type { ModelEvent, ToolCall } from '../shared/model.js';

interface Script {
  when: RegExp;
  tools?: [name: string, input: string][];
  says: string;
  /** The time between two words. */
  paceMs?: number;
}

const SCRIPTS: Script[] = [
  {
    when: /table|dinner/i,
    tools: [['book', 'Café Mirante']],
    says:
      'You have a table for two on Friday at seven. It is by the window, with a view over the river. ' +
      'The kitchen knows about your nut allergy, and they will keep it until half past. Enjoy your evening!',
  },
  {
    when: /story/i,
    paceMs: 40,
    says:
      'Once there was a lighthouse keeper who wrote down every ship that passed. One foggy night she heard two ' +
      'horns at once, and could not tell which had come first. So she asked both captains to sail by again, ' +
      'slowly, and one at a time. The end.',
  },
  {
    when: /notes/i,
    tools: [
      ['read', 'launch-notes.md'],
      ['search', 'launch blockers'],
      ['read', 'calendar.ics'],
    ],
    says: 'The launch moves to 14 May. Two blockers are left, both in billing, and Inês expects to close them this week.',
  },
  {
    when: /budget/i,
    tools: [['read', 'budget.csv']],
    says: 'Spending is at 82% of the plan, which leaves €9,400 for the rest of the quarter.',
  },
  {
    when: /night/i,
    says:
      'It was a quiet night. All twelve backups finished, the search index was rebuilt in nine minutes, and one ' +
      'disk in Frankfurt passed 80% before old logs were cleared. Nobody was paged. Nothing needs you today.',
  },
  { when: /status|now/i, says: 'Every service is up.' },
];

const OTHERWISE: Script = {
  when: /./,
  says: 'I follow a script. Ask for a table, a story, the notes, the budget, last night or the status.',
};

export function scriptFor(text: string): { events: ModelEvent[]; paceMs: number } {
  const { tools = [], says, paceMs = 4 } = SCRIPTS.find(({ when }) => when.test(text)) ?? OTHERWISE;
  const calls = tools.map(([name, input]): ToolCall => ({ type: 'tool', name, input }));
  const words = says.split(/(?= )/).map((word): ModelEvent => ({ type: 'text', text: word }));
  return { events: [...calls, ...words, { type: 'done' }], paceMs };
}
