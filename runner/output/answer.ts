/** What a command has come to, as far as it got. `--json` prints it. */
export const answer: {
  /** Nothing else may reach stdout, from a child process either. */
  isWanted?: boolean;
  /** What each exit code means for this result. */
  codes?: Record<number, string | undefined>;
  /** The folder that the paths in `result` are relative to. */
  out?: string;
  result?: object;
} = {};
