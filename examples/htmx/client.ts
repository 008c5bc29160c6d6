import './global.js';
import 'htmx-ext-sse';
import { setStatus } from '../shared/dom.js';

document.addEventListener('htmx:sseOpen', () => setStatus('Live', 'good'));
document.addEventListener('htmx:sseError', () => setStatus('Reconnecting…', 'busy'));
for (const type of ['htmx:sendError', 'htmx:responseError']) {
  document.addEventListener(type, () => setStatus('The order could not be sent', 'bad'));
}
