import { createServer } from 'node:http';

const PAGE = `<!doctype html><p></p><script>
  new EventSource('/events').onmessage = (event) => (document.querySelector('p').textContent = event.data);
</script>`;

createServer((request, response) => {
  if (request.url !== '/events') response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  else response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: Hello\n\n');
}).listen(process.env.PORT, '127.0.0.1');
