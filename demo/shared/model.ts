export interface Prompt {
  text: string;
  /** How many parts of the reply the caller already has. The model goes on from there. */
  from: number;
}

export interface ToolCall {
  type: 'tool';
  name: string;
  input: string;
}

export type ModelEvent = { type: 'text'; text: string } | ToolCall | { type: 'done' };
