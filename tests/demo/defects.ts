import { readdirSync } from 'node:fs';

export const DEFECTS = readdirSync(new URL('../../demo/defects', import.meta.url)).map((file) =>
  file.replace(/\.patch$/, ''),
);
