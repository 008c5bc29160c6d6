import type { ReactNode } from 'react';
import type { Agent, ChatRow } from '../../shared/protocol.js';
import { Link } from './router.js';

export function Sidebar({ agents, openId }: { agents: Agent<ChatRow>[]; openId?: string }): ReactNode {
  return (
    <nav>
      <strong className="brand">Parley</strong>
      <div className="groups">
        {agents.map((agent) => (
          <div key={agent.id} className="group">
            <span className="label">{agent.name}</span>
            {agent.chats.map((chat) => (
              <Link key={chat.id} href={`/chats/${chat.id}`} aria-current={chat.id === openId && 'page'}>
                <span>{chat.title}</span> <small className={chat.status}>{summaryOf(chat)}</small>
              </Link>
            ))}
          </div>
        ))}
      </div>
      <Link className="manage" href="/agents" aria-current={!openId && 'page'}>
        Manage agents
      </Link>
    </nav>
  );
}

function summaryOf({ status, replies }: ChatRow): string {
  if (status === 'running') return 'Running';
  return replies === 0 ? 'New' : `${replies} ${replies === 1 ? 'reply' : 'replies'}`;
}
