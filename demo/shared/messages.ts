import type { Message, Part, Reply, TurnEvent } from './protocol.js';

export function replyOf(id: string, parts: Part[] = []): Reply {
  return { role: 'assistant', id, parts };
}

/** Each of `added` takes the place of the message with its id, or else goes at the end. */
export function merge(messages: Message[], added: Message[]): Message[] {
  return [...new Map([...messages, ...added].map((message) => [message.id, message])).values()];
}

export function partsOf(messages: Message[], id: string): Part[] {
  const found = messages.find((message) => message.id === id);
  return found?.role === 'assistant' ? found.parts : [];
}

/** The reply after this event, given its parts before. */
export function advance(parts: Part[], event: TurnEvent): Reply {
  return replyOf(event.id, event.type === 'part' ? [...parts, event.part] : event.parts);
}
