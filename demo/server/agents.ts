import type { Agent, AgentList, Chat, ChatRow } from '../shared/protocol.js';
import { load, save } from './disk.js';
import { FIRST_AGENTS } from './first-run.js';
import { archive } from './provider.js';
import { Session } from './session.js';

const state = load<{ agents: Agent[]; archived: Chat[] }>('agents') ?? { agents: FIRST_AGENTS, archived: [] };
const sessions = new Map<string, Session>();
for (const agent of state.agents) for (const chat of agent.chats) openSession(agent, chat);

export function findAgent(id: string): Agent | undefined {
  return state.agents.find((agent) => agent.id === id);
}

export function findSession(chatId: string): Session | undefined {
  return sessions.get(chatId);
}

export function listAgents(): AgentList {
  return { ...state, agents: state.agents.map((agent) => ({ ...agent, chats: agent.chats.map(rowOf) })) };
}

/** The page chooses the id, so a request that is sent twice adds one chat. */
export function addChat(agent: Agent, chat: Chat): void {
  if (sessions.has(chat.id)) return;
  agent.chats.push(chat);
  openSession(agent, chat);
  save('agents', state);
}

/** Archives the agent's chats, and removes it if none is left. Returns whether it is gone. */
export async function removeAgent(agent: Agent): Promise<boolean> {
  const chats = [...agent.chats];
  const archived: Chat[] = [];
  for (const chat of chats) if (await archive(chat.id)) archived.push(chat);

  // Chats may have been added during those calls, so the outcome is applied to the live list.
  agent.chats = agent.chats.filter((chat) => !archived.includes(chat));
  const isEmpty = agent.chats.length === 0;
  if (isEmpty) state.agents = state.agents.filter((other) => other !== agent);
  state.archived = [...new Set([...state.archived, ...archived])];
  for (const chat of archived) sessions.get(chat.id)?.stop();
  save('agents', state);
  return isEmpty;
}

function openSession(agent: Agent, chat: Chat): void {
  sessions.set(chat.id, new Session(chat.id, agent.transport !== 'body'));
}

function rowOf(chat: Chat): ChatRow {
  const { live, messages } = sessions.get(chat.id)!;
  const replies = messages.filter(({ role }) => role === 'assistant').length;
  return { ...chat, status: live ? 'running' : 'idle', replies, latest: (live ?? messages.at(-1))?.id };
}
