import { checkGuards } from '../agents/guards.ts';
import { HeddleError, messageOf } from '../errors.ts';
import type { Json } from '../json.ts';
import type { ChatModel, ModelTool } from '../models/model.ts';
import { createChatModel, type ModelsConfig } from '../models/models.ts';
import type { ModelUse } from '../models/probe.ts';
import type { Project } from '../runtime/project.ts';
import { signaturesOf } from '../tools/signatures.ts';
import type { AssistantOptions } from './members.ts';
import type { Plan } from './plan.ts';
import { promptOf } from './prompt.ts';

/** What an assistant speaks with. */
interface Voice {
  readonly model: ChatModel | undefined;
  readonly prompt: string;
  readonly tools: readonly ModelTool[];
}

/** A team with the models that a project gives it. */
export interface Cast {
  readonly plan: Plan;
  readonly voices: ReadonlyMap<string, Voice>;
  readonly guardModels: ReadonlyMap<string, ChatModel | undefined>;
  readonly introductions: Json;
}

/** An assistant's model, if it is not simply the project's. */
export function ownModelOf(config: ModelsConfig, member: AssistantOptions): Omit<ModelUse, 'role'> | undefined {
  const spec = member.model ?? config.models?.fulfil ?? config.model;
  const isOwn = spec !== undefined && (member.model !== undefined || member.modelOptions !== undefined);
  return isOwn ? { spec, options: { ...config.modelOptions, ...member.modelOptions } } : undefined;
}

function voiceOf({ config, settings, models }: Project, plan: Plan, member: AssistantOptions): Voice {
  const own = ownModelOf(config, member);
  const tools = Object.entries(signaturesOf(member.tools ?? {})).map(([name, { description, input }]) => {
    return { name, description, input: input ?? { type: 'object', properties: {} } };
  });
  const model = own
    ? createChatModel(own.spec, own.options, 'fulfil', settings.folder, settings.warn)
    : models.for('fulfil');
  return { model, prompt: promptOf(plan, member), tools };
}

/** Gives a team its models. It throws on a model or a guard that cannot work. */
export function castOf(project: Project, name: string, plan: Plan): Cast {
  const voices = new Map<string, Voice>();
  const guardModels = new Map<string, ChatModel | undefined>();
  for (const member of plan.members) {
    try {
      if (member.kind === 'assistant') voices.set(member.name, voiceOf(project, plan, member));
      const guardModel = project.models.for('guard') ?? voices.get(member.name)?.model;
      checkGuards(member.guards, { hasModel: guardModel !== undefined });
      guardModels.set(member.name, guardModel);
    } catch (error) {
      throw new HeddleError(`The team \`${name}\`, member \`${member.name}\`: ${messageOf(error)}`);
    }
  }
  const introductions = plan.members.map(({ name, kind }): Json => {
    const voice = voices.get(name);
    return voice?.model ? { name, kind, prompt: voice.prompt, model: voice.model.name } : { name, kind };
  });
  return { plan, voices, guardModels, introductions };
}

/** The first assistant that has no model. */
export function withoutModel({ voices }: Cast): string | undefined {
  return [...voices].find(([, { model }]) => !model)?.[0];
}
