// A live feed over a WebSocket. Everything is in memory, so a restart forgets it.
import { WebSocketServer } from 'ws';
import { pick, serve } from '../serve.js';

const NAMES = ['Ada', 'Bo', 'Chen', 'Dara', 'Eli', 'Femi'];
const event = () => `${pick(NAMES)} ${pick(['joined', 'left', 'is watching', 'asked for a photo'])}`;
const feed = Array.from({ length: 300 }, (_, lot) => `Lot ${300 - lot} was sold`);
/** Each bidder's bids, by their ids. */
const bids = new Map();

const sockets = new WebSocketServer({ server: serve(4102).server });
const tell = (socket, message) => socket.send(JSON.stringify(message));

sockets.on('connection', (socket, { url }) => {
  const own = bids.get(url) ?? bids.set(url, {}).get(url);
  tell(socket, { type: 'state', feed, bids: own });
  socket.on('error', () => socket.terminate());
  socket.on('message', (data) => {
    const { id, amount } = JSON.parse(data);
    own[id] = amount;
    tell(socket, { type: 'accepted', id, amount });
  });
});

setInterval(() => {
  feed.unshift(event());
  feed.pop();
  const watchers = 20 + Math.floor(Math.random() * 3);
  for (const socket of sockets.clients) tell(socket, { type: 'event', text: feed[0], watchers });
}, 1300);
