// A list of $ROWS rows in two orders. With $RACE, a late answer replaces a newer one.
import { createServer } from 'node:http';

const word = (number) => number.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)));
const rows = Array.from({ length: Number(process.env.ROWS ?? 20) }, (_, number) => `Customer ${word(number)}`);
const page = `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<button id="newest">Newest</button><button id="oldest">Oldest</button><h1></h1><ul></ul>
<script>
  let wanted;
  newest.onclick = oldest.onclick = async ({ target: { id } }) => {
    wanted = id;
    const names = await (await fetch(location.pathname + '/' + id)).json();
    if (id !== wanted && ${!process.env.RACE}) return;
    document.querySelector('ul').innerHTML = names.map((name) => '<li>' + name).join('');
    document.querySelector('h1').textContent = id;
  };
</script>`;

createServer(({ url }, response) => {
  const [, , order] = url.split('/');
  if (!order) return response.setHeader('content-type', 'text/html').end(page);
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(order === 'newest' ? rows.toReversed() : rows));
}).listen(process.env.PORT, '127.0.0.1');
