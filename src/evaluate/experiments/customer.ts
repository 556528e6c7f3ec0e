import { fieldsOf } from '../../conversation/engine/fields.ts';
import { titleOf } from '../../conversation/speech/showing.ts';
import { own } from '../../json.ts';
import type { ChatModel, ModelMessage } from '../../models/model.ts';
import { hasTopic, wordsOf } from '../../routing/words.ts';
import { type Project, sourceNamed } from '../../runtime/project.ts';
import { verifierOf, withChildren } from './procedure.ts';
import { answerOf, type Profile } from './profile.ts';

/** A question that a customer is ready for, with their answer. */
export interface Cue {
  readonly name: string;
  readonly type: string;
  readonly question: string;
  readonly answer: string;
}

/** Gives the customer's next message, or nothing when they leave. Whatever the method, they see only its words. */
export type Customer = (heard: string) => Promise<string | undefined>;

/** A customer leaves after so many messages in a row that ask nothing they know of, or that they have heard before. */
const PATIENCE = 3;
const LEAST_LIKENESS = 0.2;
/** The fit of a cue whose question was put word for word. */
const QUOTED = 2;
const WEIGHTS = { topic: 1, value: 0.7, common: 0.6, function: 0.12 };
const CLOSED_QUESTION =
  /(?:^|[.!?,:]\s+)(?:shall|should|would|do|does|did|is|are|may|can i|have|will)\b[^.!?]*\?|\bconfirm\b/i;
const LEAVING = '[leaves]';

/** Other words by which a value of a built-in type is asked for. */
const TYPE_WORDS: Readonly<Record<string, string>> = {
  phone: 'phone mobile telephone number',
  code: 'verification code digit',
  address: 'address street city state zip country',
  money: 'amount much',
  date: 'date day when',
  email: 'email',
};

/** All that a customer can be asked: what the rehearsal asked, their other answers, who they are and what they want. */
export function cuesFor(project: Project, profile: Profile, rehearsed: readonly Cue[]): Cue[] {
  const { workflow } = sourceNamed(project, profile.workflow);
  const fields = withChildren(project, [workflow, verifierOf(project) ?? workflow]).flatMap(fieldsOf);
  const others = Object.keys(profile.answers ?? {}).flatMap((name) => {
    const { type = 'text', question = '' } = fields.find(({ field }) => field.name === name)?.field ?? {};
    const known = rehearsed.some((cue) => cue.name === name);
    return known ? [] : [{ name, type, question, answer: answerOf(profile, name) ?? '' }];
  });
  const cue = (name: string, question: string, answer: string) => ({ name, type: 'text', question, answer });
  const id =
    profile.customerId === undefined ? [] : [cue('customer_id', 'What is your customer ID?', `${profile.customerId}`)];
  const requests = [
    'How can I help or assist you today? What do you need?',
    'Which of these would you like to do?',
    'Could you put it another way?',
  ];
  return [
    ...rehearsed,
    ...others,
    ...id,
    ...requests.map((question) => cue('request', question, titleOf(workflow))),
    cue('person', 'Would you like me to pass you to a colleague, a person or a human?', 'No'),
  ];
}

function vectorOf(text: string): Map<string, number> {
  return new Map(wordsOf(text).map(({ stem, kind }) => [stem, WEIGHTS[kind]]));
}

function likeness(a: string, b: string): number {
  const [first, second] = [vectorOf(a), vectorOf(b)];
  const shared = [...first].reduce((sum, [stem, weight]) => sum + weight * (second.get(stem) ?? 0), 0);
  return shared === 0 ? 0 : shared / (Math.hypot(...first.values()) * Math.hypot(...second.values()));
}

const REQUEST = /\?|\b(?:please|need|provide|tell me|let me know)\b|^(?:enter|type|send|give|share|reply|read)\b/i;
const POINTS_BACK = /\b(?:it|that|them|those|this|one)\b/i;
const SAYS_HOW =
  /\b(?:enter|type|paste|input|send|give|share|reply|read|provide|tell|let|know|here|below|back|chat|receive|arrives?|get|have|once|when|now|please)\b/gi;

/** Whether a request names nothing, and only points at what was said before it: "Please enter it here." */
function pointsBack(request: string): boolean {
  return POINTS_BACK.test(request) && !hasTopic(wordsOf(request.replace(SAYS_HOW, '')));
}

