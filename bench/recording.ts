import { execa } from 'execa';
import { interleave, print, seconds } from './rounds.js';

/** `prove` on the showcase with its default three repeats: the recording, its files and the films, against none. */
export async function recording(rounds: number): Promise<void> {
  const prove = (...flags: string[]): Promise<unknown> =>
    execa('node', ['bin/holdframe.js', 'prove', '--grep=@showcase', '--out=artifacts/bench/recording', ...flags]);
  // This prepares the revisions.
  await prove('--repeat=1', '--project=desktop');
  const { time } = await interleave(['recorded', '--no-recording'], rounds, async (name) => ({
    time: await seconds(() => (name === 'recorded' ? prove() : prove(name))),
  }));
  print('The showcase at both widths, seconds', time!, 'recorded');
}
