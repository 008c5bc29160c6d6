export const RETRY_MS = 250;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function post(body: object = {}): RequestInit {
  return { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

/** The server's whole answer. Undefined means that there was none, which is not the same as an empty one. */
export async function ask<T>(url: string, init?: RequestInit): Promise<T | undefined> {
  try {
    const response = await fetch(url, init);
    return response.ok ? ((await response.json()) as T) : undefined;
  } catch {
    return undefined;
  }
}

/** Asks until there is an answer, or until it is no longer `wanted`. */
export async function keepAsking<T>(url: string, wanted: () => boolean): Promise<T | undefined> {
  while (wanted()) {
    const answer = await ask<T>(url);
    if (answer) return wanted() ? answer : undefined;
    await sleep(RETRY_MS);
  }
  return undefined;
}

/** Sends a request that is safe to repeat until it gets through. Returns the server's objection, if it has one. */
export async function command(url: string, init: RequestInit): Promise<string | undefined> {
  for (;;) {
    try {
      const response = await fetch(url, init);
      const text = await response.text();
      return response.ok ? undefined : text || `The server answered ${response.status}.`;
    } catch {
      await sleep(RETRY_MS);
    }
  }
}