/** The sentences of a message that ask, or else its last. */
function askingIn(text: string): string {
  const sentences = text.split(/(?<=[.!?])\s+|\n+/).filter((sentence) => sentence.trim() !== '');
  const asking = sentences.filter((sentence) => REQUEST.test(sentence));
  return asking.length > 0 ? asking.join(' ') : (sentences.at(-1) ?? '');
}

function fitOf({ name, type, question }: Cue, heard: string): number {
  if (question !== '' && heard.trimEnd().endsWith(question)) return QUOTED;
  const asking = askingIn(heard);
  const closed = type === 'confirm' || type === 'yes/no' || name === 'person';
  const named = closed ? '' : `${name} ${own(TYPE_WORDS, type) ?? ''}`;
  const subject = pointsBack(asking) ? heard : asking;
  const words = Math.max(likeness(subject, askingIn(question)), likeness(subject, named));
  const fit = 0.75 * words + 0.25 * likeness(heard, `${question} ${named}`);
  // "Shall I use that address?" and "What is the address?" share their words, and differ in form.
  return closed === CLOSED_QUESTION.test(asking) ? fit : fit * 0.6;
}

/** A customer who answers with the cue that is most like the question, and agrees to any other yes-or-no question. */
export function scriptedCustomer(cues: readonly Cue[]): Customer {
  const used = new Set<Cue>();
  const heardBefore = new Set<string>();
  let idle = 0;
  return async (heard) => {
    // "I have sent a code to your phone. Please enter it." does not ask for the phone again, but for what comes next.
    const isVague = pointsBack(askingIn(heard)) && !CLOSED_QUESTION.test(askingIn(heard));
    const next = isVague
      ? cues.find((cue) => !used.has(cue) && cue.type !== 'confirm' && cue.type !== 'yes/no')
      : undefined;
    const fits = cues.map((cue) => {
      const fit = fitOf(cue, heard);
      const staleness = isVague && fit < QUOTED ? 0.3 : 0.8;
      return {
        cue,
        fit: Math.max(fit * (used.has(cue) ? staleness : 1), cue === next && REQUEST.test(heard) ? LEAST_LIKENESS : 0),
      };
    });
    // Of two answers to one question, the first comes first and the last repeats.
    const { cue, fit } = fits.reduce((best, each) =>
      each.fit > best.fit || (each.fit === best.fit && used.has(best.cue)) ? each : best,
    );
    const known = fit >= LEAST_LIKENESS;
    const closed = CLOSED_QUESTION.test(askingIn(heard));
    const news = (known && !used.has(cue)) || ((known || closed) && !heardBefore.has(heard));
    idle = news ? 0 : idle + 1;
    heardBefore.add(heard);
    if (idle >= PATIENCE) return undefined;
    if (known) used.add(cue);
    if (known) return cue.answer;
    if (/\banything else\b/i.test(heard)) return 'No, thank you.';
    return closed ? 'Yes' : heard.includes('?') ? "I don't know." : 'OK.';
  };
}

/** A model in the part that `system` describes. It replies to each message of the agent, and remembers them all. */
export function rolePlay(model: ChatModel, system: string, maxTokens: number): (heard: string) => Promise<string> {
  const messages: ModelMessage[] = [];
  return async (heard) => {
    messages.push({ role: 'user', content: heard || '(The agent says nothing.)' });
    const { text } = await model.chat({ system, messages: [...messages], maxTokens });
    messages.push({ role: 'assistant', content: text });
    return text;
  };
}

/** A customer played by a model, which is told the profile's answers and nothing of the tools. */
export function modelCustomer(model: ChatModel, { opening }: Profile, cues: readonly Cue[]): Customer {
  const facts = cues.map(
    ({ name, question, answer }) => `- ${JSON.stringify(question || name)}: ${JSON.stringify(answer)}`,
  );
  const system = `You play a customer in a chat with a support agent. You began with: ${JSON.stringify(opening)}
Answer only what you are asked, in one short and natural sentence. Keep every value exactly as it is below, and invent none.
Agree to whatever else your request needs. When the agent has finished, or cannot help, reply only ${LEAVING}

Your answers, each after the question that it belongs to:
${facts.join('\n')}`;
  const reply = rolePlay(model, system, 256);
  return async (heard) => (await reply(heard)).replace(LEAVING, '').trim() || undefined;
}
