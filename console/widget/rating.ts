import { button, element } from './elements.ts';
import type { Labels } from './labels.ts';

const SCORES = [1, 2, 3, 4, 5];

/** Asks for a score, which is sent at once, and then for a comment. `done` is told when the box has gone. */
export function ratingElement(
  labels: Labels,
  rate: (score: number, comment?: string) => Promise<unknown>,
  done: () => void,
): HTMLElement {
  let given = 0;
  const note = element('p', { class: 'note', role: 'status' });
  const comment = element('input', { 'aria-label': labels.comment, placeholder: labels.comment, maxlength: '1000' });
  const form = element('form', { hidden: '' }, comment, element('button', {}, labels.use));
  const buttons = SCORES.map((score) => button(String(score), () => pick(score), { 'aria-pressed': 'false' }));
  const scores = element('div', { class: 'controls' }, ...buttons);

  async function send(score: number, text?: string): Promise<boolean> {
    const arrived = await rate(score, text).then(
      () => true,
      () => false,
    );
    note.textContent = arrived ? labels.rated : labels.unrated;
    return arrived;
  }

  async function pick(score: number): Promise<void> {
    if (!(await send(score))) return;
    given = score;
    for (const each of buttons) each.ariaPressed = String(each.textContent === String(score));
    form.hidden = false;
    form.scrollIntoView({ block: 'nearest' });
  }

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (!(await send(given, comment.value))) return;
    scores.remove();
    form.remove();
    done();
  });
  return element('fieldset', {}, element('legend', {}, labels.rate), scores, note, form);
}
