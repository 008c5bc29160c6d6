import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or what the file's byte order mark says: PowerShell's > writes UTF-16. */
export function readText(file: string): string {
  return legacyHookDecode(readFileSync(file), 'utf-8');
}
