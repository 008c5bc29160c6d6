/** What one contender scored, once per round. */
export type Samples = Map<string, number[]>;

/** Measures each contender once a round, and rotates who goes first, so that drift in the machine hits all alike. */
export async function interleave<T extends string>(
  names: readonly T[],
  rounds: number,
  measure: (name: T) => Promise<Record<string, number>>,
): Promise<Record<string, Samples>> {
  const figures: Record<string, Samples> = {};
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length]!;
      for (const [figure, value] of Object.entries(await measure(name))) {
        const samples = (figures[figure] ??= new Map(names.map((one) => [one, []])));
        samples.get(name)!.push(value);
      }
    }
  }
  return figures;
}

export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const below = sorted[Math.floor(place)]!;
  return below + (sorted[Math.ceil(place)]! - below) * (place % 1);
}

/** Prints each contender's median and range, and the ratio of `subject`'s median to it. */
export function print(title: string, samples: Samples, subject: string): void {
  const show = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
  const own = quantile(samples.get(subject)!, 0.5);
  console.log(`\n${title}`);
  for (const [name, values] of samples) {
    const median = quantile(values, 0.5);
    const range = `${show(Math.min(...values))} to ${show(Math.max(...values))}`;
    const ratio = name === subject ? '' : `${subject} is ${(own / median).toFixed(2)}× this`;
    console.log(`  ${name.padEnd(20)}${show(median).padStart(10)}   ${range.padEnd(24)}${ratio}`.trimEnd());
  }
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
