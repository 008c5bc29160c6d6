import { useEffect, useState, type ReactNode, type SyntheticEvent } from 'react';
import type { Agent, Chat, Reply } from '../../shared/protocol.js';
import { directory } from '../directory.js';
import type { Pane, Status } from '../panes/pane.js';

export interface ChatProps {
  agent: Agent;
  chat: Chat;
}

const LABELS: Record<Status, string> = {
  loading: 'Loading',
  ready: 'Ready',
  replying: 'Replying',
  reconnecting: 'Reconnecting',
  failed: 'Failed',
};

/** `children` are the buttons of the header. */
export function Conversation(props: ChatProps & { pane: Pane; children?: ReactNode }): ReactNode {
  const { agent, chat, pane, children } = props;
  const { messages, notices, status } = pane;
  useEffect(() => {
    directory.expecting = status === 'replying';
    return () => void (directory.expecting = false);
  }, [status]);

  return (
    <main>
      <header>
        <h1>
          {chat.title} <small>{agent.name}</small>
        </h1>
        <span role="status" className={status}>
          {LABELS[status]}
        </span>
        {children}
      </header>
      <div className="scroller">
        <div className="column">
          {messages.length === 0 && status === 'ready' && <p className="empty">No messages yet</p>}
          <div role="log">
            {messages.map((message) =>
              message.role === 'user' ? (
                <p key={message.id} className="question">
                  {message.text}
                </p>
              ) : (
                <Bubble key={message.id} {...message} />
              ),
            )}
          </div>
          {notices.map((notice, index) => (
            <p key={index} role="alert">
              {notice}
            </p>
          ))}
        </div>
      </div>
      <Composer key={chat.id} pane={pane} placeholder={`Message ${agent.name}`} />
    </main>
  );
}

function Bubble({ parts }: Reply): ReactNode {
  const activities = parts.filter((part) => part.type === 'activity');
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return (
    <article className="reply">
      {activities.map(({ title, detail, warning }, index) => (
        <div key={index} className={warning ? 'activity warning' : 'activity'}>
          <b>{title}</b>
          <small>{detail}</small>
        </div>
      ))}
      {text && <p className="answer">{text}</p>}
    </article>
  );
}

function Composer({ pane, placeholder }: { pane: Pane; placeholder: string }): ReactNode {
  const [text, setText] = useState('');
  const isBusy = pane.status === 'replying' || pane.status === 'reconnecting';
  const canSend = !isBusy && pane.status !== 'loading' && text.trim() !== '';
  const onSubmit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (!canSend) return;
    void pane.send(text.trim());
    setText('');
  };
  return (
    <form className="composer column" onSubmit={onSubmit}>
      <input
        aria-label="Message"
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key }) => key === 'Escape' && isBusy && pane.stop()}
      />
      {isBusy && (
        <button type="button" className="stop" title="Stop (Esc)" onClick={() => pane.stop()}>
          Stop
        </button>
      )}
      {!isBusy && (
        <button className="primary" disabled={!canSend}>
          Send
        </button>
      )}
    </form>
  );
}
