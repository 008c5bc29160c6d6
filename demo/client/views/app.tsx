import type { ReactNode } from 'react';
import { directory } from '../directory.js';
import { useObserved } from '../observable.js';
import { AgentsPage } from './agents.js';
import { BodyChat, EventSourceChat, PollingChat } from './chats.js';
import { usePath } from './router.js';
import { Sidebar } from './sidebar.js';

export function App(): ReactNode {
  const { list } = useObserved(directory);
  const path = usePath();
  if (!list) return null;

  const chats = list.agents.flatMap((agent) => agent.chats.map((chat) => ({ agent, chat })));
  const open = chats.find(({ chat }) => path === '/' || path === `/chats/${chat.id}`);
  return (
    <>
      <Sidebar agents={list.agents} openId={open?.chat.id} />
      {!open && <AgentsPage list={list} />}
      {open?.agent.transport === 'body' && <BodyChat {...open} />}
      {open?.agent.transport === 'event-source' && <EventSourceChat key={open.chat.id} {...open} />}
      {open?.agent.transport === 'polling' && <PollingChat key={open.chat.id} {...open} />}
    </>
  );
}
