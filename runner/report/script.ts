import { sharedTime, timeOn } from './replay/clock.js';
import { startPlayer } from './replay/player-script.js';

/** Runs in the report, from its source text: it can use nothing outside its own body. */
function enhance(play: (player: HTMLElement) => void): void {
  for (const copy of document.querySelectorAll<HTMLImageElement>('img[data-same]')) {
    const carrier = document.getElementById(copy.dataset.same!)!;
    copy.src = carrier.getAttribute('src') ?? carrier.getAttribute('value')!;
  }

  for (const player of document.querySelectorAll<HTMLElement>('.player')) {
    const folded = player.closest('details:not([open])');
    if (folded) folded.addEventListener('toggle', () => play(player), { once: true });
    else play(player);
  }

  for (const slider of document.querySelectorAll<HTMLElement>('.slider')) {
    const input = slider.querySelector('input')!;
    const move = (): void => {
      slider.style.setProperty('--at', `${input.value}%`);
      input.setAttribute('aria-valuetext', `${input.value}% before, ${100 - input.valueAsNumber}% after`);
    };
    input.addEventListener('input', move);
    move();
    // Shots of an element can differ in size, and must still be drawn to one scale.
    const images = [...slider.querySelectorAll('img')];
    const widths = images.map((image) => Number(image.getAttribute('width')));
    images.forEach((image, index) => (image.style.width = `${(100 * widths[index]!) / Math.max(...widths)}%`));
  }

  const dialog = document.querySelector('dialog')!;
  dialog.addEventListener('click', () => dialog.close());
  for (const button of document.querySelectorAll('.zoom')) {
    button.addEventListener('click', () => {
      const { src, alt } = button.querySelector('img')!;
      dialog.querySelector('.full-size')!.replaceChildren(Object.assign(new Image(), { src, alt }));
      dialog.showModal();
    });
  }

  const reveal = (hash: string): void => {
    const target = document.getElementById(hash.slice(1));
    if (target instanceof HTMLDetailsElement) target.open = true;
  };
  for (const link of document.links) link.addEventListener('click', () => reveal(link.hash));
  reveal(location.hash);
}

const CLOCK = `{ timeOn: ${timeOn.toString()}, sharedTime: ${sharedTime.toString()} }`;

export const SCRIPT = `(${enhance.toString()})((player) => (${startPlayer.toString()})(player, ${CLOCK}));`;
