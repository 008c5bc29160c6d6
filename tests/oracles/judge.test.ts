import { describe, expect, test } from 'vitest';
import { calibrate, judge, wantsReload } from '../../fixtures/oracles/index.js';
import { A, ANSWERED, chat, failed, judgeBy, PART, Q, READY, runOf, WORKING, write, type Moment } from './runs.js';

const usual = judgeBy(chat([ANSWERED], { writes: [write(2005)] }));
const H = 'h1: Chat';
const WRONG_TEXT = `Error: expect(locator).toContainText(expected) failed\n\nLocator: getByRole('log')\nExpected substring: "the sea"\nReceived string:    "${PART}"`;

describe('after a mild fault', () => {
  test.for<[string, Moment[], string | undefined]>([
    ['nothing but a wait', [ANSWERED], undefined],
    ['a text vanishes and comes back', [[H, WORKING, Q], ANSWERED], 'flicker vanished'],
    ['a text falls back', [[H, WORKING, Q, A], [H, WORKING, Q, PART], ANSWERED], 'flicker reverted'],
    ['a text doubles for a moment', [[H, WORKING, Q, PART, `p: ${Q}`], ANSWERED], 'flicker doubled'],
    ['a skeleton stands in', [[H, WORKING, Q, 'busy div: '], ANSWERED], undefined],
    [
      'a spinner takes the place of a reply',
      [[H, WORKING, Q, A], [H, WORKING, Q, 'busy div: '], ANSWERED],
      'flicker vanished',
    ],
    ['the page says that it is loading', [[H, 'status header: Loading…', Q], ANSWERED], undefined],
    ['the user goes away and comes back', ['route', [H], 'route', ANSWERED], undefined],
    ['a list is scrolled', ['scroll', [H, WORKING, PART], ANSWERED], undefined],
    ['the answer is cut short', [[H, READY, Q, PART]], 'ending missing'],
    ['the answer is garbled', [[H, READY, Q, A.replace('oo', '\uFFFD')]], 'ending missing'],
    ['the question is there twice', [[...ANSWERED, Q]], 'ending doubled'],
    ['a row too many is left', [[...ANSWERED, 'Words of another answer']], 'ending extra'],
    ['it is still busy', [[H, WORKING, Q, A]], 'ending busy'],
    ['a spinner is left', [[...ANSWERED, 'busy div: ']], 'ending busy'],
    ['it shows an error', [[...ANSWERED, 'alert p: Failed to save']], 'ending error'],
    ['it shows a toast', [[...ANSWERED, 'status div: Back up to speed']], undefined],
  ])('%s', ([, moments, symptom]) => {
    expect(usual.symptoms(chat(['fault delay', ...moments]))[0]).toBe(symptom);
  });

  test('a failure has a sentence, a moment and a box', () => {
    expect(usual.failures(chat(['fault delay', [H, WORKING, Q], ANSWERED]))).toMatchObject([
      {
        sentence: `“${PART}” vanished from the page, and then came back.`,
        atMs: 5010,
        durationMs: 1000,
        box: { y: 80 },
      },
    ]);
  });

  test('what happened before the fault is not its doing', () => {
    expect(usual.symptoms(chat([[H, WORKING, Q], ANSWERED, 'fault delay']))).toEqual([]);
  });

  test('a reload that differs counts in both directions', () => {
    const reloading = (reloaded: string[]) => usual.symptoms(chat(['fault delay', ANSWERED], { reloaded }));
    expect(reloading([H, READY, Q])).toEqual(['reload unsaved']);
    expect(reloading([...ANSWERED, A])).toEqual(['reload unshown']);
    expect(reloading([H, READY, A, Q])).toEqual([]);
  });

  test('a field that a reload empties does not count against the same text in a list', () => {
    const adding = (...faults: Moment[]) =>
      runOf([[H], 'input', ...faults, ['field input: milk', 'milk']], { reloaded: ['milk'] });
    const { calibration, symptoms } = judgeBy(adding());
    expect([calibration.tooNoisy, symptoms(adding('fault delay'))]).toEqual([{}, []]);
  });

  test('what was typed counts in its order', () => {
    const list = (end: string[], ...faults: Moment[]) =>
      runOf([[H], 'input', ...faults, end], { typed: ['milk', 'eggs'], reloaded: ['milk', 'eggs'] });
    expect(judgeBy(list(['milk', 'eggs'])).symptoms(list(['eggs', 'milk'], 'fault delay'))).toEqual([
      'reload reordered',
    ]);
  });

  test('a number that falls back counts', () => {
    const likes = (...counts: number[]) =>
      runOf([['3 likes'], 'input', ['4 likes'], 'fault delay', ...counts.map((count) => [`${count} likes`])]);
    expect(judgeBy(likes()).symptoms(likes(3, 4))).toEqual(['flicker reverted']);
    expect(judgeBy(likes()).symptoms(likes(3))[0]).toBe('ending missing');
  });

  test('only a new error counts', () => {
    const throwing = (...texts: string[]) =>
      chat(['fault delay', ANSWERED], { errors: texts.map((text) => ({ text, atMs: 9000 })) });
    const { symptoms } = judgeBy(throwing('Error: no ad 17'));
    expect(symptoms(throwing('Error: no ad 93', 'ResizeObserver loop completed'))).toEqual([]);
    expect(symptoms(throwing('TypeError: turn is undefined'))).toEqual(['errors uncaught']);
  });

  test.for([
    ['after the fault', failed(WRONG_TEXT), ['assertion failed']],
    ['during the fault', failed(WRONG_TEXT, 4100), []],
    ['about a passing state', failed('Error: expect(locator).toHaveText(expected) failed\nExpected: "Replying"'), []],
    ['that is an action', { failure: { ...failed(WRONG_TEXT).failure!, assertion: false } }, []],
  ] as const)('a failure of the test %s', ([, extras, symptoms]) => {
    expect(usual.symptoms(chat(['fault delay', ANSWERED], extras))).toEqual(symptoms);
  });

  test('an action that comes early may be turned down', () => {
    const refused = [H, READY, Q, 'alert p: Wait for the answer'];
    const run = (refusal: boolean) =>
      chat(['fault overtake', refused], { writes: [write(2005, { refused: refusal })] });
    expect(usual.symptoms(run(true))).toEqual([]);
    expect(usual.symptoms(run(false))[0]).toBe('ending missing');
    expect(usual.symptoms(chat(['fault overtake', [H, READY, `field input: ${Q}`]]))).toEqual([]);
  });
});

