import type { RequestListener } from 'node:http';
import express from 'express';
import { RequestHold, type Gate } from '../session/barriers/hold.js';
import { POINTS } from '../model/exchange.js';
import type { CurrentSession } from '../session/session.js';

/** The gateway's own route: `POST /name` answers at once, unless a `holdPoint` keeps it waiting. */
export function pointsApp(current: CurrentSession): RequestListener {
  const app = express();
  app.post(
    '/*name',
    express.raw({ type: () => true, limit: current.session.limits.bodyBytes }),
    (request, response) => {
      const { session } = current;
      const url = `/${request.params.name.join('/')}`;
      const exchange = session.accept({ service: POINTS, method: 'POST', url, headers: {} });
      if (Buffer.isBuffer(request.body)) exchange.requestBody.replace(request.body);
      session.journal.keep(exchange.requestBody);
      response.on('close', () => current.session.closed(exchange));
      const gate: Gate = {
        holds: 0,
        proceed: () => {
          if (gate.holds > 0 || !session.open.has(exchange)) return false;
          if (!response.headersSent) response.status(204).end();
          return true;
        },
      };
      session.barriers.offer('point', exchange, () => new RequestHold(exchange, gate));
      gate.proceed();
    },
  );
  return app;
}
