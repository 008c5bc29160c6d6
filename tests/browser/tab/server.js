// Each `/events` stream says `one`, and then whatever is posted to `/say/WORD`.
import { createServer } from 'node:http';

const streams = new Set();
let loads = 0;
const PAGE = `<!doctype html><p id="p">cached</p><script>
  window.log = [];
  document.addEventListener('visibilitychange', () => log.push(document.visibilityState));
  const source = new EventSource('/events');
  source.onmessage = ({ data }) => log.push(data);
  source.onerror = () => { log.push('error'); source.close(); };
  if (location.hash) fetch('/loads').then(async (response) => (p.textContent = await response.text()));
</script>`;

createServer(({ url }, response) => {
  if (url === '/events') {
    streams.add(response.writeHead(200, { 'content-type': 'text/event-stream' }));
    response.write('data: one\n\n');
  } else if (url.startsWith('/say/')) {
    for (const stream of streams) stream.write(`data: ${url.slice(5)}\n\n`);
    response.end();
  } else if (url === '/loads') response.end(++loads === 1 ? 'cached' : 'changed');
  else response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
}).listen(process.env.PORT, '127.0.0.1');
