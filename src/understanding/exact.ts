import type { Command, Situation, Understanding } from '../conversation/understanding.ts';
import { own } from '../json.ts';
import { secretKindOf } from '../secrets/fields.ts';
import type { Field, Reading } from '../values/field.ts';
import { findValues } from '../values/find.ts';
import { read, says, type Text } from '../values/parsers/found.ts';
import { asValue } from '../values/parsers/positions.ts';
import { readYesNo } from '../values/parsers/yes-no.ts';
import { readWhole } from '../values/read.ts';
import { commandFor, exactAct } from './acts.ts';
import { commandsFor } from './answers.ts';
import { readBareText } from './bare-text.ts';
import { askedIn } from './consent.ts';
import { ownWords } from './message.ts';
import { awaitsConsent } from './reader.ts';
import { inScope } from './verify.ts';

function readField(text: Text, field: Field, situation: Situation): Reading | undefined {
  const { types, task, question } = situation;
  if (field.type === 'text' && !own(types, 'text') && !secretKindOf(field)) return readBareText(text, field, situation);
  return readWhole(text, { ...field, question: field.question ?? question }, types, { subject: task?.subject });
}

/** A yes or no that answers no `yes/no` field: consent, a reply to an offer of one thing, or courtesy. */
function readStance(text: Text, situation: Situation): Command[] | undefined {
  const granted = readYesNo(text, askedIn(situation));
  if (granted === undefined) return undefined;
  if (awaitsConsent(situation)) return [{ type: 'consent', granted }];
  const [field] = situation.asking;
  if (!field) return [{ type: 'small-talk', kind: granted ? 'acknowledgement' : 'goodbye' }];
  const [only, another] = field.choices ?? [];
  if (!only || (another && granted)) return undefined;
  return granted
    ? commandsFor(field, read(asValue(field, [only.value])), situation)
    : [{ type: 'none', name: field.name }];
}

/** The commands of a message whose every character is accounted for. */
export function exactCommands(text: Text, situation: Situation): Command[] | undefined {
  const { asking, scope } = situation;
  if (scope === 'earlier' || scope === 'postponed') return undefined;
  const answer = (fields: readonly Field[]) => {
    const [first, another] = fields.flatMap((field) => {
      const reading = readField(text, field, situation);
      return reading && reading.status !== 'unread' ? [commandsFor(field, reading, situation)] : [];
    });
    // A bare value goes to the first field that it fits. Words around it may say which is meant.
    if (
      asking.length > 1 &&
      asking
        .filter((field) => findValues(text, field, situation.types).some(({ marked }) => marked))
        .some(({ type }, _, all) => type !== all[0]?.type)
    )
      return undefined;
    return another && says(text, 'frame') ? undefined : first;
  };
  const act = exactAct(text.folded, text);
  const command = act && commandFor(act, text, situation);
  // A label wins over a phrase of the language, and a phrase over any other value: "Cancel" is no one's name.
  const isClosed = ({ choices, type }: Field) => choices !== undefined || type === 'yes/no';
  const stance = () => readStance(text, situation);
  return (
    answer(asking.filter((field, at) => isClosed(field) && (command !== undefined || at === 0))) ??
    (awaitsConsent(situation) && command?.type !== 'small-talk' ? stance() : undefined) ??
    (command ? [command] : undefined) ??
    (act === 'menu' ? undefined : answer(asking)) ??
    stance()
  );
}

/**
 * What a message means, if the whole of it is a button, a position, a label, a value or a phrase of the language.
 * It is pure, and needs no model.
 */
export function readExact(message: string, situation: Situation): Understanding | undefined {
  const commands = exactCommands(ownWords(message, situation.setting), situation);
  return commands && { reader: 'exact', commands: commands.filter((command) => inScope(command, situation)) };
}
