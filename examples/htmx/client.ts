import './global.js';
import 'htmx-ext-sse';
import { element, setStatus } from '../shared/dom.js';

document.addEventListener('htmx:sseOpen', () => setStatus('Live', 'good'));
document.addEventListener('htmx:sseError', () => setStatus('Reconnecting…', 'busy'));
for (const type of ['htmx:sendError', 'htmx:responseError']) {
  document.addEventListener(type, () => (element('[role=alert]').textContent = 'The order could not be sent'));
}
document.addEventListener('htmx:beforeRequest', () => element('[role=alert]').replaceChildren());
// Until now the form would be sent by the browser itself.
element('form button').removeAttribute('disabled');
