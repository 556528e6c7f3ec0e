import { z } from 'zod';
import { checkGuards, type Guard } from '../agents/guards.ts';
import { conform } from '../files/shape.ts';
import { isObject } from '../json.ts';
import type { ModelOptions, ModelSpec } from '../models/models.ts';
import { signaturesOf } from '../tools/signatures.ts';
import type { Tools } from '../tools/tool.ts';
import type { Duration } from '../values/duration.ts';
import { type CodeOptions, CodeOptionsSchema, DurationSchema } from './code/options.ts';

/** What any member of a team can be given. */
interface MemberOptions {
  readonly name: string;
  /** In rounds: the members whose messages it reacts to, and `task` for the first message. All unless given. */
  readonly reactsTo?: readonly string[];
  /** Replies in a row with no word from a person. 100 unless given. */
  readonly maxAutoReplies?: number;
  /** Whether a message to this member ends the chat. Unless given: when its last word is TERMINATE. */
  readonly isTermination?: (text: string) => boolean;
  /** Runs the fenced code that it receives. */
  readonly code?: boolean | CodeOptions;
  /** Checks on what its model or its code replies. */
  readonly guards?: readonly Guard[];
  /** What to send in place of a reply that the guards stop. Without it the chat fails. */
  readonly fallback?: string;
  /** Changes what its model reads, or what it replies, to test how the team copes. */
  readonly turbulence?: { readonly input?: (text: string) => string; readonly output?: (text: string) => string };
}

/** A member that answers with a model. */
export interface AssistantOptions extends MemberOptions {
  /** Unless given: solve the task, with code if a member runs it, and end with TERMINATE. */
  readonly prompt?: string;
  /** The project's unless given. A list falls back in order. */
  readonly model?: ModelSpec;
  readonly modelOptions?: ModelOptions;
  readonly tools?: Tools;
}

/** A member that stands for a person. */
export interface PersonOptions extends MemberOptions {
  /** When the person is asked: at every message (unless given), when the chat would end, or never. */
  readonly input?: 'always' | 'terminate' | 'never';
  /** The inbox team that answers. Without it, the terminal. */
  readonly inbox?: string;
  /** How long an answer is waited for. For ever unless given. */
  readonly timeout?: Duration;
  /** What to send when there is no call or code to run. */
  readonly defaultReply?: string;
}

/** An assistant or a person's proxy. */
export type Member =
  ({ readonly kind: 'assistant' } & AssistantOptions) | ({ readonly kind: 'person' } & PersonOptions);

/** The sender of the first message in rounds. */
export const TASK = 'task';

/** The inbox team of people who answer at a terminal. */
export const TERMINAL = 'terminal';

const words = z.string().regex(/\S/, 'expected some text');
const hook = z.custom((value) => typeof value === 'function', 'expected a function').optional();
const shared = {
  name: z
    .string()
    .regex(/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]{0,63}$/u, 'expected up to 64 letters, digits, spaces, `_`, `.` or `-`')
    .refine((name) => name !== TASK, `\`${TASK}\` stands for the first message`),
  reactsTo: z.array(z.string()).optional(),
  maxAutoReplies: z.int().min(0).optional(),
  isTermination: hook,
  code: z.unknown().optional(),
  guards: z.array(z.unknown()).optional(),
  fallback: words.optional(),
  turbulence: z.strictObject({ input: hook, output: hook }).optional(),
};
const AssistantSchema = z.strictObject({
  ...shared,
  prompt: z.string().optional(),
  model: z.unknown().optional(),
  modelOptions: z.unknown().optional(),
  tools: z.unknown().optional(),
});
const PersonSchema = z.strictObject({
  ...shared,
  input: z.enum(['always', 'terminate', 'never']).optional(),
  inbox: words.optional(),
  timeout: DurationSchema.optional(),
  defaultReply: z.string().optional(),
});

function check(kind: Member['kind'], schema: z.ZodType, options: MemberOptions): void {
  const place = isObject(options) && typeof options.name === 'string' ? `The ${kind} \`${options.name}\`` : `${kind}()`;
  conform(schema, options, place);
  if (typeof options.code !== 'boolean') conform(CodeOptionsSchema.optional(), options.code, `${place}, \`code\``);
  checkGuards(options.guards, { hasModel: true });
}

/** An assistant: a model with a prompt and tools. */
export function assistant(options: AssistantOptions): Member {
  check('assistant', AssistantSchema, options);
  signaturesOf(options.tools ?? {});
  return { kind: 'assistant', ...options };
}

/** A person's proxy. It runs calls and code for them, and asks them as its `input` says. */
export function person(options: PersonOptions): Member {
  check('person', PersonSchema, options);
  return { kind: 'person', ...options };
}

/** A member's tools. */
export function toolsOf(member: Member): Tools {
  return (member.kind === 'assistant' && member.tools) || {};
}
