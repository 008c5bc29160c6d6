import { writeFileSync } from 'node:fs';
import type { AppConfig } from 'holdframe';

const messages = Array.from({ length: 30 }, (_, n) => [
  { role: 'user', id: `q${n}`, replyId: `r${n}`, text: `Is ${n + 1} May free?` },
  { role: 'assistant', id: `r${n}`, parts: [{ type: 'text', text: `Yes, ${n + 1} May is free.` }] },
]).flat();

/** Gives the Dinner chat 60 earlier messages, which is more than one page of history. */
export const longChat: AppConfig = {
  seed: ({ stateDir }) => writeFileSync(`${stateDir}/chat-dinner.json`, JSON.stringify({ messages })),
};