describe('after a harsh fault', () => {
  const CUT = [H, READY, Q, PART];
  test.for<[string, Moment[], string | undefined]>([
    ['content is lost in silence', [CUT], 'ending missing'],
    ['content is doubled in silence', [[...ANSWERED, A]], 'ending doubled'],
    ['it stays busy', [[H, WORKING, Q, A]], 'ending busy'],
    ['content goes for a while', [[H, WORKING, Q], ANSWERED], 'flicker vanished'],
    ['it loads the whole list again', [[H, WORKING], ANSWERED], undefined],
    ['it clears the answer, and streams it again', [[H, WORKING, Q], [H, WORKING, Q, 'Because'], ANSWERED], undefined],
    ['it starts the answer again', [[H, WORKING, Q, 'Because the'], ANSWERED], undefined],
    ['it shows an error', [[...CUT, 'alert p: Something went wrong']], undefined],
    ['it offers a retry', [[...CUT, 'control button: Retry']], undefined],
    ['it says so in German', [[...CUT, 'p: Verbindung unterbrochen']], undefined],
    ['it marks an error with no words', [[...CUT, 'alert svg: !']], undefined],
    ['a toast came and went', [[...CUT, 'status div: Could not finish'], CUT], undefined],
    ['it is still reconnecting', [[H, 'status header: Reconnecting…', Q, PART]], undefined],
    ['it reconnected, and lost content', [[H, 'status header: Reconnecting…', Q, PART], CUT], 'ending missing'],
    ['the user acted while it was offline', [[...CUT, 'status div: Offline'], 'input', CUT], undefined],
  ])('%s', ([, moments, symptom]) => {
    expect(usual.symptoms(chat(['fault cut', ...moments]))[0]).toBe(symptom);
  });

  test('a dialog is a notice, and an uncaught error is allowed', () => {
    expect(usual.symptoms(chat(['fault cut', CUT], { dialogs: [{ text: 'Oops', atMs: 5000 }] }))).toEqual([]);
    expect(
      usual.symptoms(chat(['fault cut', ANSWERED], { errors: [{ text: 'Failed to fetch', atMs: 5000 }] })),
    ).toEqual([]);
  });

  test('an error does not excuse dropping what a resumed stream brought', () => {
    const run = (resumed: string) =>
      chat(['fault cut', [...CUT, 'alert p: Failed']], {
        ...failed(WRONG_TEXT),
        resumed: [{ text: resumed, atMs: 5000 }],
      });
    expect(usual.symptoms(run('{"delta":" on"}\n{"delta":" the"}\n{"delta":" sea."}'))).toEqual(['ending dropped']);
    expect(usual.symptoms(run('{"type":"finish"}'))).toEqual([]);
  });

  test('a text that stands still while the rest keeps coming counts, unless that comes at once', () => {
    const rest = 'on the sea more than on the land under it';
    const whole = [H, READY, Q, `${PART} ${rest}`];
    const run = (stepMs: number) => {
      const resumed = rest.split(' ').map((text, index) => ({ text, atMs: 4600 + index * stepMs }));
      return chat(['fault cut', [H, WORKING, Q, PART], whole], { resumed, reloaded: whole });
    };
    const { symptoms, claim } = judgeBy(chat([whole], { reloaded: whole }));
    expect([run(100), run(1)].map(symptoms)).toEqual([['flicker stalled'], []]);
    expect([run(100), run(1)].map(claim(run(100)))).toEqual(['failed', 'passed']);
  });

  test('a page that goes on after the test gave up was only slow', () => {
    expect(usual.symptoms(chat(['fault cut', CUT], failed(WRONG_TEXT, 5500)))).toContain('assertion failed');
    expect(usual.symptoms(chat(['fault cut', CUT, ANSWERED], failed(WRONG_TEXT, 5500)))).toEqual([]);
  });

  test('a restart may empty a store in memory, but not hide what the server has', () => {
    const run = (reloaded: string[]) => chat(['fault restart', [H, READY, Q]], { ...failed(WRONG_TEXT), reloaded });
    expect(usual.symptoms(run([H, READY]))).toEqual([]);
    expect(usual.symptoms(run(ANSWERED))).toEqual(['reload unshown']);
  });

  test('a reload may forget what the app never stores', () => {
    const forgetful = judgeBy(chat([ANSWERED], { reloaded: [H, READY] }));
    expect(forgetful.symptoms(chat(['fault reload', [H, READY]], { reloaded: [H, READY] }))).toEqual([]);
    expect(usual.symptoms(chat(['fault reload', [H, READY]]))[0]).toBe('ending missing');
  });
});

