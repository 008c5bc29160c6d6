/** The page's element for `selector`, which must exist. */
export function element<T extends HTMLElement = HTMLElement>(selector: string): T {
  const found = document.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function listItem(text: string): HTMLLIElement {
  return Object.assign(document.createElement('li'), { textContent: text });
}

export function setStatus(text: string, tone: 'busy' | 'good' | 'bad'): void {
  const status = element('[role=status]');
  status.textContent = text;
  status.className = tone;
}

/** Calls `action` with what was typed. The form is busy until it ends, and a failure shows in the status. */
export function onSubmit(action: (text: string) => Promise<void>, selector = 'form'): void {
  const form = element<HTMLFormElement>(selector);
  const button = element<HTMLButtonElement>(`${selector} button`);
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    button.disabled = true;
    try {
      await action(element<HTMLInputElement>(`${selector} input`).value);
    } catch (error) {
      setStatus(`Failed: ${error instanceof Error ? error.message : String(error)}`, 'bad');
    } finally {
      button.disabled = false;
    }
  });
}
