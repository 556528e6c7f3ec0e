import type { Reply } from '../../src/server/schemas.ts';

/** What a chat offers beside its text box. The customer can always type instead. */
export type Control =
  | { readonly kind: 'yes/no' }
  | { readonly kind: 'one' | 'several'; readonly choices: readonly string[] }
  | { readonly kind: 'picker'; readonly type: 'date' | 'time' };

/** How long new buttons ignore taps, since the second half of a double tap was meant for the old ones. */
export const SETTLE_MS = 700;

/** Which keyboard a phone shows, and what a browser may fill in. */
export interface Keyboard {
  readonly inputMode: 'text' | 'email';
  readonly autoComplete: string;
  /** Set where what is typed is to show as dots. */
  readonly type?: 'password';
}

// Numbers keep the full keyboard: a customer must be able to write "cancel" at any question.
const KEYBOARDS = new Map<string, Keyboard>([
  ['phone', { inputMode: 'text', autoComplete: 'tel' }],
  ['email', { inputMode: 'email', autoComplete: 'email' }],
  ['code', { inputMode: 'text', autoComplete: 'one-time-code' }],
  ['card', { inputMode: 'text', autoComplete: 'cc-number' }],
  ['secret', { inputMode: 'text', autoComplete: 'off', type: 'password' }],
]);

const onlyField = (asking: Reply['asking']) => (asking?.fields.length === 1 ? asking.fields[0] : undefined);

/** The control for the open question. One that wants several values has none: a bare value could be any of them. */
export function controlFor(asking: Reply['asking']): Control | undefined {
  const { type, choices } = onlyField(asking) ?? {};
  if (choices?.length) return { kind: type === 'some of' ? 'several' : 'one', choices };
  if (type === 'confirm' || type === 'yes/no') return { kind: 'yes/no' };
  return type === 'date' || type === 'time' ? { kind: 'picker', type } : undefined;
}

/** The keyboard for the open question. */
export function keyboardFor(asking: Reply['asking']): Keyboard {
  const { type = '', secret = type } = onlyField(asking) ?? {};
  return KEYBOARDS.get(secret) ?? { inputMode: 'text', autoComplete: 'off' };
}

/** Whether a message may hold a secret, and so must not be kept in the browser. The server knows better, but only later. */
export function maybeSecret(text: string, asking: Reply['asking']): boolean {
  const isAsked = asking?.fields.some(({ secret }) => secret);
  return isAsked || /\d(?:[ .-]?\d){3}|[a-z]\d|\d[a-z]{3}/i.test(text);
}

/** A picker's value as a message. A bare 09:30 could be the evening, and would be asked about. */
export function pickedText(type: 'date' | 'time', value: string): string {
  if (type === 'date') return value;
  const [hours = 0, minutes = 0] = value.split(':').map(Number);
  return `${hours % 12 || 12}:${String(minutes).padStart(2, '0')} ${hours < 12 ? 'am' : 'pm'}`;
}
