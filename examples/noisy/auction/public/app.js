// A live feed in a virtual list, a countdown, a number that wanders, and bids that wait out a lost connection.
const $ = (selector) => document.querySelector(selector);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const ROW_PX = 28;

sessionStorage.bidder ??= crypto.randomUUID();
const unsent = JSON.parse(sessionStorage.unsent ?? '{}');
let [feed, bids, failures, socket] = [[], {}, 0];

function renderFeed() {
  const first = Math.floor($('.window').scrollTop / ROW_PX);
  const rows = feed.slice(first, first + 7).map((textContent, index) => {
    return make('div', { className: 'row', textContent, style: `top: ${(first + index) * ROW_PX}px` });
  });
  $('.window > div').style.height = `${feed.length * ROW_PX}px`;
  $('.window > div').replaceChildren(...rows);
}

function renderBids() {
  sessionStorage.unsent = JSON.stringify(unsent);
  const rows = Object.entries({ ...bids, ...unsent }).map(([id, amount]) => {
    const row = make('li');
    row.append(
      make('b', { textContent: `€${amount}` }),
      make('small', { textContent: id in unsent ? 'Pending' : 'Accepted' }),
    );
    return row;
  });
  $('ul').replaceChildren(...rows);
}

function send(id) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: 'bid', id, amount: unsent[id] }));
}

function take(message) {
  if (message.type === 'state') {
    ({ feed, bids } = message);
    failures = 0;
    $('[role=status]').textContent = 'Live';
  } else if (message.type === 'accepted') {
    bids[message.id] = message.amount;
    delete unsent[message.id];
  } else {
    feed.unshift(message.text);
    $('#watchers').textContent = `${message.watchers} people are here`;
  }
  renderFeed();
  renderBids();
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/bidders/${sessionStorage.bidder}`);
  socket.onopen = () => Object.keys(unsent).forEach(send);
  socket.onmessage = ({ data }) => take(JSON.parse(data));
  socket.onclose = () => {
    $('[role=status]').textContent = 'Reconnecting…';
    setTimeout(connect, Math.min(500 * 2 ** failures++, 4000));
  };
}

$('form').onsubmit = (event) => {
  event.preventDefault();
  const id = crypto.randomUUID();
  unsent[id] = $('input').value;
  send(id);
  renderBids();
  event.target.reset();
};
$('.window').onscroll = renderFeed;
setInterval(
  () => ($('#closing').textContent = `Closes in ${59 - new Date().getMinutes()}m ${59 - new Date().getSeconds()}s`),
  250,
);
connect();
