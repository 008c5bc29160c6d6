import type { Box } from '../../../core/trace/trace.js';

export interface FilmFrame {
  delayMs: number;
  caption: string;
  clock: string;
  /** It is the one that shows what went wrong. */
  isMoment: boolean;
  /** Before, then after. `image` is an index, and `outline` is in shares of the screen. */
  panes: { image?: number; held: string; outline?: Box }[];
}

export interface Film {
  /** Of one side's screen. */
  width: number;
  height: number;
  heads: { name: string; note: string }[];
  /** Data URLs. */
  images: string[];
  frames: FilmFrame[];
}

/** The part of gifenc that is used here. It has no types of its own. */
declare const gifenc: {
  quantize(rgba: Uint8Array, colours: number): number[][];
  nearestColorIndex(palette: number[][], colour: number[]): number;
  GIFEncoder(): {
    writeFrame(indexes: Uint8Array, width: number, height: number, options: object): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
};

/** Runs in the browser, and can use nothing outside its own body but `gifenc`. Takes a Film as JSON, and returns base64. */
export async function encodeFilm(json: string): Promise<string> {
  const film = JSON.parse(json) as Film;
  const [GAP, TOP, TONES] = [16, 54, ['#d41f28', '#12803f']];
  const column = Math.max(film.width, 370);
  const [width, height] = [2 * column + 3 * GAP, TOP + film.height + 132];
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true, alpha: false })!;
  const images = await Promise.all(
    film.images.map((src) => {
      const [, type, base64] = /^data:(.*?);base64,(.*)/.exec(src)!;
      const text = atob(base64!);
      const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
      const size = { resizeWidth: film.width, resizeHeight: film.height, resizeQuality: 'medium' } as const;
      return createImageBitmap(new Blob([bytes], { type }), size).catch(() => undefined);
    }),
  );

  const fill = (colour: string, x: number, y: number, w: number, h: number, radius = 0): void => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(x, y, w, h, radius);
    pen.fill();
  };
  const style = (font: string, colour: string): void => {
    pen.font = `${font} system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", Arial, sans-serif`;
    pen.fillStyle = colour;
  };
  const write = (text: string, x: number, y: number, room: number, lines = 1): void => {
    let end = text.length;
    while (end > 1 && pen.measureText(text.slice(0, end)).width > room - (end < text.length ? 16 : 0)) end -= 2;
    if (end === text.length || lines === 1)
      return pen.fillText(text.slice(0, end) + (end < text.length ? '…' : ''), x, y);
    const space = text.lastIndexOf(' ', end) + 1 || end;
    pen.fillText(text.slice(0, space), x, y);
    write(text.slice(space), x, y + 1.2 * Number(/(\d+)px/.exec(pen.font)![1]), room, lines - 1);
  };
  const draw = ({ caption, clock, isMoment, panes }: FilmFrame): Uint32Array => {
    fill('#fff', 0, 0, width, height);
    for (const [side, { image, held, outline }] of panes.entries()) {
      const left = GAP + side * (column + GAP);
      const x = left + Math.round((column - film.width) / 2);
      const { name, note } = film.heads[side]!;
      style('bold 19px', '#fff');
      const pill = pen.measureText(name).width + 28;
      fill(TONES[side]!, left, 13, pill, 30, 15);
      style('bold 19px', '#fff');
      write(name, left + 14, 35, column);
      style('17px', '#5a6373');
      write(note, left + pill + 10, 34, column - pill - 10);
      fill('#c4c9d2', x - 1, TOP - 1, film.width + 2, film.height + 2);
      const bitmap = images[image ?? -1];
      if (bitmap) pen.drawImage(bitmap, x, TOP);
      else fill('#f3f4f7', x, TOP, film.width, film.height);
      if (bitmap && outline) {
        Object.assign(pen, { strokeStyle: TONES[side], lineWidth: 4 });
        const [w, h] = [outline.width * film.width, outline.height * film.height];
        pen.strokeRect(x + outline.x * film.width - 4, TOP + outline.y * film.height - 4, w + 8, h + 8);
      }
      if (held) fill('#ffe9b8', left, TOP + film.height + 8, column, 46, 6);
      style('16px', '#6b3f00');
      write(held, left + 10, TOP + film.height + (pen.measureText(held).width > column - 20 ? 27 : 37), column - 20, 2);
    }
    fill(isMoment ? TONES[0]! : '#191d25', 0, height - 68, width, 68);
    const size = width > 1000 ? 22 : 18;
    style(`${size - 2}px`, '#e3e6ec');
    write(clock, GAP, height - 27, 90);
    style(`bold ${size}px`, '#fff');
    const room = width - 90 - 2 * GAP;
    write(caption, GAP + 90, height - (pen.measureText(caption).width > room ? 39 : 27), room, 2);
    return new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
  };

  // One palette for all, from every 23rd pixel of the frames that differ most. Its last place means "as it was".
  const telling = new Set([film.frames[0]!, film.frames.find(({ isMoment }) => isMoment), film.frames.at(-1)]);
  const sample: number[] = [];
  for (const frame of telling) {
    const pixels = frame ? draw(frame) : [];
    for (let at = 0; at < pixels.length; at += 23) sample.push(pixels[at]!);
  }
  const palette = [
    [255, 255, 255],
    [255, 233, 184],
    ...gifenc.quantize(new Uint8Array(new Uint32Array(sample).buffer), 253),
  ];
  const nearest = new Int16Array(1 << 18).fill(-1);
  const gif = gifenc.GIFEncoder();
  let last: Uint32Array | undefined;
  for (const frame of film.frames) {
    const pixels = draw(frame);
    const indexes = new Uint8Array(pixels.length).fill(255);
    for (let at = 0; at < pixels.length; at++) {
      const pixel = pixels[at]!;
      if (last && last[at] === pixel) continue;
      const key = ((pixel >> 2) & 63) | ((pixel >> 4) & 4032) | ((pixel >> 6) & 258048);
      if (nearest[key]! < 0)
        nearest[key] = gifenc.nearestColorIndex(palette, [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255]);
      indexes[at] = nearest[key]!;
    }
    const options = { delay: frame.delayMs, dispose: 1, transparent: last !== undefined, transparentIndex: 255 };
    gif.writeFrame(indexes, width, height, { ...options, palette: last ? undefined : palette });
    last = pixels;
  }
  gif.finish();
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([gif.bytes()]));
  await new Promise((resolve) => (reader.onload = resolve));
  return (reader.result as string).split(',')[1]!;
}
