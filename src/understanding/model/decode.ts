import { withoutRound } from '../../conversation/task.ts';
import type { Command } from '../../conversation/understanding.ts';
import { prepare } from '../../values/parsers/found.ts';
import { menu } from '../acts.ts';
import { fieldNamed } from '../answers.ts';
import { startWith } from '../local/requests.ts';
import { atRequest, awaitsConsent, type Proposal, type Sources } from '../reader.ts';
import { type Decoding, decodeLater, decodeMaybes, decodeSet, ownQuote } from './decode-fields.ts';
import type { ReplyCommand } from './instructions.ts';
import type { Shown } from './prompt.ts';

function decodeStart(
  start: ReplyCommand,
  own: readonly ReplyCommand[],
  isAlone: boolean,
  decoding: Decoding,
): Command[] {
  const { text, situation, offered } = decoding;
  const { workflow, fields } = offered.find((each) => each.workflow.name === start.name) ?? {};
  if (!workflow) {
    decoding.setAside.push('start: no such workflow is on offer');
    return [];
  }
  const words = isAlone ? text.raw : ownQuote(start.quote, decoding);
  const afterwards = start.value === 'afterwards' && ({ afterwards: true } as const);
  const restates = situation.waiting?.[(start.options?.[0] ?? 0) - 1]?.id;
  const local = {
    ...startWith(workflow, prepare(words, situation.setting), situation),
    ...afterwards,
    ...(restates && { restates }),
  };
  if (fields === 'none') return [local];
  const asked = { ...decoding, situation: { ...atRequest(workflow, situation), history: situation.history } };
  const given = own.flatMap((each) => (each.do === 'set' ? decodeSet(each, own, asked) : []));
  const values = Object.fromEntries(given.flatMap((each) => (each.type === 'answer' ? [[each.name, each.value]] : [])));
  const picks: Record<string, readonly string[]> = {};
  for (const each of given) if (each.type === 'pick') picks[each.name] = [...(picks[each.name] ?? []), ...each.ids];
  const picked = Object.keys(picks).map(withoutRound);
  // Should an id be none of the options, the words are read for that question after all.
  const remarks = [
    ...(picked.length > 0 ? [{ text: words, fields: picked }] : []),
    ...own.flatMap((each) => (each.do === 'later' ? decodeLater(each, asked) : [])),
  ];
  const { remark: _, ...rest } = local;
  return [
    {
      ...rest,
      values,
      ...(picked.length > 0 && { picks }),
      ...(remarks.length > 0 && { remark: [...new Set(remarks.map((each) => each.text))].join('\n') }),
      ...(remarks.length > 0 &&
        remarks.every((each) => each.fields) && { remarkFields: remarks.flatMap((each) => each.fields ?? []) }),
    },
  ];
}

function decodeOne(
  command: ReplyCommand,
  all: readonly ReplyCommand[],
  decoding: Decoding,
  sources: Sources,
): Command[] {
  const { situation, passages } = decoding;
  const name = fieldNamed(command.name, situation)?.name ?? command.name ?? situation.asking[0]?.name ?? '';
  switch (command.do) {
    case 'set':
      return decodeSet(command, all, decoding);
    case 'yes':
    case 'no': {
      const field = awaitsConsent(situation) ? undefined : situation.asking.find(({ type }) => type === 'yes/no');
      const granted = command.do === 'yes';
      if (field) return [{ type: 'answer', name: field.name, value: granted }];
      return awaitsConsent(situation) ? [{ type: 'consent', granted }] : [];
    }
    case 'reopen':
    case 'lacks':
    case 'none':
      return [{ type: command.do, name }];
    case 'unlisted':
      return [{ type: 'not-offered', name }];
    case 'later':
      return [decodeLater(command, decoding)];
    case 'hold':
      return [{ type: 'postpone', text: ownQuote(command.quote, decoding) }];
    case 'cancel': {
      const { waiting = [] } = situation;
      const numbers = waiting.length > 0 ? (command.options ?? []) : [];
      if (numbers.length === 0) return [{ type: 'cancel' }];
      return numbers.map((number) => ({ type: 'drop', task: waiting[number - 1]?.id ?? '' }));
    }
    case 'question':
      return [{ type: 'question', answer: command.value || (passages[(command.options?.[0] ?? 0) - 1]?.text ?? null) }];
    case 'menu':
      return [menu(sources)];
    case 'greeting':
    case 'thanks':
    case 'goodbye':
    case 'acknowledgement':
    case 'patience':
      return [{ type: 'small-talk', kind: command.do }];
    case 'maybe':
    case 'start':
    case 'look':
      return [];
    default:
      return [{ type: command.do }];
  }
}

/** A model's reply as commands, which have yet to be verified. The answers that it wrote are already rendered. */
export function decode(reply: readonly ReplyCommand[], shown: Shown, sources: Sources): Proposal {
  const decoding: Decoding = { ...shown, setAside: [] };
  const starts = reply.filter((command) => command.do === 'start');
  // What follows a start is its own if it is named so, or if the open task has no use for it.
  const ownerOf = (command: ReplyCommand, at: number) => {
    if (!['set', 'later', 'maybe'].includes(command.do)) return undefined;
    const before = starts.filter((start) => reply.indexOf(start) < at);
    const isNamed = (start: ReplyCommand) => command.name?.startsWith(`${start.name}.`);
    const isWorkflow = command.do === 'maybe' && sources.workflows.has(command.name ?? '');
    return (
      before.findLast(isNamed) ??
      starts.find(isNamed) ??
      (isWorkflow || fieldNamed(command.name, shown.situation) ? undefined : before.at(-1))
    );
  };
  const owners = reply.map(ownerOf);
  const free = reply.filter((_, at) => !owners[at]);
  const commands = free.flatMap((command) => {
    if (command.do !== 'start') return decodeOne(command, free, decoding, sources);
    const own = reply
      .filter((_, at) => owners[at] === command)
      .map((each) => ({ ...each, name: each.name?.replace(`${command.name}.`, '') }));
    return decodeStart(command, own, free.length === 1, decoding);
  });
  const all = [
    ...commands,
    ...decodeMaybes(
      free.filter((command) => command.do === 'maybe'),
      decoding,
    ),
  ];
  return { commands: all.every(({ type }) => type === 'unclear') ? [] : all, setAside: decoding.setAside };
}
