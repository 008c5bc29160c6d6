import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { masked } from '../../fixtures/oracles/text.js';
import { judgeBy, runOf, write, type Moment, type Screen } from './runs.js';

/** A test that adds "Buy milk", on a page with `noise` beside the list. Run 3 is the one with a fault. */
function shopping(run: number, noise: (tick: number) => Screen, list = ['Buy milk']) {
  const fault: Moment[] = run === 3 ? ['fault delay'] : [];
  const end = [...list, ...noise(run === 3 ? 9 : 2)];
  const after: Moment[] = run === 3 ? [] : ['end', [...list, ...noise(3)]];
  const moments: Moment[] = [noise(0), 'input', ...fault, [...list, ...noise(1)], end, ...after];
  return runOf(moments, { typed: ['Buy milk'], reloaded: [...list, ...noise(run === 3 ? 10 : 4)] });
}

const FRUIT = ['Apples', 'Pears', 'Plums', 'Figs', 'Limes'];
const NOISE: Record<string, (run: number, tick: number) => Screen> = {
  'a clock that only moves later': (run) => [`p: It is 10:4${run === 3 ? 2 : 1} AM`],
  'a relative time': (run) => [`p: Saved ${run === 3 ? '3 seconds ago' : 'just now'}`],
  'an id': (run) => [`p: Order ${['a3f9c1', '77b0e2', '5c5c5d', '019283'][run]}`],
  'a counter that ticks': (_, tick) => [`p: ${tick} visitors`],
  'a count of reconnections': (run) => [`p: Reconnections ${run === 3 ? 1 : 0}`],
  'a spinner that never stops': () => ['busy div: '],
  'a random order': (run) => [...FRUIT.slice(run), ...FRUIT.slice(0, run)].map((name) => `aside: ${name}`),
  'a tip that the baselines happened to share': (run) => [`p: ${run === 3 ? 'Drink water' : 'Take a walk'}`],
  'a live feed': (_, tick) => [0, 1].map((row) => `aside: ${FRUIT[(tick + row) % 5]} sold`),
  'a blinking text': (_, tick) => (tick % 2 === 0 ? ['p: On air'] : []),
  'a toast': (run, tick) => (tick > 0 && run < 3 ? ['status div: Added'] : []),
  'data that piles up': (run) => FRUIT.slice(0, run + 1),
  'data that runs out': (run) => FRUIT.slice(run),
};

test.for(Object.keys(NOISE))('%s never counts, and does not hide a loss beside it', (name) => {
  const [first, second, third, faulted] = [0, 1, 2, 3].map((run) => shopping(run, (tick) => NOISE[name]!(run, tick)));
  const { symptoms } = judgeBy(first!, second!, third!);
  expect(symptoms(faulted!)).toEqual([]);
  expect(symptoms(shopping(3, (tick) => NOISE[name]!(3, tick), []))).toEqual(['ending missing']);
});

test('data that is kept between runs is noticed, and this run is known by the id that it typed', () => {
  const titles = ['Task 1700001', 'Task 1700002', 'Task 1700003', 'Task 1700004'];
  const adding = (run: number, ...more: string[]) =>
    runOf([titles.slice(0, run), 'input', 'fault delay', [...titles.slice(0, run + 1), ...more]], {
      typed: [titles[run]!],
    });
  const { calibration, symptoms } = judgeBy(adding(0), adding(1), adding(2));
  expect(calibration.drift).toBe('The app keeps its data between runs: one list had 1, then 2, then 3 entries.');
  expect(symptoms(adding(3))).toEqual([]);
  expect(symptoms(adding(3, titles[3]!))).toEqual(['ending doubled']);
});

test('a write that the page sends by itself is no repeat', () => {
  const polling = (...times: number[]) =>
    runOf([['List'], 'input', 'fault hide'], { writes: times.map((at) => write(at)) });
  expect(judgeBy(polling(500)).symptoms(polling(500, 3500))).toEqual([]);
  expect(judgeBy(polling(2500)).symptoms(polling(2500, 3500))).toEqual(['writes repeated']);
});

describe('a flicker of what was typed', () => {
  const NOTE = 'Call the plumber';
  const added = (times: number, ...fault: Moment[]) => {
    const flickers = Array.from({ length: times }, () => [[], ['Buy milk', NOTE]]).flat();
    return runOf([['Buy milk'], 'input', ['Buy milk', NOTE], ...fault, ...flickers], { typed: [NOTE] });
  };

  test.for<[string, number[], string[]]>([
    ['counts, though one baseline met it by chance', [0, 1, 0], ['flicker vanished']],
    ['counts, though two did', [1, 1, 0], ['flicker vanished']],
    ['is usual if every baseline has it', [1, 1, 1], []],
    ['is usual if it goes on and on in one', [3, 0, 0], []],
  ])('%s', ([, baselines, expected]) => {
    const { symptoms } = judgeBy(...baselines.map((times) => added(times)));
    expect(symptoms(added(1, 'fault delay'))).toEqual(expected);
  });
});

test('a page with nothing steady is too noisy, and says so', () => {
  const { calibration } = judgeBy(...FRUIT.map((name) => runOf([[name]], { reloaded: ['Other'] })));
  expect(Object.keys(calibration.tooNoisy)).toEqual(['ending', 'reload']);
});

test.for([
  ['Sent 2026-03-01T10:00:02.113Z', 'Sent ‹time›'],
  ['1/3/2026, 9:05:00 pm', '‹time›'],
  ['took 1.2s at 40 tok/s', 'took ‹time› at ‹time›'],
  ['about 2 minutes ago', '‹time›'],
  ['3 items for 2 guests', '3 items for 2 guests'],
  ['0b9c2f1e-aaaa-4bbb-8ccc-0123456789ab', '‹id›'],
])('%s is compared as %s', ([text, key]) => expect(masked(text!)).toBe(key));

test('no oracle objects to a baseline that it has learnt from', () => {
  const line = fc.constantFrom(
    ...FRUIT,
    'p: 1 left',
    'p: 2 left',
    'busy div: ',
    'status p: Saving…',
    'alert p: Failed',
    'field input: Figs',
  );
  const moment = fc.oneof(fc.array(line, { maxLength: 5 }), fc.constant('input' as const));
  const runs = fc.array(fc.array(moment, { minLength: 1, maxLength: 6 }), { minLength: 3, maxLength: 3 });
  const holds = fc.property(runs, (all) => {
    const baselines = all.map((moments) => runOf(moments, { typed: ['Figs'] }));
    expect(Object.values(judgeBy(...baselines).calibration.tooNoisy).join()).not.toContain('With no fault too');
  });
  fc.assert(holds, { seed: 1, numRuns: 200 });
});
