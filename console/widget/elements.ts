import { type Control, pickedText, SETTLE_MS } from '../client/controls.ts';
import type { Labels } from './labels.ts';

/** Makes an element. Strings among its children become text nodes, so nothing is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>> = {},
  ...children: readonly (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A button that does one thing. */
export function button(text: string, act: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, text);
  made.addEventListener('click', () => made.ariaDisabled !== 'true' && act());
  return made;
}

/** Puts new controls in the place of the old. Their buttons do nothing at first. */
export function offer(place: HTMLElement, controls: readonly HTMLElement[]): void {
  place.replaceChildren(...controls);
  for (const each of place.querySelectorAll('button')) {
    each.ariaDisabled = 'true';
    setTimeout(() => each.removeAttribute('aria-disabled'), SETTLE_MS);
  }
}

/** The buttons or the picker for the open question. */
export function controlElements(control: Control, labels: Labels, send: (text: string) => void): HTMLElement[] {
  switch (control.kind) {
    case 'yes/no':
      return [labels.yes, labels.no].map((text) => button(text, () => send(text)));
    case 'one':
      return control.choices.map((text) => button(text, () => send(text)));
    case 'several': {
      const boxes = control.choices.map((value) => element('input', { type: 'checkbox', value }));
      const picked = () => boxes.filter((box) => box.checked).map((box) => box.value);
      return [
        ...boxes.map((box) => element('label', {}, box, box.value)),
        button(labels.use, () => send(picked().join(', '))),
      ];
    }
    case 'picker': {
      const input = element('input', { type: control.type, 'aria-label': labels[control.type], required: '' });
      return [input, button(labels.use, () => input.reportValidity() && send(pickedText(control.type, input.value)))];
    }
  }
}
