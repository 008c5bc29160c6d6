import { useState, type ReactNode, type SyntheticEvent } from 'react';
import type { Agent, AgentList, Chat } from '../../shared/protocol.js';
import { command, post } from '../api.js';
import { directory } from '../directory.js';

export function AgentsPage({ list }: { list: AgentList }): ReactNode {
  return (
    <main>
      <header>
        <h1>Agents</h1>
      </header>
      <div className="cards">
        {list.archived.length > 0 && (
          <section className="card archive column" aria-label="Archived">
            <h2>Archived</h2>
            <Chats chats={list.archived} />
          </section>
        )}
        {list.agents.map((agent) => (
          <AgentCard key={agent.id} agent={agent} />
        ))}
      </div>
    </main>
  );
}

function AgentCard({ agent }: { agent: Agent }): ReactNode {
  const [title, setTitle] = useState('');
  const [removing, setRemoving] = useState(false);
  const [objection, setObjection] = useState<string>();

  const remove = async (): Promise<void> => {
    setRemoving(true);
    setObjection(undefined);
    const answer = await command(`/api/agents/${agent.id}`, { method: 'DELETE' });
    await directory.refresh();
    setObjection(answer && `${answer} Try again.`);
    setRemoving(false);
  };
  const add = async (event: SyntheticEvent): Promise<void> => {
    event.preventDefault();
    setTitle('');
    setObjection(await command(`/api/agents/${agent.id}/chats`, post({ id: crypto.randomUUID(), title })));
    await directory.refresh();
  };

  return (
    <section className="card column" aria-label={agent.name}>
      <h2>
        {agent.name} <small>{agent.about}</small>
      </h2>
      <button disabled={removing} onClick={remove}>
        {removing ? 'Removing' : 'Remove'}
      </button>
      <Chats chats={agent.chats} />
      <form onSubmit={add}>
        <input
          aria-label="New chat"
          placeholder="New chat"
          value={title}
          onChange={({ target }) => setTitle(target.value)}
        />
        <button disabled={title.trim() === ''}>Add</button>
      </form>
      {objection && <p role="alert">{objection}</p>}
    </section>
  );
}

function Chats({ chats }: { chats: Chat[] }): ReactNode {
  return (
    <ul>
      {chats.map(({ id, title }) => (
        <li key={id}>{title}</li>
      ))}
    </ul>
  );
}
