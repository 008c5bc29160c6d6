// Writes one stream of React's own making. It needs `--conditions react-server`.
import { renderToPipeableStream } from 'react-server-dom-parcel/server.node';

const later = (value) => new Promise((resolve) => setImmediate(resolve, value));
const first = later({ title: 'Notes' });
renderToPipeableStream({
  long: 'é\n'.repeat(1000),
  bytes: new Uint8Array([10, 58, 10]),
  first,
  second: first.then(() => later({ comments: 3 })),
}).pipe(process.stdout);
