// Runs each spec once as the commands do: joined, behind the proxy, with a record, and with no fault.
import { randomUUID } from 'node:crypto';
import { runPlaywright } from '../../dist/runner/playwright/run.js';

const [config = 'bench/untouched/playwright.config.ts', project] = process.argv.slice(2);
const { errors } = await runPlaywright({
  invocation: { id: randomUUID(), command: 'explore', side: 'after' },
  selection: { filters: [], config, projects: project && [project] },
  repeat: 1,
  signal: new AbortController().signal,
  onOutput: (text) => process.stdout.write(text),
  onRun: ({ titlePath }, _, { outcome, reason, timeline }) => {
    if (outcome === 'passed' && timeline.length > 0) return;
    throw new Error(`${titlePath.join()} did not pass through the gateway: ${outcome}. ${reason ?? ''}`);
  },
});
if (errors.length > 0) throw new Error(errors.join('\n'));
