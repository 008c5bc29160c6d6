import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';

export const HELD = 'done on GET /api/stream';
export const [GREY, RED, GREEN, BLUE] = [
  [128, 128, 128],
  [160, 0, 0],
  [0, 160, 0],
  [0, 0, 160],
];

/** A terminal frame is held, a poll overtakes it, the screen blinks, and a check fails seconds later. */
export function raceEvents(fails = true) {
  return [
    { lane: 'tab', kind: 'navigation', atMs: 100, label: '/' },
    { lane: 'backend', kind: 'request', atMs: 110, endMs: 115, label: 'GET /app.js' },
    { lane: 'backend', kind: 'request', atMs: 200, endMs: 205, label: 'POST /api/chat', detail: '200' },
    { lane: 'backend', kind: 'request', atMs: 210, endMs: 343, label: 'GET /api/stream', detail: '200' },
    { lane: 'service:model', kind: 'frames', atMs: 220, endMs: 240, label: 'delta on POST /v1/chat', count: 12 },
    { lane: 'backend', kind: 'frames', atMs: 222, endMs: 242, label: 'token on GET /api/stream', count: 12 },
    { lane: 'gateway', kind: 'hold', atMs: 300, endMs: 340, label: HELD, endedBy: 'release' },
    { lane: 'backend', kind: 'request', atMs: 301, endMs: 303, label: 'GET /api/sessions', overtook: HELD },
    ...(fails ? [{ lane: 'tab', kind: 'bad-frame', atMs: 310, endMs: 356, label: '.row' }] : []),
    { lane: 'tab', kind: 'shot', atMs: 320, label: 'held' },
    { lane: 'tab', kind: 'freeze', atMs: 400, endMs: 900, label: 'connections cut' },
    { lane: 'backend', kind: 'down', atMs: 450, endMs: 800, label: 'SIGKILL' },
    { lane: 'tab', kind: 'check', atMs: fails ? 5900 : 950, label: 'rows stay', failed: fails },
  ];
}

