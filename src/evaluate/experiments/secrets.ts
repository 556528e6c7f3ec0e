import type { Json } from '../../json.ts';
import { isDistinctive, maskEchoes } from '../../secrets/echoes.ts';
import { createNumbering } from '../../secrets/numbering.ts';
import { maskData } from '../../secrets/records.ts';
import type { Trial } from './results.ts';
import type { Toolbox } from './toolbox.ts';

/**
 * A trial with handles for the secrets that real tools gave. Where one went on into an argument, the ground truth gets the
 * same handle, so the score stays. What a profile makes up is left as it is.
 */
export function withoutToolSecrets(trial: Trial, toolboxes: readonly Toolbox[]): Trial {
  const { replace, known: found } = createNumbering();
  // A look-up is no entry, and may still be where an argument's secret came from.
  for (const { recorded } of toolboxes)
    for (const { reply } of recorded.values()) maskData(reply.returns ?? null, { replace });
  const entries = trial.entries.map((entry) => {
    if (entry.type === 'error') return { ...entry, text: String(maskData(entry.text, { replace })) };
    const result = entry.type === 'call' ? entry.result : undefined;
    return result === undefined ? entry : { ...entry, result: maskData(result, { replace }) };
  });
  const known = found().filter(([, secret]) => isDistinctive(secret));
  const asNumber = new Map(known.map(([handle, secret]) => [Number(secret), handle]));
  const text = JSON.stringify({ ...trial, entries }, (_, value: Json) =>
    typeof value === 'string'
      ? maskEchoes(value, known)
      : typeof value === 'number'
        ? (asNumber.get(value) ?? value)
        : value,
  );
  return JSON.parse(text);
}
