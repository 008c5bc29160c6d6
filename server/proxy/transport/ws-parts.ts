// ws exports its frame parser and writer, but its types leave them out.
import { createRequire } from 'node:module';
import type { Writable } from 'node:stream';

interface Parts {
  Receiver: new (options: object) => Writable;
  PerMessageDeflate: new (options: object) => { params: object; cleanup(): void };
  Sender: { frame(data: Buffer, options: object): Buffer[] };
}

let loaded: Parts | undefined;

/** Loaded at first use, so that an app with no WebSocket does not wait for it. */
function ws(): Parts {
  return (loaded ??= createRequire(import.meta.url)('ws') as Parts);
}

export const OPCODES = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

/** Emits `message`, `ping`, `pong` and `conclude` for the bytes written to it. */
export function createParser(options: { fromClient: boolean; deflate: boolean; maxPayload: number }): Writable {
  const { Receiver, PerMessageDeflate } = ws();
  const { fromClient: isServer, maxPayload } = options;
  // With no parameters it keeps the largest window between messages, which reads whatever the two ends agreed.
  const deflate = options.deflate
    ? Object.assign(new PerMessageDeflate({ isServer, maxPayload }), { params: {} })
    : undefined;
  const extensions = deflate ? { 'permessage-deflate': deflate } : {};
  return new Receiver({ extensions, isServer, maxPayload, skipUTF8Validation: true }).on('close', () =>
    deflate?.cleanup(),
  );
}

export function encodeFrame(data: Buffer, opcode: number, fin: boolean, mask: boolean): Buffer[] {
  return ws().Sender.frame(data, { opcode, fin, mask, readOnly: true, rsv1: false });
}

/** 1005 stands for a close frame that had no code. */
export function closePayload(code: number, reason: Buffer = Buffer.alloc(0)): Buffer {
  return code === 1005 ? reason : Buffer.concat([Buffer.from([code >> 8, code & 0xff]), reason]);
}
