import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { scratchDir } from '../system/paths.js';
import { Log } from './log.js';
import { atExit } from './watchdog.js';

/** A process's output and state directory. A folder that is made here does not outlive this process. */
export class RunFolder {
  readonly dir: string;
  readonly stateDir: string;
  readonly log: Log;
  private readonly forget?: () => void;
  private removed = false;

  constructor(existing?: string) {
    this.dir = existing ?? realpathSync(mkdtempSync(path.join(scratchDir('state'), 'run-')));
    if (!existing) this.forget = atExit({ remove: this.dir });
    this.stateDir = path.join(this.dir, 'state');
    mkdirSync(this.stateDir, { recursive: true });
    this.log = new Log(path.join(this.dir, 'output.log'));
  }

  /** Leaves an empty state directory. */
  wipe(): void {
    rmSync(this.stateDir, { recursive: true, force: true, maxRetries: 3 });
    mkdirSync(this.stateDir);
  }

  remove(): void {
    if (this.removed) return;
    this.removed = true;
    this.log.close();
    if (!this.forget) return;
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
    this.forget();
  }
}
