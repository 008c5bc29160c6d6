/** Something that `text` and `json` can match: a body or a frame. */
export interface Content {
  readonly text: string;
  /** Undefined where the text isn't JSON. */
  readonly json: unknown;
}

const STARTS_LIKE_JSON = /^\s*[[{"\-\dtfn]/;

export function parseJson(text: string): unknown {
  // A failed parse is slow, and most frames that aren't JSON show it in their first character.
  if (!STARTS_LIKE_JSON.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

export function joined(chunks: Buffer[]): Buffer {
  return chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
}

/** Cuts at a space, so that no part of a secret is left for `redact` to miss. */
export function startOf(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\S*$/, '')}…` : text;
}
