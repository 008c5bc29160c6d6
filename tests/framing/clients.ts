export async function collect<T>(values: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const value of values) all.push(value);
  return all;
}
