import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { scratchDir } from '../system/paths.js';
import { Log } from './log.js';
import { atExit } from './watchdog.js';

/** A process's output and state directory. They do not outlive this process. */
export class RunFolder {
  private readonly dir = realpathSync(mkdtempSync(path.join(scratchDir('state'), 'run-')));
  private readonly forget = atExit({ remove: this.dir });
  readonly stateDir = path.join(this.dir, 'state');
  readonly log = new Log(path.join(this.dir, 'output.log'));

  /** Leaves an empty state directory. */
  wipe(): void {
    rmSync(this.stateDir, { recursive: true, force: true, maxRetries: 3 });
    mkdirSync(this.stateDir);
  }

  remove(): void {
    this.log.close();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
    this.forget();
  }
}
