import { own } from '../../json.ts';

/** Your own grades for models, by name. They come before the paper's. */
export type Capabilities = Readonly<Record<string, number>>;

const GRADES = [
  [/llama.?3.*70b/i, 3],
  [/llama.?3.*8b/i, 2],
  [/gpt.?3\.?5/i, 1],
] as const;

/** A model's grade: as given, with or without its provider; else the paper's; else 0. */
export function capabilityOf(model: string, given: Capabilities = {}): number {
  const named = own(given, model) ?? own(given, model.slice(model.indexOf('/') + 1));
  return named ?? GRADES.find(([pattern]) => pattern.test(model))?.[1] ?? 0;
}

/** The share of pairs of agents that use different models. */
export function heterogeneityOf(models: readonly string[]): number {
  const seen = new Map<string, number>();
  let different = 0;
  for (const [before, model] of models.entries()) {
    different += before - (seen.get(model) ?? 0);
    seen.set(model, (seen.get(model) ?? 0) + 1);
  }
  return models.length < 2 ? 0 : different / ((models.length * (models.length - 1)) / 2);
}
