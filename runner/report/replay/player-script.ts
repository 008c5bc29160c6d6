import type * as clock from './clock.js';
import type { PlayerData } from './player.js';

/** Runs in the report, from its source text: it can use nothing outside its own body. */
export function startPlayer(
  player: HTMLElement,
  { timeOn, sharedTime }: Pick<typeof clock, 'timeOn' | 'sharedTime'>,
): void {
  const { anchors, stops, startMs, tracks } = JSON.parse(player.dataset.replay!) as PlayerData;
  const slider = player.querySelector('input')!;
  const sides = (['before', 'after'] as const).map((side) => ({
    side,
    pane: player.querySelector(`.${side}`)!,
    rows: [...player.parentElement!.querySelectorAll<HTMLElement>(`.${side} .pictured [data-at]`)],
  }));

  const show = (sharedMs: number): void => {
    const told: string[] = [];
    for (const { side, pane, rows } of sides) {
      const now = timeOn(anchors, side, sharedMs);
      const { screens, spans, steps } = tracks[side];
      const carrier = document.getElementById(screens.findLast(({ atMs }) => atMs <= now)?.id ?? '');
      const image = pane.querySelector('img')!;
      image.hidden = !carrier;
      if (carrier) image.src = carrier.getAttribute('src') ?? carrier.getAttribute('value')!;
      const held = spans.filter(({ fromMs, toMs = Infinity }) => fromMs <= now && now < toMs).map(({ text }) => text);
      pane.querySelector('.holding')!.textContent = [...new Set(held)].join(' · ');
      const step = steps.findLast(([atMs]) => atMs <= now)?.[1] ?? '';
      pane.querySelector('.step')!.textContent = step;
      told.push(step);
      const current = rows.findLast((row) => Number(row.dataset.at) <= now && row.closest('.moments'));
      for (const row of rows) row.ariaCurrent = row === current ? 'step' : null;
    }
    const time = `${(sharedMs / 1000).toFixed(2)} s`;
    slider.valueAsNumber = Math.max(
      0,
      stops.findLastIndex((ms) => ms <= sharedMs + 0.001),
    );
    slider.ariaValueText = `${time}. ${told[0]}`;
    player.querySelector('output')!.textContent = time;
  };

  slider.addEventListener('input', () => {
    const index = slider.valueAsNumber;
    show(stops[index]!);
    // Stops that are a hair apart must not hold the keyboard back.
    slider.valueAsNumber = index;
  });
  for (const { side, rows } of sides) {
    for (const row of rows)
      row.addEventListener('click', () => show(sharedTime(anchors, side, Number(row.dataset.at))));
  }
  show(startMs);
}
