import { runGuards } from '../agents/guards.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { HeddleError, messageOf } from '../errors.ts';
import { workFolderOf } from '../files/work-folders.ts';
import { isObject, own } from '../json.ts';
import { callWithSecrets, refusalByLimit } from '../runtime/calls.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { maskEchoes } from '../secrets/echoes.ts';
import { reveal } from '../secrets/reveal.ts';
import type { Cast } from './cast.ts';
import { blocksIn } from './code/blocks.ts';
import { describePython } from './code/packages.ts';
import { runBlocks } from './code/run.ts';
import { type Member, toolsOf } from './members.ts';
import { memberNamed } from './plan.ts';
import { historyOf, isShown } from './prompt.ts';
import type { Input, Note, State, WaitOf } from './state.ts';
import { reportOf } from './step.ts';

const GUARD_HISTORY = 20;

/** One member's effect under way. */
interface Work {
  readonly runtime: Runtime;
  readonly cast: Cast;
  readonly state: State;
  readonly member: Member;
  readonly notes: Note[];
}

function usageInto(notes: Note[]): (usage: ModelUsage) => void {
  return (data) => notes.push({ type: 'model.called', data });
}

function disturbed({ member, notes }: Work, direction: 'input' | 'output', original: string): string {
  const hook = member.turbulence?.[direction];
  const text: unknown = hook ? hook(original) : original;
  if (typeof text !== 'string') throw new HeddleError(`\`turbulence.${direction}\` must return a text.`);
  if (text !== original) notes.push({ type: 'message.disturbed', data: { direction, original, text } });
  return text;
}

/** A reply as it must be sent: disturbed, and then guarded. */
async function edited(work: Work, reply: string): Promise<string> {
  const { member, state, notes, cast } = work;
  const original = reply.trim() === '' ? '' : disturbed(work, 'output', reply);
  if (original.trim() === '') return '';
  const history = state.messages.slice(-GUARD_HISTORY).map(({ from, text }) => ({ from, text }));
  const setting = { history, model: cast.guardModels.get(member.name), onUsage: usageInto(notes) };
  const result = await runGuards(member.guards ?? [], original, setting);
  if (result.verdict === 'pass') return original;
  const text = result.verdict === 'edit' ? result.text : (member.fallback ?? '');
  notes.push({ type: 'reply.guarded', data: { ...result, original, text } });
  if (result.verdict === 'edit' || text !== '') return text;
  throw new HeddleError(`The guard \`${result.by}\` stopped the reply. ${result.reason}`);
}

/** What an assistant's code would run on, for each member that would run it. */
async function pythonsFor({ runtime, cast, member }: Work): Promise<Set<string>> {
  const texts = cast.plan.members.map(({ name, code }) => {
    return code && name !== member.name && describePython(code === true ? {} : code, runtime.project.settings.folder);
  });
  return new Set((await Promise.all(texts)).filter((text) => typeof text === 'string'));
}

async function askModel(work: Work): Promise<Input> {
  const { cast, state, member, notes } = work;
  const { name } = member;
  const voice = cast.voices.get(name);
  if (!voice?.model) throw new HeddleError('It has no model. Set `model` on the assistant, or in the config.');
  const heard = state.messages.flatMap((message, index): [number, string][] => {
    const isNew =
      member.turbulence?.input && isShown(state, message, name) && !message.heard?.some(({ by }) => by === name);
    return isNew ? [[index, disturbed(work, 'input', message.text)]] : [];
  });
  const { text, calls, reasoning } = await voice.model.chat({
    system: [voice.prompt, ...(await pythonsFor(work))].join('\n'),
    messages: historyOf(state, cast.plan, name, new Map(heard)),
    tools: state.wait?.kind === 'summary' ? [] : voice.tools,
    onUsage: usageInto(notes),
  });
  return {
    type: 'replied',
    text: await edited(work, text),
    calls: calls.length > 0 ? calls : undefined,
    reasoning,
    heard,
    notes,
  };
}

async function runCode(work: Work, text: string): Promise<Input> {
  const { runtime, state, member, notes } = work;
  if (!member.code) throw new HeddleError('It no longer runs code.');
  const options = member.code === true ? {} : member.code;
  const folder = options.folder ?? workFolderOf(runtime.project.settings.folder, state.id);
  const given = await runtime.vault.secretsIn(state.id, text);
  if (!given) throw new HeddleError('A secret that the code needs is no longer held. Send it again.');
  const result = await runBlocks(
    blocksIn(reveal(text, given)),
    { ...options, folder },
    runtime.project.settings.folder,
  );
  return {
    type: 'replied',
    text: await edited(work, maskEchoes(reportOf(result), given)),
    exitCode: result.exitCode,
    notes,
  };
}

async function makeCall({ runtime, cast, state }: Work, { caller, call, key }: WaitOf<'call'>): Promise<Input> {
  const tool = own(toolsOf(memberNamed(cast.plan, caller)), call.tool);
  if (!tool || !isObject(call.args)) throw new HeddleError(`The tool ${call.tool} no longer exists.`);
  const context = { idempotencyKey: key, conversationId: state.id };
  const refusal = () => refusalByLimit(runtime, tool, { tool: call.tool, key }, state.id);
  return { type: 'called', outcome: await callWithSecrets(runtime, tool, call.args, context, { refusal }) };
}

/** Performs what a chat waits for. Whatever goes wrong becomes the input that fails the chat. */
export async function perform(runtime: Runtime, cast: Cast, state: State): Promise<Input> {
  const { wait } = state;
  const notes: Note[] = [];
  try {
    if (!wait) return { type: 'tick' };
    const work = { runtime, cast, state, notes, member: memberNamed(cast.plan, wait.member) };
    if (wait.kind === 'call') return await makeCall(work, wait);
    return await (wait.kind === 'code' ? runCode(work, wait.text) : askModel(work));
  } catch (error) {
    return { type: 'failed', error: `${wait?.member}: ${messageOf(error)}`, notes };
  }
}
