import { readBare, readBareStance, readValue } from '../../values/read.ts';
import { MAX_READ_LENGTH, says } from '../../values/scan.ts';
import type { Command, LocalReading, Situation } from '../commands.ts';
import { type Analysis, analyse } from './analysis.ts';
import { answering, mayCorrect, readInOrder, readReopening, readValues, readWhole } from './answers.ts';
import { asksForPerson, beforeLack, isAboutCancelling, readLack, readSmallTalk, readSteering } from './control.ts';
import { readConsent, readVerdict } from './verdict.ts';

const only = (command: Command | undefined): LocalReading | undefined => command && { commands: [command], rest: '' };

/** The messages that are not searched: the commonest, and those too long to be anything but free text. */
function readQuickly(text: string, { asking, confirming, setting, types }: Situation): LocalReading | undefined {
  const granted = confirming ? readBareStance(text) : undefined;
  if (granted !== undefined) return only({ type: 'consent', granted });
  const [field, another] = asking;
  if (!field || another) return undefined;
  const long = text.length > MAX_READ_LENGTH ? readValue(text, field, setting, types) : undefined;
  const value = long?.status === 'read' ? long.value : readBare(text, field, setting, types);
  return value === undefined ? undefined : answering(field, value);
}

function readReply(analysis: Analysis): LocalReading | undefined {
  const { asking, confirming } = analysis.situation;
  const values = readValues(analysis);
  if (!confirming && asking.length === 0) return values?.rest === '' && mayCorrect(analysis) ? values : undefined;
  const disputed = only(readReopening(analysis));
  if (disputed || confirming) return disputed ?? only(readConsent(analysis)) ?? values;
  const complete = values !== undefined && values.commands.length >= asking.length;
  return (
    readVerdict(analysis, values) ??
    readWhole(analysis, values) ??
    (complete ? values : (readInOrder(analysis) ?? values))
  );
}

function readAnalysed(analysis: Analysis): LocalReading | undefined {
  const { scan, clauses, situation, topic } = analysis;
  if (asksForPerson(scan, clauses)) return only({ type: 'person' });
  const steering = readSteering(analysis);
  // "Keep it" turns down an offer to cancel.
  if (steering?.type === 'keep' && situation.confirming && isAboutCancelling(topic)) {
    return says(scan, 'yes') ? undefined : only({ type: 'consent', granted: false });
  }
  const answer = situation.asking.length > 0 && !steering ? beforeLack(analysis) : undefined;
  const given = answer ? readMessage(answer, situation) : undefined;
  if (given?.rest === '' && given.commands.every(({ type }) => type === 'answer')) return given;
  return only(steering) ?? readReply(analysis) ?? only(readSmallTalk(analysis) ?? readLack(analysis));
}

/** What a message means, as far as it can be told without a model. Whatever is not safe to act on is left in `rest`. */
export function readMessage(message: string, situation: Situation): LocalReading {
  const text = message.trim();
  const reading =
    readQuickly(text, situation) ??
    (text.length > MAX_READ_LENGTH ? undefined : readAnalysed(analyse(text, situation)));
  return reading ?? { commands: [], rest: text };
}
