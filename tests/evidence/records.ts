import type { JSONReport, JSONReportSuite } from '@playwright/test/reporter';
import { RECORD_ATTACHMENT, type RunRecord } from '../../fixtures/record.js';
import type { Project, RunOptions } from '../support/project.js';

export interface Ran {
  status?: string;
  worker: number;
  record: RunRecord;
  attachments: string[];
  steps: string[];
}

/** Runs plain Playwright on a project, and returns what each test left, by its title. */
export async function recordsOf(project: Project, args: string[] = [], options: RunOptions = {}) {
  const env = { ...options.env, PLAYWRIGHT_JSON_OUTPUT_FILE: project.path('report.json') };
  const { all } = await project.playwright(['--workers=1', '--reporter=json', ...args], { ...options, env });
  if (!project.has('report.json')) throw new Error(all);
  const report: JSONReport = JSON.parse(project.read('report.json'));
  if (report.errors.length > 0) throw new Error(report.errors[0]!.message);
  const specsOf = (suite: JSONReportSuite): JSONReportSuite['specs'] => [
    ...suite.specs,
    ...(suite.suites ?? []).flatMap(specsOf),
  ];
  const entries = report.suites.flatMap(specsOf).map(({ title, tests }): [string, Ran] => {
    const { status, workerIndex, attachments, steps = [] } = tests[0]!.results[0]!;
    const body = attachments.find(({ name }) => name === RECORD_ATTACHMENT)?.body;
    return [
      title,
      {
        status,
        worker: workerIndex,
        record: body && JSON.parse(Buffer.from(body, 'base64').toString()),
        attachments: attachments.map(({ name }) => name),
        steps: steps.map((step) => step.title),
      },
    ];
  });
  return Object.fromEntries(entries);
}
