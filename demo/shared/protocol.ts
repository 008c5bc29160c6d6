export type Part = { type: 'text'; text: string } | ({ type: 'activity' } & Activity);

/** What a tool did. */
export interface Activity {
  title: string;
  detail: string;
  warning?: boolean;
}

export interface Question {
  role: 'user';
  id: string;
  text: string;
  /** One id names the reply's bubble, its stream and its saved row. */
  replyId: string;
}

export interface Reply {
  role: 'assistant';
  id: string;
  parts: Part[];
}

export type Message = Question | Reply;

/** `start` has the reply so far, so a reader may come in at any moment. `done` has it as it was saved. */
export type TurnEvent =
  | { type: 'start'; id: string; question: Question; parts: Part[] }
  | { type: 'part'; id: string; part: Part }
  | { type: 'done'; id: string; parts: Part[] };

/** How an agent's replies reach the page: in the POST's own body, over EventSource, or by polling. */
export type Transport = 'body' | 'event-source' | 'polling';

export interface Chat {
  id: string;
  title: string;
}

export interface ChatRow extends Chat {
  status: 'idle' | 'running';
  replies: number;
  /** The id of the reply that is running, or else of the last message. */
  latest?: string;
}

export interface Agent<C = Chat> {
  id: string;
  name: string;
  about: string;
  transport: Transport;
  chats: C[];
}

export interface AgentList {
  agents: Agent<ChatRow>[];
  archived: Chat[];
}

export interface ActiveStream {
  id: string;
  checkpoint: Part[];
}

export interface EventPage {
  /** Changes when the server restarts. */
  log: string;
  /** That of the log's last event, or -1 for "unknown": this process has logged nothing for the chat. */
  index: number;
  events: TurnEvent[];
}
