import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import express, { type Express, type Response } from 'express';

/** An Express app that listens on `PORT` and serves the page's bundle, which build.js puts beside the server's. */
export function serve(): { app: Express; server: Server } {
  const app = express().use(express.static(join(__dirname, 'public')));
  return { app, server: createServer(app).listen(Number(process.env.PORT), '127.0.0.1') };
}

/** A whole page around `body`, with the library's release in its corner. */
export function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="/style.css">
    <script type="module" src="/client.js"></script>
  </head>
  <body>
    <main>
      <header><h1>${title}</h1><code>${process.env.LIBRARY}</code></header>
      ${body}
    </main>
  </body>
</html>`;
}

/** The body of a page that asks one question and shows the streamed reply. */
export const questionForm = `
  <form><input aria-label="Question" required><button>Ask</button></form>
  <p role="log"></p>
  <p role="status"></p>`;

/** Answers with an event stream, and keeps it in `streams` for as long as it is open. */
export function subscribe(response: Response, streams: Set<Response>): void {
  response.type('text/event-stream').write('retry: 200\n\n');
  streams.add(response.on('close', () => streams.delete(response)));
}
