import { z } from 'zod';
import { type ChatModel, ModelError, type ModelMessage, type ModelTool } from './model.ts';
import { createChatModel } from './models.ts';
import { type ModelOptions, type ModelSpec, readSpec } from './spec.ts';
import { structured } from './structured.ts';

/** As small a limit as any of Heddle's own requests has. */
const MAX_TOKENS = 256;
const SYSTEM = 'You are being tested. Do just as you are asked.';

const LOOK_UP: ModelTool = {
  name: 'get_order',
  description: 'Gives the status of an order.',
  input: { type: 'object', properties: { order_id: { type: 'string' } }, required: ['order_id'] },
};

const asking = (content: string, ...more: readonly ModelMessage[]) => {
  return { system: SYSTEM, messages: [{ role: 'user', content } as const, ...more], maxTokens: MAX_TOKENS };
};

/** The kinds of request that Heddle makes. Each throws `ModelError` if it does not work. */
const KINDS = {
  words: (model: ChatModel) => model.chat(asking('Say "ready".')),
  JSON: (model: ChatModel) =>
    model.object({ ...asking('Give the sum of 2 and 3.'), schema: structured(z.object({ sum: z.number() })) }),
  async tools(model: ChatModel) {
    const question = 'Call get_order to find the status of order A7, and then tell me.';
    const { text, calls, reasoning } = await model.chat({ ...asking(question), tools: [LOOK_UP] });
    if (!calls.some(({ tool }) => tool === LOOK_UP.name)) {
      const remedy = "If it has no tool calling, set `toolCalls: 'schema'`.";
      throw new ModelError('malformed', `${model.name} did not call the tool that it was asked to. ${remedy}`);
    }
    const results = calls.map(({ id, tool }) => ({ role: 'tool', id, tool, content: '{"status":"shipped"}' }) as const);
    const turn = asking(question, { role: 'assistant', content: text, calls, reasoning }, ...results);
    await model.chat({ ...turn, tools: [LOOK_UP] });
  },
};

/** A job and the models that are given it. */
export interface ModelUse {
  readonly role: string;
  readonly spec: ModelSpec;
  readonly options?: ModelOptions;
}

/** What came of trying one model. */
export interface Probe {
  readonly model: string;
  readonly roles: readonly string[];
  readonly requests: readonly {
    readonly kind: string;
    readonly ok: boolean;
    readonly ms: number;
    readonly error?: string;
  }[];
}

async function tryEachKind(model: ChatModel): Promise<Probe['requests']> {
  const requests = [];
  for (const [kind, request] of Object.entries(KINDS)) {
    const started = performance.now();
    const error = await request(model).then(
      () => undefined,
      (thrown) => {
        if (!(thrown instanceof ModelError)) throw thrown;
        return thrown.message;
      },
    );
    requests.push({ kind, ok: error === undefined, ms: Math.round(performance.now() - started), error });
  }
  return requests;
}

/** Sends each model one small request of each kind, past any cache. A fall-back is tried too, and a shared model once. */
export async function probeModels(uses: readonly ModelUse[]): Promise<readonly Probe[]> {
  const distinct: {
    readonly id: string;
    readonly sdk: unknown;
    readonly model: ChatModel;
    readonly roles: string[];
  }[] = [];
  for (const { role, spec, options } of uses) {
    for (const [index, { name: _, ...entry }] of readSpec(spec, role).entries()) {
      const settings = { ...options, ...entry, cacheSeed: null };
      const id = JSON.stringify({ ...settings, model: null });
      const label = index === 0 ? role : `${role} (fall-back)`;
      const known = distinct.find((each) => each.id === id && each.sdk === entry.model);
      if (known) known.roles.push(label);
      else distinct.push({ id, sdk: entry.model, model: createChatModel(settings), roles: [label] });
    }
  }
  return Promise.all(
    distinct.map(async ({ model, roles }) => ({ model: model.name, roles, requests: await tryEachKind(model) })),
  );
}
