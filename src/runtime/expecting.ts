import type { Context } from '../conversation/context.ts';
import { answersOf, secrecyOf } from '../conversation/dialogue/secrecy.ts';
import { situationOf } from '../conversation/dialogue/situation.ts';
import { fieldsOf } from '../conversation/engine/fields.ts';
import type { State } from '../conversation/state.ts';
import { type AskedField, type SecretName, secretAskedBy, secretInQuestion } from '../secrets/fields.ts';
import { holdsHandle } from '../secrets/handles.ts';
import { type Expecting, expectingFor } from '../secrets/message.ts';
import { asksForReference } from '../secrets/references.ts';
import { findPhones } from '../values/parsers/contact.ts';
import { prepare } from '../values/parsers/found.ts';
import type { Workflow } from '../workflow/tree.ts';

const secretsOf = (fields: readonly AskedField[]) => fields.flatMap((field) => secretAskedBy(field) ?? []);

/** Whether any words at all can be the answer to a secret field. */
const takesWords = (field: AskedField) =>
  field.type === 'secret' || (field.type === 'text' && (secretAskedBy(field) ?? 'cardNumber') !== 'cardNumber');

/**
 * The most that a message could be expected to be, since a person or a model can ask for anything. What holds no secret even
 * so needs no look at its conversation.
 */
export const ANYTHING: Expecting = { asked: ['password', 'pin', 'cardNumber'], alone: true };

const askable = new WeakMap<readonly Workflow[], Required<Pick<Expecting, 'asked' | 'alone'>>>();

/** What a message may be that overtakes a question of these workflows. `undefined` when none asks for a secret. */
export function askableIn(workflows: readonly Workflow[]) {
  let found = askable.get(workflows);
  if (!found) {
    const fields = workflows.flatMap((workflow) => fieldsOf(workflow).map(({ field }) => field));
    found = { asked: [...new Set(secretsOf(fields))], alone: fields.some(takesWords) };
    askable.set(workflows, found);
  }
  return found.asked.length > 0 ? found : undefined;
}

/** Digits alone, or five to eight among words. Fewer are too like an amount, and more too like a phone number. */
const LIKE_A_CODE = /^[\d\s.-]+$|(?<![\d\p{Sc}][ .,-]?)\d{3}[ -]?\d{2,5}(?![ .,-]?\d)/u;

/** What a message that is heard in this state may be the answer to. */
export function expectingIn(state: State, context: Context, now: number, text: string): Expecting {
  const situation = situationOf(state, context, now);
  const { waiting, inPlay, busy, verification, lastSaid } = secrecyOf(state, context);
  const read = () => {
    const commands = context.readExact(text, situation)?.commands ?? [];
    const answers = commands.some(({ type }) => type === 'answer' || type === 'correct' || type === 'doubt');
    // A number in a sentence is not exact, and is still no code when it is a phone number that is asked for.
    const phones = situation.asking.some(({ type }) => type === 'phone')
      ? findPhones(prepare(text, situation.setting))
      : [];
    return { answers: answers || phones.length > 0, isCommand: commands.length > 0 && !answers };
  };
  const open = expectingFor(situation.asking);
  const asked = new Set<SecretName>(secretsOf([...situation.asking, ...waiting, ...(busy ? inPlay : [])]));
  let { alone = false, instead } = open;

  // A person, or a model in an open step, asks in words alone.
  if (situation.asking.length === 0 && lastSaid) {
    const secret = secretInQuestion(lastSaid);
    if (secret) asked.add(secret);
    else if (asksForReference(lastSaid)) instead = 'reference';
    // Once it has been given, the customer's next words are words again.
    const isGiven = situation.history
      .slice(situation.history.findLastIndex(({ from }) => from !== 'customer') + 1)
      .some((said) => holdsHandle(said.text));
    alone = (secret !== undefined && !isGiven) || (busy && inPlay.some(takesWords));
  }

  // Digits that answer no open question are most likely the verification's code, typed too soon or too late.
  const strays = verification === 'running' || (verification === 'unproved' && LIKE_A_CODE.test(text));
  if (strays && !asked.has('pin') && !instead?.startsWith('reference') && !read().answers) {
    asked.add('pin');
    alone = false;
  }
  return {
    asked: [...asked],
    alone: alone && (/\d/.test(text) || !read().isCommand),
    anyWord: open.anyWord,
    instead,
    passwordAhead: secretsOf(inPlay).includes('password'),
    phoneGiven: answersOf(state).some(({ field }) => field.type === 'phone'),
  };
}
