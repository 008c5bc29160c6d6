import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const scripts = Array.from({ length: 10 }, (_, index) => `<script src="/${index}.js"></script>`).join('');
const PAGE = `<!doctype html><link rel="icon" href="data:,">${scripts}<input><button>Send</button><ul></ul><script>
  document.querySelector('button').onclick = async () => {
    const reply = document.querySelector('ul').appendChild(document.createElement('li'));
    const { body } = await fetch('/reply', { method: 'POST', body: document.querySelector('input').value });
    for await (const text of body.pipeThrough(new TextDecoderStream())) reply.append(text.replaceAll('data:', ''));
  };
</script>`;

async function reply(response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (let word = 0; word < 20; word++) await sleep(5, response.write('data: word\n\n'));
  response.end('data: The end.\n\n');
}

createServer((request, response) => {
  if (request.url === '/reply') void reply(response);
  else if (request.url === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  else response.writeHead(200, { 'content-type': 'text/javascript' }).end(`// ${'x'.repeat(20_000)}`);
}).listen(process.env.PORT);
