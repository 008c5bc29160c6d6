import express from 'express';

/** An Express app that serves the working folder's page, and listens on `PORT` or else on `port`. */
export function serve(port) {
  const app = express().set('etag', false).use(express.json(), express.static('public'));
  app.get('/style.css', (_request, response) => response.sendFile('style.css', { root: import.meta.dirname }));
  return { app, server: app.listen(Number(process.env.PORT ?? port)) };
}

export function pick(items) {
  return items[Math.floor(Math.random() * items.length)];
}
