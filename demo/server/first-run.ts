import { replyOf } from '../shared/messages.js';
import type { Agent, Message } from '../shared/protocol.js';

export const FIRST_AGENTS: Agent[] = [
  {
    id: 'concierge',
    name: 'Concierge',
    about: 'Books tables and plans trips.',
    transport: 'body',
    chats: [
      { id: 'dinner', title: 'Dinner' },
      { id: 'lisbon', title: 'Lisbon' },
    ],
  },
  {
    id: 'researcher',
    name: 'Researcher',
    about: 'Reads your files, and shows its steps.',
    transport: 'event-source',
    chats: [{ id: 'launch', title: 'Launch' }],
  },
  {
    id: 'watchkeeper',
    name: 'Watchkeeper',
    about: 'Keeps an eye on the servers.',
    transport: 'polling',
    chats: [{ id: 'servers', title: 'Servers' }],
  },
];

export const FIRST_MESSAGES: Record<string, Message[]> = {
  lisbon: [
    { role: 'user', id: 'lisbon-question', text: 'What should I see first in Lisbon?', replyId: 'lisbon-reply' },
    replyOf('lisbon-reply', [{ type: 'text', text: 'Take tram 28 up to Graça early, and walk down through Alfama.' }]),
  ],
};
