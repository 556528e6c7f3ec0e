import { fold } from '../language/text.ts';
import type { Setting } from '../values/field.ts';
import { prepare, type Text } from '../values/parsers/found.ts';

const MAX_SIGNATURE_LENGTH = 200;

/** A message without quoted e-mail and without its signature, unless a second thought may stand in that. */
export function ownWords(message: string, setting: Setting): Text {
  const whole = prepare(message, setting);
  if (!whole.raw.includes('\n')) return whole;
  const { vocabulary } = whole;
  const lines = whole.raw.split('\n').filter((line) => !/^ ?>(?! ?\p{Sc}?\d[\d.,]*$)/u.test(line));
  const signs = (line: string) => line.trim() === '--' || vocabulary.words('signature').fills(fold(line.trim()));
  const signature = lines.findIndex((line, at) => at > 0 && signs(line));
  const tail = fold(
    lines
      .slice(signature)
      .filter((line) => !signs(line))
      .join('\n'),
  );
  // Beside a name, a signature has none of the small words that sentences are made of.
  const harmless =
    tail.length <= MAX_SIGNATURE_LENGTH &&
    !vocabulary.words('reservation', 'denial', 'no', 'change', 'cancel', 'wish', 'order').occursIn(tail);
  const kept = lines.slice(0, signature > 0 && harmless ? signature : undefined).join('\n');
  return kept.trim() === '' ? whole : prepare(kept, setting);
}
