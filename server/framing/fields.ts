import { parseJson, withoutBom } from '../model/content.js';
import type { Fields } from '../model/format.js';

export function textOf(bytes: Buffer, first: boolean): string {
  return first ? withoutBom(bytes.toString()) : bytes.toString();
}

/** The keys of a JSON object. Anything else has none. */
export function keysOf(json: unknown): Record<string, unknown> {
  return typeof json === 'object' && json !== null ? (json as Record<string, unknown>) : {};
}

export function nameIn(json: unknown): string | undefined {
  const { type, event } = keysOf(json);
  return [type, event].find((name) => typeof name === 'string');
}

/** For a format that has no names of its own: the `type` or `event` in the data's JSON is the frame's event. */
export function namedByJson(data: string): Fields {
  const json = parseJson(data);
  return { data, json, event: nameIn(json) };
}
