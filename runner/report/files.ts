import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseJson } from '../../server/model/content.js';
import { attempt } from '../../server/system/attempt.js';
import { isWithin } from '../../server/system/paths.js';
import type { RecordingFile } from '../../fixtures/record.js';
import { scrubData } from '../door.js';
import type { TimelineFile } from '../results.js';
import { html, type Html } from './html.js';

interface Image {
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

  img(path: string, alt: string): Html | undefined {
    const image = this.image(path);
    return image && this.imgOf(image.dataUrl, alt, image.size);
  }

  /** Only the first use of a picture carries its bytes. The page's script copies them to the others. */
  imgOf(dataUrl: string, alt: string, size?: Image['size']): Html {
    const { id, carrier } = this.keep(dataUrl);
    const source = carrier ? html`id="${id}" src="${dataUrl}"` : html`data-same="${id}"`;
    return html`<img alt="${alt}" ${size && html`width="${size.width}" height="${size.height}"`} ${source} />`;
  }

  /** Names a picture. The first time, it also gives an element that carries it unseen. */
  keep(dataUrl: string): { id: string; carrier?: Html } {
    const id = `image-${createHash('sha256').update(dataUrl).digest('hex').slice(0, 16)}`;
    if (this.inlined.has(id)) return { id };
    this.inlined.add(id);
    return { id, carrier: html`<data id="${id}" value="${dataUrl}"></data>` };
  }

  timeline(path: string): TimelineFile | undefined {
    const file = this.json<TimelineFile>(path);
    return Array.isArray(file?.events) ? scrubData(file) : undefined;
  }

  /** What one tab showed, as data URLs. */
  screens(path: string, tab: number): { atMs: number; src?: string }[] {
    const all = this.json<RecordingFile>(path)?.screens;
    return (Array.isArray(all) ? all : [])
      .filter((screen) => screen?.tab === tab)
      .map(({ atMs, jpeg }) => ({ atMs, src: jpeg && `data:image/jpeg;base64,${jpeg}` }));
  }

  image(path: string): Image | undefined {
    if (!this.images.has(path)) this.images.set(path, imageOf(this.read(path)));
    return this.images.get(path);
  }

  private json<T>(path: string): T | undefined {
    return parseJson(String(this.read(path))) as T | undefined;
  }

  /** Merged results come from other machines, and a path in them must not pull this one's files into the page. */
  private read(path: string): Buffer | undefined {
    const file = resolve(this.dir, path);
    return attempt(() => (liesInside(this.dir, file) ? readFileSync(file) : undefined));
  }
}

function imageOf(bytes: Buffer | undefined): Image | undefined {
  if (!bytes || bytes.length < 24) return undefined;
  const isPng = bytes.readUInt32BE(0) === 0x89504e47;
  if (!isPng && bytes.readUInt16BE(0) !== 0xffd8) return undefined;
  return {
    dataUrl: `data:image/${isPng ? 'png' : 'jpeg'};base64,${bytes.toString('base64')}`,
    size: isPng ? { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) } : undefined,
  };
}
