import { setTimeout as delay } from 'node:timers/promises';

/** `text` a word at a time, at about a model's pace. */
export async function* words(text: string): AsyncGenerator<string> {
  for (const word of text.split(/(?= )/)) {
    await delay(20);
    yield word;
  }
}
