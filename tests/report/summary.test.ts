import { marked } from 'marked';
import { expect, test } from 'vitest';
import { writeReport } from '../../runner/report/index.js';
import { stepSummary, summary } from '../../runner/report/summary.js';
import { createProject } from '../support/project.js';
import { evidenceIn, hostileResults } from '../support/results.js';

function folder() {
  const project = createProject({});
  const made = evidenceIn(project.dir);
  const summaryOf = async (results, assetsUrl?: string) => {
    await writeReport(project.dir, results, assetsUrl);
    return project.read('summary.md');
  };
  return { project, made, summaryOf };
}

function tokensOf(markdown) {
  const tokens: any[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

test('the summary has the command, and a table of viewport, before and after with images', async () => {
  const { project, made, summaryOf } = folder();
  const scenarios = [made.illustrated('rows stay'), made.illustrated('rows stay', { width: 390, height: 844 })];

  const tokens = tokensOf(await summaryOf({ schema: 1, command: 'npx holdframe prove --before main', scenarios }));

  expect(tokens.find(({ type }) => type === 'code').text).toBe('npx holdframe prove --before main');
  const { header, rows } = tokens.find(({ type }) => type === 'table');
  expect(header.map(({ text }) => text)).toEqual(['Viewport', 'Before: main (0123456)', 'After: working tree']);
  const cells = rows.map((row) => row.map((cell) => cell.tokens[0].href ?? cell.text));
  for (const { project: name, viewport, before, after } of scenarios) {
    const where = `${name} ${viewport.width}×${viewport.height}`;
    expect(cells).toContainEqual([`${where}<br>held`, before.runs[0].shots[0].path, after.runs[0].shots[0].path]);
    expect(cells).toContainEqual([
      `${where}<br>✅ **proven**`,
      'failed a check in 3 of 3 runs<br>✗ rows stay',
      'passed in 3 of 3 runs',
    ]);
  }
  expect(tokens.filter(({ type, href }) => type === 'image' && project.has(href))).toHaveLength(6);
});

test('a spec skipped on both sides is one row, and one that ran on a side keeps its section', () => {
  const { made } = folder();
  const skipped = { verdict: 'skipped', reason: 'no before revision', before: [] };
  const scenarios = [made.scenario('journey', { ...skipped, after: [] }), made.scenario('half', skipped)];

  const markdown = stepSummary({ schema: 1, scenarios });

  expect(markdown.match(/^### .*/gm)).toEqual(['### half', '### Skipped on both sides']);
  expect(markdown).toContain('| journey | no before revision |');
});

test('an error outside the specs comes before the good verdicts', async () => {
  const { project, made, summaryOf } = folder();

  const markdown = await summaryOf({ schema: 1, errors: ['teardown threw'], scenarios: [made.scenario('rows')] });

  for (const text of [markdown, project.read('report.html')]) {
    expect(text).toMatch(/1 error, 1 proven[^]*Error outside the specs[^]*teardown threw[^]*rows/);
  }
});

test('hostile text makes no markup, link, mention or table cell', async () => {
  const { made, summaryOf } = folder();
  const results = hostileResults(made);

  for (const markdown of [await summaryOf(results), stepSummary(results)]) {
    const tokens = tokensOf(markdown);
    const all = (wanted) => tokens.filter(({ type }) => type === wanted);
    expect(['link', 'em', 'del', 'blockquote'].flatMap(all)).toEqual([]);
    expect(new Set(all('html').map(({ raw }) => raw))).toEqual(new Set(['<br>', '<ins>', '<b>', '</b>', '</ins>']));
    expect(all('heading').map(({ depth }) => depth)).toEqual([2, 3, 3]);
    expect(all('code').map(({ text }) => text.includes('# heading'))).toEqual([true]);
    expect(all('table').map(({ header }) => header.length)).toEqual([2, 3, 3]);
    expect(all('table')[1].rows[0][2].text).toMatch(/^failed a check/);
    expect(all('image').filter(({ href }) => !/^(file-\d+\.png|x%29%20[\w%./*~!'-]+)$/.test(href))).toEqual([]);
    expect(
      all('text')
        .map(({ raw }) => raw)
        .join(''),
    ).not.toMatch(/@someone|#1/);
  }
});

test('without its images, the summary says what was done, what was seen, for how long, and what differs', async () => {
  const { made, summaryOf } = folder();

  const markdown = await summaryOf({ schema: 1, scenarios: [made.recorded('rows')] });

  expect(markdown.match(/^- .*/gm)).toEqual([
    '- **The fault:** The “done” frame of GET /api/stream was held while GET /api/sessions overtook it.',
    '- **The user saw:** “two” was missing from the page. Wrong for 300 ms: 200 ms while the spec held the race open, and 100 ms of the app’s own time.',
    '- **Expected:** one <ins><b>two</b></ins> three',
    '- **Received:** one three',
    '- **Note**: Each side ran once.',
  ]);
});

test('with an assets URL, every link and image is below it', async () => {
  const { made, summaryOf } = folder();
  const proven = { ...made.recorded('rows'), proof: 'proofs/a b/proof.png', film: 'proofs/film.gif' };
  const results = { schema: 1 as const, scenarios: [proven] };
  const assetsUrl = 'https://example.test/pr/(7)?raw=true';

  for (const markdown of [await summaryOf(results, assetsUrl), stepSummary(results, { assetsUrl })]) {
    expect(tokensOf(markdown).flatMap(({ href }) => href ?? [])).toEqual(
      ['proofs/a%20b/proof.png', 'proofs/film.gif', 'report.html'].map(
        (path) => `https://example.test/pr/%287%29/${path}?raw=true`,
      ),
    );
  }
});

test("a summary is shortened to GitHub's limits, and keeps what needs attention", () => {
  const { made } = folder();
  const one = made.scenario('rows stay', { proof: 'proof.png' });
  const many = Array.from({ length: 2000 }, (_, index) => ({ ...one, title: `spec ${index} ${'é'.repeat(100)}` }));
  const results = {
    schema: 1 as const,
    errors: Array(200).fill('e'.repeat(900)),
    scenarios: [...many, { ...one, verdict: 'regressed' }],
  };

  expect(stepSummary({ schema: 1, scenarios: [one] })).not.toMatch(/!\[|shortened/);
  for (const [markdown, limit] of [
    [summary(results, {}), 65_000],
    [stepSummary(results), 2 ** 20],
  ] as const) {
    expect(Buffer.byteLength(markdown)).toBeLessThan(limit);
    expect(markdown).toMatch(/1 regressed, 2000 proven[^]*### rows stay[^]*\*\*regressed\*\*[^]*shortened/);
  }
});
