import { z } from 'zod';
import { HoldframeError, messageOf } from '../model/errors.js';
import type { Fields, Format, FrameContent, Head } from '../model/format.js';
import type { JsonMatch } from '../model/match/match.js';
import { contains, equals, globToRegExp, matchesJson } from '../model/match/values.js';
import { namedByJson, textOf } from './fields.js';
import { FORMATS, typeOf, type FormatOverride } from './formats.js';
import { nameOf } from './conventions.js';
import { endingWith, measuredBy } from './splitters.js';

/** A frame's name, or an object in which every given key must hold. */
export type FramePattern = string | RegExp | { event?: string | RegExp; text?: string | RegExp; json?: JsonMatch };

/** A format of your own. It has one of `delimiter` and `frameLength`, or neither for a WebSocket's messages. */
export interface OwnFormat {
  /** The text that ends each frame. */
  delimiter?: string;
  /** The length in bytes of the frame that starts here, or undefined while too few of them have come to tell. */
  frameLength?(start: Buffer): number | undefined;
  /** What one frame says, given its bytes. By default its text is its data. */
  read?(frame: Buffer): string | Pick<Fields, 'data' | 'event' | 'id' | 'json'>;
}

/** What the gateway cannot tell about some streams by itself. */
export interface StreamFormat {
  /** A glob on the path, or a RegExp on path and query. Without this or `contentType`, it is about every stream. */
  url?: string | RegExp;
  contentType?: string | RegExp;
  /** The name of a built-in format, such as `'sse'` or `'lines'`, or one of your own. */
  format?: string | OwnFormat;
  /** A closing frame, besides those that are known. */
  terminal?: FramePattern;
  /** A frame that only shows that the connection lives, besides those that are known. */
  heartbeat?: FramePattern;
}

const text = z.union([z.string().min(1), z.instanceof(RegExp)], 'Use a string or a RegExp');
const callback = z.custom((value) => typeof value === 'function', 'Use a function');
const names = [...new Set(FORMATS.map(({ name }) => name))];

const framePattern = z
  .strictObject({ event: text.optional(), text: text.optional(), json: z.unknown().optional() })
  .refine((given) => Object.values(given).some((value) => value !== undefined), 'Give `event`, `text` or `json`');
const ownFormat = z
  .strictObject({
    delimiter: z.string().min(1).optional(),
    frameLength: callback.optional(),
    read: callback.optional(),
  })
  .refine(({ delimiter, frameLength }) => !delimiter || !frameLength, 'Give `delimiter` or `frameLength`, not both');
const pattern = z.union([text, framePattern], "Use a frame's name, or an object with `event`, `text` or `json`");
const streamFormat = z
  .strictObject({
    url: text.refine((url) => typeof url !== 'string' || /^[/*]/.test(url), "Start it with '/' or '**'").optional(),
    contentType: text.optional(),
    format: z
      .union([z.enum(names), ownFormat], `Use one of ${names.join(', ')}, or { delimiter, frameLength, read }`)
      .optional(),
    terminal: pattern.optional(),
    heartbeat: pattern.optional(),
  })
  .refine(({ format, terminal, heartbeat }) => format ?? terminal ?? heartbeat, {
    error: 'Give `format`, `terminal` or `heartbeat`',
  })
  .refine(({ format, url, contentType }) => !format || (url ?? contentType), {
    error: 'A `format` needs a `url` or a `contentType`, to say which responses have it',
  });

/** Checks the option `streamFormats`. Its functions run as bytes arrive, so what they throw goes to `abort`. */
export function readStreamFormats(given: unknown, abort: (error: Error) => void): FormatOverride[] {
  const issue = z.array(streamFormat, 'Use a list').safeParse(given).error?.issues[0];
  if (issue) throw new HoldframeError(`\`${z.core.toDotPath(['streamFormats', ...issue.path])}\`: ${issue.message}.`);
  return (given as StreamFormat[]).map((config, index) =>
    overrideOf(config, (key, call, fallback) => {
      try {
        return call();
      } catch (error) {
        abort(new HoldframeError(`\`streamFormats[${index}].${key}\` failed: ${messageOf(error)}`, { cause: error }));
        return fallback;
      }
    }),
  );
}

type Guard = <T>(key: string, call: () => T, fallback: T) => T;

function overrideOf({ url, contentType, format, terminal, heartbeat }: StreamFormat, guard: Guard): FormatOverride {
  const path = typeof url === 'string' ? globToRegExp(url) : url;
  const type = typeof contentType === 'string' ? typeOf(contentType) : contentType;
  const is = (key: string, frame: FrameContent, wanted?: FramePattern): boolean =>
    wanted !== undefined && guard(key, () => fits(frame, wanted), false);
  return (head, found) => {
    const target = typeof url === 'string' && !url.includes('?') ? head.url.split('?', 1)[0] : head.url;
    if ((path && !equals(target, path)) || (type && !equals(head.type, type))) return found;
    const base = format === undefined ? found : formatFor(format, head, guard);
    if (!base || (!terminal && !heartbeat)) return base;
    return {
      ...base,
      literal: base.literal && !terminal,
      isLast: (frame) => is('terminal', frame, terminal) || base.isLast?.(frame),
      isHeartbeat: (frame) => is('heartbeat', frame, heartbeat) || (base.isHeartbeat?.(frame) ?? false),
    };
  };
}

function formatFor(format: string | OwnFormat, head: Head, guard: Guard): Format {
  const chosen = typeof format === 'string' ? FORMATS.find(({ name }) => name === format)! : ownFormatOf(format, guard);
  const tuned = chosen.tunedTo?.(head) ?? chosen;
  // A WebSocket's messages are its frames, whatever is in them.
  return head.socket ? { ...tuned, splitter: undefined } : tuned;
}

function ownFormatOf(own: OwnFormat, guard: Guard): Format {
  const { delimiter } = own;
  const lengthOf = (start: Buffer): number | undefined => {
    const length = own.frameLength!(start);
    if (length === undefined || (Number.isInteger(length) && length > 0)) return length;
    throw new Error(`it returned ${String(length)}. Return a whole number from 1, or undefined.`);
  };
  const plain = (bytes: Buffer, first: boolean): string => {
    const whole = textOf(bytes, first);
    return delimiter && whole.endsWith(delimiter) ? whole.slice(0, -delimiter.length) : whole;
  };
  return {
    name: 'custom',
    applies: () => true,
    shape: 'body',
    openEnded: delimiter !== undefined,
    splitter: own.frameLength
      ? () => measuredBy((start) => guard('format.frameLength', () => lengthOf(start), start.length))
      : delimiter
        ? () => endingWith(delimiter)
        : undefined,
    read(bytes, first) {
      const said = own.read ? guard('format.read', () => own.read!(bytes), '') : plain(bytes, first);
      return typeof said === 'string' ? namedByJson(said) : { data: JSON.stringify(said?.json) ?? '', ...said };
    },
  };
}

function fits(frame: FrameContent, wanted: FramePattern): boolean {
  const { event, text, json } = typeof wanted === 'string' || wanted instanceof RegExp ? { event: wanted } : wanted;
  return (
    (event === undefined || equals(frame.event, event) || equals(nameOf(frame), event)) &&
    (text === undefined || contains(frame.text, text)) &&
    (json === undefined || matchesJson(frame.json, json))
  );
}
