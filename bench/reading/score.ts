import type { Command } from '../../src/conversation/commands.ts';
import { type Json, sameJson } from '../../src/json.ts';
import { handleFor } from '../../src/secrets/handles.ts';
import { expectingFor, maskMessage } from '../../src/secrets/message.ts';
import type { Case } from './case.ts';

/** `wrong` is a wrong value or consent that was accepted. */
export type Outcome = 'right' | 'asked-again' | 'wrong';

/** A case's text as the readers see it, and the digits behind each handle in it. */
export function mask({ text, situation }: Case): { text: string; secrets: Map<Json, string> } {
  const secrets = new Map<Json, string>();
  const masked = maskMessage(text, expectingFor(situation.asking), ({ kind, value }) => {
    const handle = handleFor(kind, value, 'a'.repeat(secrets.size + 1));
    secrets.set(handle, value);
    return handle;
  });
  return { text: masked, secrets };
}

/** How the commands that were read from a case compare with its labels. */
export function outcomeOf(
  { expected }: Case,
  commands: readonly Command[],
  secrets: ReadonlyMap<Json, string>,
): Outcome {
  const consent = commands.find((command) => command.type === 'consent')?.granted;
  if (expected.kind === 'no-consent') return consent ? 'wrong' : 'right';
  const ends =
    consent === false || commands.some(({ type }) => type === 'cancel' || type === 'person' || type === 'none');
  const values = commands.filter((command) => command.type === 'answer' || command.type === 'correct');
  if (expected.kind === 'consent') return consent ? 'right' : ends || values.length > 0 ? 'wrong' : 'asked-again';
  const matches = Object.entries(expected.values).map(([name, value]) => {
    const taken = values.find((command) => command.name === name);
    return taken && sameJson(secrets.get(taken.value) ?? taken.value, value);
  });
  if (consent || ends || matches.includes(false)) return 'wrong';
  if (!matches.includes(undefined)) return 'right';
  // The right value under another field's name is a wrong value too.
  const misplaced = values.some(
    ({ name, value }) =>
      !(name in expected.values) && typeof value === 'string' && Object.values(expected.values).includes(value),
  );
  return misplaced ? 'wrong' : 'asked-again';
}

/** The counts of some cases' outcomes. */
export function tally(outcomes: readonly Outcome[]): {
  cases: number;
  right: number;
  askedAgain: number;
  wrong: number;
} {
  const count = (outcome: Outcome) => outcomes.filter((each) => each === outcome).length;
  return { cases: outcomes.length, right: count('right'), askedAgain: count('asked-again'), wrong: count('wrong') };
}
