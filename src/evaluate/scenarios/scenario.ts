import { z } from 'zod';
import type { Json, JsonObject } from '../../json.ts';
import { isObject } from '../../json.ts';
import { suggest } from '../../suggest.ts';
import { readDuration } from '../../values/duration.ts';

/** The time at which a scenario starts, unless it gives its own. */
export const DEFAULT_NOW = '2027-03-01T12:00:00Z';

function strict<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `\`${issue.keys[0]}\` is not known. ${suggest(issue.keys[0] ?? '', Object.keys(shape))}`
        : undefined,
  });
}

const given = (value: Readonly<Record<string, unknown>>, keys: readonly string[]) =>
  keys.filter((key) => value[key] !== undefined).length;

// YAML holds only JSON, and these keep a key such as `__proto__`, which a record schema would drop.
const json = z.custom<Json>();
const object = z.custom<JsonObject>(isObject, 'Give names and values, such as `{ id: 7 }`.');
const text = z.string('Give a text. Quote it if it holds `: `.');
const words = z.union([text, z.array(text)], 'Give a text or a list of texts. Quote one that holds `: `.');
const duration = z
  .string('Give a time such as `2 hours`.')
  .refine((value) => readDuration(value) !== undefined, 'Give a time such as `2 hours`.');
const status = z.enum(['waiting', 'waiting-for-expert', 'handed-off', 'done', 'closed']);

const ENDINGS = ['returns', 'fails', 'breaks', 'suspends', 'real'] as const;

const ToolReply = strict({
  when: object.optional(),
  returns: json.optional(),
  fails: text.optional(),
  code: text.optional(),
  breaks: text.optional(),
  suspends: z.union([z.literal(true), duration]).optional(),
  real: z.literal(true).optional(),
}).refine(
  (reply) => given(reply, ENDINGS) === 1,
  `Give exactly one of ${ENDINGS.map((key) => `\`${key}\``).join(', ')}.`,
);

/** What a scripted tool does at one call. */
export type ToolReply = z.infer<typeof ToolReply>;

/** The keys of a turn that make something happen. The others say what is expected after it. */
export const ACTIONS = ['customer', 'expert', 'expertDeclines', 'expertWrites', 'wait', 'finish'] as const;

const Turn = strict({
  customer: text.optional(),
  expert: json.optional(),
  expertDeclines: text.optional(),
  expertWrites: text.optional(),
  wait: duration.optional(),
  finish: strict({ returns: json.optional(), fails: text.optional(), breaks: text.optional() }).optional(),
  heddle: words.optional(),
  never: words.optional(),
  status: status.optional(),
}).refine((turn) => given(turn, ACTIONS) <= 1, 'Only one thing can happen in a turn. Start the next with `- `.');

/** One thing that happens, and what Heddle must have said since. */
export type Turn = z.infer<typeof Turn>;

const ExpectedCall = z.union(
  [z.string(), z.record(z.string(), object).refine((call) => Object.keys(call).length === 1)],
  'Give the name of a tool, or one name with its arguments, as in `refund: { amount: 20 }`.',
);

/** A tool's name, or its name with some of its arguments. */
export type ExpectedCall = z.infer<typeof ExpectedCall>;

const Replies = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(ToolReply).min(1));

const SETUP = {
  customerId: z.union([z.string(), z.number()]).optional(),
  verified: z.boolean().optional(),
  workflow: z.string().optional(),
  inputs: object.optional(),
  now: z
    .string()
    .overwrite((value) => value.replace(/(?<=^[\d-]{10}) /, 'T').replace(/(?<=T.+[+-]\d\d)(?=\d\d$)/, ':'))
    .refine(
      (value) => /^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/.test(value) && !Number.isNaN(Date.parse(value)),
      `Give a date, or a time with its zone, such as ${DEFAULT_NOW}.`,
    )
    .optional(),
  locale: z.string().optional(),
  timeZone: z.string().optional(),
  currency: z.string().optional(),
  tools: z.record(z.string(), Replies).optional(),
};

/** The form of one scenario. */
export const Scenario = strict({
  name: z.string('Give each scenario a name.').trim().min(1),
  ...SETUP,
  conversation: z.array(Turn).default([]),
  expect: strict({
    calls: z.array(ExpectedCall).optional(),
    outcome: z.enum(['completed', 'cancelled', 'failed', 'handed-off']).optional(),
    status: status.optional(),
    team: z.string().optional(),
  }).optional(),
});

/** A conversation to play against a project: who the customer is, what happens, and what is expected. */
export type Scenario = z.infer<typeof Scenario>;

/** The form of a file whose scenarios share their setup. */
export const ScenarioFile = strict({ ...SETUP, scenarios: z.array(Scenario) });
