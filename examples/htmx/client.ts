import './global.js';
import 'htmx-ext-sse';
import { setStatus } from '../shared/dom.js';

document.addEventListener('htmx:sseOpen', () => setStatus('Live', 'good'));
document.addEventListener('htmx:sseError', () => setStatus('Reconnecting…', 'busy'));
