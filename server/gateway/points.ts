import type { RequestListener } from 'node:http';
import express from 'express';
import { RequestHold, type Gate } from './barriers/hold.js';
import { POINTS } from './exchange.js';
import type { Traffic } from './traffic.js';

/** The gateway's own route: `POST /name` answers at once, unless a `holdPoint` keeps it waiting. */
export function pointsApp(traffic: Traffic): RequestListener {
  const app = express();
  app.post('/*name', express.raw({ type: () => true, limit: traffic.limits.bodyBytes }), (request, response) => {
    const url = `/${request.params.name.join('/')}`;
    const exchange = traffic.accept(POINTS, { method: 'POST', url, headers: {} });
    if (Buffer.isBuffer(request.body)) exchange.requestBody.replace(request.body);
    traffic.journal.keep(exchange.requestBody);
    response.on('close', () => traffic.closed(exchange));
    const gate: Gate = {
      holds: 0,
      proceed: () => {
        if (gate.holds > 0 || !traffic.open.has(exchange)) return false;
        if (!response.headersSent) response.status(204).end();
        return true;
      },
    };
    traffic.armory.offer('point', exchange, () => new RequestHold(exchange, gate));
    gate.proceed();
  });
  return app;
}
