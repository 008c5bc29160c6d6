// Makes a Playwright load some files as an earlier revision had them. Nothing on disk changes.
import fs from 'node:fs';
import module, { type LoadFnOutput, type LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';

/** Names a JSON file with the earlier text of each, by its absolute path. */
export const EARLIER_ENV = 'HOLDFRAME_EARLIER';

let earlier = new Map<unknown, string>();

export function loadEarlier(): void {
  const read = fs.readFileSync;
  earlier = new Map(Object.entries(JSON.parse(read(process.env[EARLIER_ENV]!, 'utf8')) as Record<string, string>));
  // Playwright's loaders and `require` read text this way.
  fs.readFileSync = ((file: string, options?: BufferEncoding) =>
    (options && earlier.get(file)) ?? read(file, options)) as typeof read;
  if (!isMainThread) return;
  const { registerHooks } = module as { registerHooks?: (hooks: object) => void };
  type Next = (url: string, context: object) => LoadFnOutput;
  if (registerHooks)
    registerHooks({ load: (url: string, context: object, next: Next) => swap(url, next(url, context)) });
  else module.register(import.meta.url);
}

/** Node calls these two in the thread of its loaders. */
export const initialize = loadEarlier;
export const load: LoadHook = async (url, context, next) => swap(url, await next(url, context));

function swap(url: string, loaded: LoadFnOutput): LoadFnOutput {
  const source = loaded.source && url.startsWith('file:') ? earlier.get(fileURLToPath(url)) : undefined;
  return source === undefined ? loaded : { ...loaded, source };
}
