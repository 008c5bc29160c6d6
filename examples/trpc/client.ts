import { createTRPCClient, httpBatchStreamLink } from '@trpc/client';
import { element, listItem, onSubmit, setStatus } from '../shared/dom.js';
import type { Router } from './server.js';

const client = createTRPCClient<Router>({ links: [httpBatchStreamLink({ url: '/trpc' })] });
const list = element('ul');

onSubmit(async (destination) => {
  list.replaceChildren();
  setStatus('Searching…', 'busy');
  for await (const train of await client.trains.query(destination)) {
    list.append(listItem(train));
    // Rows appear one after another.
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  setStatus('Done', 'good');
});