/** Fills a folder with the files that results name. */
export function evidenceIn(dir: string) {
  mkdirSync(dir, { recursive: true });
  let files = 0;
  const save = (extension, content) => {
    const path = `file-${++files}.${extension}`;
    writeFileSync(join(dir, path), content);
    return path;
  };

  /** A picture of one colour. */
  const image = ([red, green, blue], { width, height } = { width: 1440, height: 900 }) => {
    const png = new PNG({ width, height });
    png.data.fill(Buffer.from([red, green, blue, 255]));
    return save('png', PNG.sync.write(png, { filterType: 1 }));
  };

  const timeline = (events) => save('json', JSON.stringify({ schema: 1, durationMs: 6000, events }));

  /** Screens of one colour each, by their times. A browser goes by an image's bytes, so a PNG does for a JPEG. */
  const recording = (screens: Record<number, number[]>, size = { width: 144, height: 90 }) => {
    const all = Object.entries(screens).map(([atMs, colour]) => ({
      atMs: Number(atMs),
      tab: 0,
      jpeg: readFileSync(join(dir, image(colour, size)), 'base64'),
    }));
    return save('json', JSON.stringify({ schema: 1, screens: all }));
  };

  const passed = (more = {}) => ({
    outcome: 'passed',
    checks: [{ name: 'rows stay', passed: true }],
    shots: [],
    timeline: timeline(raceEvents(false)),
    ...more,
  });

  const failed = (more = {}) => ({
    outcome: 'check-failed',
    checks: [{ name: 'rows stay', passed: false, message: 'Expected: 3\nReceived: 0' }],
    shots: [],
    timeline: timeline(raceEvents()),
    ...more,
  });

  const scenario = (title, { before = [failed()], after = [passed()], ...more }: any = {}) => ({
    title,
    titlePath: [title],
    file: 'specs/chat.spec.ts',
    project: 'desktop',
    viewport: { width: 1440, height: 900 },
    verdict: 'proven',
    before: { revision: { label: 'main', commit: '0123456789abcdef0123456789abcdef01234567' }, runs: before },
    after: { revision: { label: 'working tree' }, runs: after },
    diffs: [],
    ...more,
  });

  /** A proven scenario with a bad frame, and a shot that is red before and green after. */
  const illustrated = (title, viewport = { width: 1440, height: 900 }) => {
    const badFrame = { atMs: 310, durationMs: 46, count: 0, text: '', path: image([200, 0, 0], viewport) };
    const checks = [{ name: 'rows stay', passed: false, message: 'Expected: 3\nReceived: 0', badFrame }];
    const shots = (colour) => [{ name: 'held', path: image(colour, viewport) }];
    return scenario(title, {
      project: viewport.width < 500 ? 'phone' : 'desktop',
      viewport,
      before: [1, 2, 3].map(() => failed({ checks, shots: shots([200, 0, 0]) })),
      after: [1, 2, 3].map(() => passed({ shots: shots([0, 200, 0]) })),
      diffs: [{ name: 'held', path: image([0, 0, 200], viewport), pixels: 5120, ratio: 0.004 }],
    });
  };

  /** A proven scenario whose before side is red for 300 ms. After gets to each step a second later, and is green then. */
  const recorded = (title, viewport = { width: 1440, height: 900 }) => {
    const hold = (atMs) => ({
      lane: 'gateway',
      kind: 'hold',
      atMs,
      endMs: atMs + 210,
      label: HELD,
      endedBy: 'release',
    });
    const poll = {
      lane: 'backend',
      kind: 'request',
      label: 'GET /api/sessions',
      overtook: HELD,
      content: '{"idle":true}',
    };
    const events = (atMs) => timeline([hold(atMs), { ...poll, atMs: atMs + 2, endMs: atMs + 5 }]);
    const badFrame = {
      atMs: 310,
      durationMs: 300,
      count: 1,
      text: 'one',
      box: { x: 60, y: 90, width: 240, height: 180 },
    };
    const checks = [{ name: 'rows stay', passed: false, badFrame, expected: 'one two three', received: 'one three' }];
    return scenario(title, {
      project: viewport.width < 500 ? 'phone' : 'desktop',
      viewport,
      notes: ['Each side ran once.'],
      before: [failed({ checks, timeline: events(300), recording: recording({ 100: GREY, 320: RED, 620: BLUE }) })],
      after: [passed({ timeline: events(1300), recording: recording({ 100: GREY, 1320: GREEN, 1620: BLUE }) })],
    });
  };

  return { dir, image, timeline, recording, passed, failed, scenario, illustrated, recorded };
}

export const HOSTILE =
  `"'></pre></title><img data-planted="1" src=x><script>throw 1</script> &amp; | *a* _b_ ~c~ $d$ [e](f) ![g](h) \\` +
  ` \`\`\` <!-- @someone #1 https://example.test www.example.test ${'w'.repeat(200)}\n\n# heading\n\u202e\u001b[31m`;

/** Results with hostile text in every place that takes text. */
export function hostileResults(made: ReturnType<typeof evidenceIn>) {
  const text = HOSTILE;
  const event = { label: text, detail: text, overtook: text, content: text, endedBy: text, atMs: 1, endMs: 2 };
  const kinds = ['request', 'frames', 'hold', 'down', 'check', 'page-error'];
  const run = made.failed({
    reason: `run ${text}`,
    checks: [
      {
        name: text,
        passed: false,
        message: text,
        expected: `a ${text}`,
        received: `${text} b`,
        badFrame: { atMs: 1, durationMs: 1, count: 1, text },
      },
    ],
    shots: [
      { name: text, path: made.image([9, 9, 9]) },
      { name: 'path', path: `//x) ${text}` },
    ],
    timeline: made.timeline(
      [...kinds, ...kinds].map((kind, index) => ({ ...event, kind, lane: `service:${text}${index}` })),
    ),
  });
  const side = { revision: { label: text, commit: text }, runs: [run] };
  const scenario = { ...made.scenario(text), file: text, project: text, reason: text, warnings: [text], notes: [text] };
  const both = { ...scenario, before: side, after: side };
  return { schema: 1 as const, command: text, errors: [text], scenarios: [both, { ...both, title: `${text}2` }] };
}
