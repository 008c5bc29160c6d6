// In German, and all of it `div`s with no roles: random tips and suggestions, a search, an order and its progress.
const $ = (selector) => document.querySelector(selector);
const div = (textContent, className = '') => Object.assign(document.createElement('div'), { textContent, className });

const cart = JSON.parse(localStorage.cart ?? '[]');
let search;

function toast(text, ms = 3000) {
  const note = $('.corner').appendChild(div(text));
  setTimeout(() => note.remove(), ms);
}

async function ask(url, init) {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(String(response.status));
  return response.json();
}

function renderCart() {
  localStorage.cart = JSON.stringify(cart);
  $('#cart').replaceChildren(div(`Im Korb: ${cart.length}`), ...cart.map((name) => div(`1 × ${name}`)));
  $('#order').disabled = cart.length === 0;
}

function resultOf(name) {
  const button = Object.assign(document.createElement('button'), { textContent: 'In den Korb' });
  button.onclick = () => {
    cart.push(name);
    renderCart();
    toast(`${name} liegt im Korb`);
  };
  const row = div('', 'row');
  row.append(div(name), button);
  return row;
}

async function find() {
  search?.abort();
  const { signal } = (search = new AbortController());
  $('#results').replaceChildren(div('', 'bone'), div('', 'bone'));
  try {
    const names = await ask(`/api/goods?q=${encodeURIComponent($('input').value)}`, { signal });
    $('#results').replaceChildren(...names.map(resultOf));
  } catch {
    if (!signal.aborted) $('#results').replaceChildren(div('Die Suche ist gerade gestört'));
  }
}

function follow(number) {
  $('#progress').replaceChildren(div(`Bestellung ${number}`));
  const source = new EventSource('/api/progress');
  source.onmessage = ({ data }) => $('#progress').append(div(data));
  source.addEventListener('done', () => source.close());
  source.onerror = () => source.readyState === EventSource.CLOSED && $('#progress').append(div('Keine Verbindung'));
}

$('#order').onclick = async () => {
  $('#order').disabled = true;
  const init = { method: 'POST', headers: { 'idempotency-key': crypto.randomUUID() } };
  const ordered = cart.length;
  try {
    const { number } = await ask('/api/orders', init).catch(() => ask('/api/orders', init));
    cart.splice(0, ordered);
    follow(number);
  } catch {
    toast('Die Bestellung hat nicht geklappt');
  }
  renderCart();
};

async function welcome() {
  navigator.sendBeacon('/api/views');
  const { tip, suggested } = await ask('/api/home').catch(() => ({
    tip: 'Der Laden ist gerade gestört',
    suggested: [],
  }));
  $('#tip').textContent = tip;
  $('#suggested').replaceChildren(...suggested.map((name) => div(`Wie wäre es mit: ${name}`)));
}

$('input').oninput = find;
document.onvisibilitychange = () => document.hidden || Promise.all([welcome(), find()]);
renderCart();
void Promise.all([welcome(), find()]);
