import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { isWithin } from '../../server/system/paths.js';
import type { TimelineFile } from '../results.js';
import { html, type Html } from './html.js';

interface Image {
  id: string;
  dataUrl: string;
  size?: { width: number; height: number };
}

/** Whether the existing `path` is `dir` or inside it, once links are followed. */
export function liesInside(dir: string, path: string): boolean {
  return isWithin(realpathSync(dir), realpathSync(path));
}

/** The images and timelines in a folder of results, as one page uses them. */
export class ReportFiles {
  private readonly images = new Map<string, Image | undefined>();
  private readonly inlined = new Set<string>();

  constructor(private readonly dir: string) {}

  /** Only the first use of a picture carries its bytes. The page's script copies them to the others. */
  img(path: string, alt: string): Html | undefined {
    const image = this.image(path);
    if (!image) return undefined;
    const source = this.inlined.has(image.id)
      ? html`data-same="${image.id}"`
      : html`id="${image.id}" src="${image.dataUrl}"`;
    this.inlined.add(image.id);
    const size = image.size && html`width="${image.size.width}" height="${image.size.height}"`;
    return html`<img alt="${alt}" ${size} ${source} />`;
  }

  timeline(path: string): TimelineFile | undefined {
    try {
      const file = JSON.parse(String(this.read(path))) as TimelineFile;
      return Array.isArray(file.events) ? file : undefined;
    } catch {
      return undefined;
    }
  }

  image(path: string): Image | undefined {
    if (!this.images.has(path)) this.images.set(path, imageOf(this.read(path)));
    return this.images.get(path);
  }

  /** Merged results come from other machines, and a path in them must not pull this one's files into the page. */
  private read(path: string): Buffer | undefined {
    try {
      const file = resolve(this.dir, path);
      return liesInside(this.dir, file) ? readFileSync(file) : undefined;
    } catch {
      return undefined;
    }
  }
}

function imageOf(bytes: Buffer | undefined): Image | undefined {
  if (!bytes || bytes.length < 24) return undefined;
  const isPng = bytes.readUInt32BE(0) === 0x89504e47;
  if (!isPng && bytes.readUInt16BE(0) !== 0xffd8) return undefined;
  return {
    id: `image-${createHash('sha256').update(bytes).digest('hex').slice(0, 16)}`,
    dataUrl: `data:image/${isPng ? 'png' : 'jpeg'};base64,${bytes.toString('base64')}`,
    size: isPng ? { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) } : undefined,
  };
}