test.for([
  ['with no error', {}, {}, ['writes repeated']],
  ['after an error', { failed: true }, {}, []],
  ['under the same key', {}, { harmless: true }, []],
  ['with other content', {}, { content: 'pie' }, []],
  ['after deleting its result', { failed: true, undone: true }, {}, ['writes repeated']],
] as const)('a write that is sent again %s', ([, first, second, symptoms]) => {
  const writes = [write(2005, first), write(5000, second)];
  expect(usual.symptoms(chat(['fault delay', ANSWERED], { writes }))).toEqual(symptoms);
});

test('an oracle that is switched off says nothing, and needs no reload', () => {
  const calibration = calibrate([chat([ANSWERED])], ['ending', 'errors']);
  expect(judge(chat(['fault delay', [H, WORKING, Q], ANSWERED]), calibration)).toEqual([]);
  expect([wantsReload(calibration), wantsReload(usual.calibration)]).toEqual([false, true]);
});

test('a status line that ends with the answer to an earlier read is stale', () => {
  const [ada, bob] = ['Ada', 'Bob'].map((name): Moment => [`status p: About ${name}`]);
  const { symptoms, claim } = judgeBy(runOf([[], 'input', ada!, 'input', bob!]));
  const overtaken = (last: Moment[], writes = []) =>
    runOf([[], 'input', 'fault overtake', 'input', bob!, ...last], { writes });

  expect([overtaken([ada!]), overtaken([]), overtaken([ada!], [write(2005)])].map(symptoms)).toEqual([
    ['ending outdated'],
    [],
    [],
  ]);
  expect([overtaken([ada!]), overtaken([]), overtaken([['status p: Ada']])].map(claim(overtaken([ada!])))).toEqual([
    'failed',
    'passed',
    'unseen',
  ]);
});

