import { useEffect, useLayoutEffect, useState, type ReactNode } from 'react';
import { useObserved } from '../observable.js';
import { BodyPane } from '../panes/body.js';
import { EventSourcePane } from '../panes/event-source.js';
import type { Pane } from '../panes/pane.js';
import { PollingPane } from '../panes/polling.js';
import { Conversation, type ChatProps } from './conversation.js';

export function BodyChat(props: ChatProps): ReactNode {
  const pane = usePane(BodyPane, props);
  // Only a page that was frozen gets `resume`. One that was merely hidden keeps its stream, and is left alone.
  useDocumentEvent('resume', () => {
    pane.stopLocally();
    void pane.recover();
  });
  const canRetry = pane.messages.length > 0 && (pane.status === 'ready' || pane.status === 'failed');
  return (
    <Conversation {...props} pane={pane}>
      <button disabled={!canRetry} onClick={() => pane.retry()}>
        Retry
      </button>
    </Conversation>
  );
}

export function EventSourceChat(props: ChatProps): ReactNode {
  const pane = usePane(EventSourcePane, props);
  return (
    <Conversation {...props} pane={pane}>
      <button disabled={!pane.canReset} onClick={() => pane.reset()}>
        Reset
      </button>
    </Conversation>
  );
}

export function PollingChat(props: ChatProps): ReactNode {
  return <Conversation {...props} pane={usePane(PollingPane, props)} />;
}

function usePane<T extends Pane>(Kind: new () => T, { chat }: ChatProps): T {
  const [pane] = useState(() => new Kind());
  // Before the paint, so that one chat's messages never show under another's title.
  useLayoutEffect(() => pane.open(chat.id), [pane, chat.id]);
  return useObserved(pane);
}

function useDocumentEvent(type: string, listener: () => void): void {
  useEffect(() => {
    document.addEventListener(type, listener);
    return () => document.removeEventListener(type, listener);
  });
}
