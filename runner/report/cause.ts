// Why a finding happens: the few events that matter, beside the code.
import type { Cause, Quoted } from '../../core/cause/cause.js';
import { nameOf, SHOWN_LINES } from '../../core/cause/lines.js';
import { html, type Html } from './html.js';
import { badge, output, withCode } from './parts.js';

type Turn = Cause['order'][number];

const STYLES: Record<Turn['kind'], string> = {
  action: 'step',
  sent: 'plain',
  held: 'held',
  arrived: 'overtook',
  wrong: 'failed',
};

/** The best lines, and the route where the server may be at fault. */
export function placesOf({ source, route, serverRoute }: Cause, count = SHOWN_LINES): string {
  const lines = source.slice(0, count).map(nameOf).join(', ');
  if (!lines) return `no line of the page is known: see the server's ${serverRoute ?? route}`;
  return serverRoute ? `${lines}, or the server's ${serverRoute}` : lines;
}

/** Each line with its number, and without the indentation that all have. */
export function numbered({ excerpt }: Quoted): { line: number; text: string }[] {
  const { from = 1, lines = [] } = excerpt ?? {};
  const indent = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const width = String(from + lines.length).length;
  return lines.map((text, index) => ({
    line: from + index,
    text: `${String(from + index).padStart(width)}  ${text.slice(indent)}`,
  }));
}

export function causeSection(cause: Cause): Html {
  const { sentence, established, source, route, sentBy, stack, order } = cause;
  return html`<details class="scenario" open>
    <summary>
      ${established ? badge('good', 'shown by experiment') : badge('warn', 'not established')} <strong>Why</strong>
    </summary>
    <div class="evidence">
      <p class="why">${withCode(sentence)}</p>
      <div class="pair">
        <div>
          <div class="timeline order lanes-2">
            <div class="lanes" aria-hidden="true">
              <span class="time">ms</span>
              <div><span>page</span><span>server</span></div>
            </div>
            <ol class="moments" aria-label="The events that matter, in order">
              ${order.map(row)}
            </ol>
          </div>
          ${sentBy && code(sentBy, `sent ${route}`)} ${stack && output(stack)}
        </div>
        <div>
          ${source.length > 0 ? source.slice(0, SHOWN_LINES).map((one) => code(one)) : html`<p class="absent">${placesOf(cause).replace(/^n/, 'N')}.</p>`}
        </div>
      </div>
    </div>
  </details>`;
}

function row({ atMs, kind, text }: Turn): Html {
  const line = (from: string): Html => html`<line x1="${from}" x2="75%" y1="50%" y2="50%" />`;
  const at = (x: string, shape: Html): Html => html`<svg x="${x}" y="50%">${shape}</svg>`;
  const sign = (path: string): Html => html`<circle r="8" /><path class="sign" d="${path}" />`;
  const marks = {
    action: at('25%', html`<circle r="4.5" />`),
    sent: [line('25%'), at('75%', html`<path d="M-1 0l-8-4v8z" />`)],
    held: at('50%', sign('M-2-3v6M2-3v6')),
    arrived: [line('25%'), at('25%', html`<path d="M1 0l8-4v8z" />`)],
    wrong: at('25%', sign('M-3-3l6 6M3-3l-6 6')),
  }[kind];
  return html`<li class="${STYLES[kind]}">
    <span class="time">${atMs.toLocaleString('en-US')}</span><svg aria-hidden="true">${marks}</svg>
    <p>${withCode(text)}</p>
  </li>`;
}

function code(quoted: Quoted, note?: string): Html {
  const lines = numbered(quoted).map(({ line, text }) =>
    line === quoted.line ? html`<mark>${text}</mark>` : html`<span>${text}</span>`,
  );
  return html`<figure class="code ${note ? 'quiet' : 'bad'}">
    <figcaption><code>${nameOf(quoted)}</code> <span class="muted">${note}</span></figcaption>
    ${lines.length > 0 && html`<pre tabindex="0">${lines}</pre>`}
  </figure>`;
}