test('a scroll does not excuse a streamed text that vanishes', () => {
  const moments: Moment[] = ['fault delay', [H, WORKING, Q, A], 'scroll', [H, WORKING, Q], ANSWERED];
  expect(usual.symptoms(chat(moments))).toEqual(['flicker vanished']);
});

test('a new toast is a notice in any language, where a new line of a feed is none', () => {
  const lost = (place: string) => runOf([[H], 'input', 'fault lose', [H, `${place}: Das hat nicht geklappt`], [H]]);
  const toasts = judgeBy(runOf([[H], 'input', [H, 'Soup', 'div: Bestellt'], 'end', [H, 'Soup']]));
  const feed = judgeBy(runOf([[H], 'input', [H, 'Soup', 'div: Bestellt'], 'end', [H, 'Soup', 'div: Geliefert']]));
  expect([toasts, feed].map(({ symptoms }) => symptoms(lost('div')))).toEqual([[], ['ending missing']]);
});

test('after a harsh fault, a click that did nothing has lost nothing, and a message that left its field has', () => {
  const inbox = [H, 'Printer is offline'];
  const { symptoms } = judgeBy(runOf([inbox, 'input', ['h1: Printer']]));
  const run = (action: string, extras = {}) =>
    runOf([inbox, 'input', `fault ${action}`], { ...failed(WRONG_TEXT), ...extras });

  expect([run('lose'), run('delay'), run('lose', { typed: ['Hello'] })].map(symptoms)).toEqual([
    [],
    ['assertion failed'],
    ['assertion failed'],
  ]);
});

test('after a harsh fault, the oldest row of a page of history may go', () => {
  const { symptoms } = judgeBy(
    runOf([['one', 'two'], 'input', ['one', 'two', 'three']], { reloaded: ['two', 'three'] }),
  );
  const ending = (rows: string[]) => symptoms(runOf([['one', 'two'], 'input', 'fault cut', rows]));
  expect([ending(['two', 'three']), ending(['one', 'three'])]).toEqual([[], ['ending missing']]);
});

test('a short new line beside a random order number is a notice', () => {
  const { symptoms } = judgeBy(
    ...['KQZ', 'WRT', 'PLM'].map((id) => runOf([[H], 'input', [H, `div: Nr. ${id}`, 'Unterwegs']])),
  );
  const ending = (...more: string[]) =>
    symptoms(runOf([[H], 'input', [H, 'div: Nr. XYZ'], 'fault status', [H, 'div: Nr. XYZ', ...more]]));
  expect([ending('div: Keine Verbindung'), ending()]).toEqual([[], ['ending missing']]);
});
