// The demo with an ordinary suite. DEFECT names a defect to search. BEFORE_DEFECT names one to prove a schedule against.
import { defineConfig, type Revision } from 'holdframe';
import { longChat } from '../../../specs/long-chat.js';
import { demoApp } from '../../../specs/app.js';

const patched = (name?: string): Revision | undefined =>
  name ? { patch: `../../../demo/defects/${name}.patch` } : undefined;

export default defineConfig({
  testMatch: '*.e2e.ts',
  outputDir: '../../../test-results/demo',
  fullyParallel: true,
  use: {
    app: { ...demoApp('../../..'), ...longChat },
    revisions: { before: patched(process.env.BEFORE_DEFECT), after: patched(process.env.DEFECT) },
  },
});
