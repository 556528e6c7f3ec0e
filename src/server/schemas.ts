import { z } from 'zod';
import type { ConversationEvent } from '../conversation/events.ts';
import type { Json, JsonObject } from '../json.ts';
import type { GraphNode } from '../workflow/diagram.ts';

/** The most items on one page of a list. */
export const MAX_PAGE_SIZE = 1000;

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).readonly();
const name = z.string().trim().min(1).max(200);
const time = z.string().describe('ISO 8601');
const json = z.custom<Json>((value) => value !== undefined, 'a value is required');
const jsonObject = z.custom<JsonObject>().meta({ type: 'object' });
const customerId = z.union([z.string(), z.number()]);
const status = z.enum(['waiting', 'waiting-for-expert', 'handed-off', 'done', 'closed']);
const requestStatus = z.enum(['open', 'answered', 'declined', 'expired', 'withdrawn']);
const sequence = z.coerce.number().int().min(0).max(999_999_999);

/** The query of a list. `cursor` is the `next` of the page before. */
export const Paging = z.object({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  cursor: z.string().optional(),
});

/** One page of a list. There is no `next` on the last. */
export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: listOf(item), next: z.string().optional() });
}

/** Every error, as RFC 9457 has it. `detail` gives the cause and the remedy. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
  code: z.string(),
});
export type Problem = z.infer<typeof Problem>;

/** Whose key a request carries. */
export const Me = z.discriminatedUnion('role', [
  z.object({ role: z.literal('operator') }),
  z.object({ role: z.literal('expert'), name: z.string(), teams: listOf(z.string()) }),
]);
export type Me = z.infer<typeof Me>;

/** Something that `check` found. */
export const Diagnostic = z.object({
  file: z.string().optional(),
  line: z.number(),
  column: z.number(),
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  message: z.string(),
});
export type Diagnostic = z.infer<typeof Diagnostic>;

/** The project that is being served. */
export const ProjectInfo = z.object({
  name: z.string(),
  version: z.string().describe("Heddle's version"),
  mode: z.enum(['exact', 'guided']),
  model: z.string().optional(),
  store: z.enum(['memory', 'sqlite', 'postgres']),
  locale: z.string(),
  anonymous: z.boolean(),
  sampleTraffic: z.boolean().describe('Whether the store was filled with played conversations'),
  teams: listOf(z.string()).describe('The teams that the workflows name, and the default one'),
  samples: listOf(z.object({ customerId, note: z.string().optional(), says: listOf(z.string()).optional() })),
  diagnostics: listOf(Diagnostic).describe('Of the files as last read. With an error, the last good workflows run'),
  warnings: listOf(z.string()).describe('About the set-up'),
});
export type ProjectInfo = z.infer<typeof ProjectInfo>;

/** How a conversation starts. */
export const StartRequest = z.strictObject({
  customerId: customerId.optional(),
  verified: z.boolean().optional(),
  workflow: z.string().optional(),
  inputs: z.record(z.string(), z.unknown()).optional(),
  locale: z.string().optional(),
  timeZone: z.string().optional(),
  currency: z.string().optional(),
  resume: z.boolean().optional().describe("Gives a verified customer's open conversation again, if there is one"),
});
export type StartRequest = z.infer<typeof StartRequest>;

const asking = z
  .object({
    fields: listOf(
      z.object({
        name: z.string(),
        type: z.string(),
        choices: listOf(z.string()).optional(),
        secret: z
          .enum(['code', 'card', 'secret'])
          .optional()
          .describe('The kind of secret that it holds. Hide the typing'),
      }),
    ),
  })
  .optional();

/** All that Heddle said in one turn, and what it waits for. */
export const Reply = z.object({ messages: listOf(z.object({ id: z.string(), text: z.string() })), status, asking });
export type Reply = z.infer<typeof Reply>;

/** A conversation's token, which is shown only once. */
export const Token = z.object({ token: z.string() });

/** A new conversation. */
export const Started = z.object({ id: z.string(), ...Token.shape, reply: Reply });
export type Started = z.infer<typeof Started>;

/** A customer's message. */
export const MessageRequest = z.strictObject({
  text: z.string(),
  id: z.string().min(1).max(200).optional().describe('An id that was sent before gets the first reply again'),
});
export type MessageRequest = z.infer<typeof MessageRequest>;

/** A conversation as its customer saw it. Follow its events after `sequence` to miss nothing. */
export const Transcript = z.object({
  messages: listOf(
    z.object({ id: z.string(), time, from: z.string().describe('customer, heddle or expert'), text: z.string() }),
  ),
  status,
  asking,
  sequence: z.number(),
  unrated: z.string().optional().describe('The task that has just ended, until it is rated'),
});
export type Transcript = z.infer<typeof Transcript>;

/** What a customer thought of a task. */
export const RatingRequest = z.strictObject({
  task: z.string().max(200).describe('The `unrated` of the transcript'),
  score: z.number().int().min(1).max(5),
  comment: z.string().trim().max(1000).optional(),
});
export type RatingRequest = z.infer<typeof RatingRequest>;

/** Where an event stream begins. The `Last-Event-ID` header wins over `after`. */
export const EventsQuery = z.object({
  after: sequence.default(0),
  token: z.string().optional().describe("The conversation's token, for an EventSource, which cannot set headers"),
});

/** An event of the log. */
export const Event = z.custom<ConversationEvent>().meta({
  type: 'object',
  description: 'An event of the log: stream, sequence, time, from, to, type, version and data',
});
export type Event = z.infer<typeof Event>;

/** What narrows the list of conversations. */
export const ConversationsQuery = Paging.extend({
  search: z.string().optional().describe('Words from any message, the id or the customer. The last may be unfinished'),
  customer: z.string().optional(),
  status: status.optional(),
  workflow: z.string().optional().describe('Any workflow that the conversation began'),
  counted: z.string().optional().describe('Only those behind a figure of the overview: its `counted`'),
  label: z.string().optional().describe('With `counted`: one workflow, reason or step of that figure'),
  from: z.iso.date().optional().describe("With `counted`: the first day, in the project's time zone"),
  to: z.iso.date().optional().describe('With `counted`: the last day'),
});

/** A conversation in a list. */
export const ConversationInfo = z.object({
  id: z.string(),
  customer: z.string().optional(),
  status: z.string(),
  workflow: z.string().optional(),
  title: z.string().optional(),
  sequence: z.number(),
  createdAt: time,
  updatedAt: time,
});
export type ConversationInfo = z.infer<typeof ConversationInfo>;

/** Conversations, newest first. */
export const ConversationPage = pageOf(ConversationInfo);
export type ConversationPage = z.infer<typeof ConversationPage>;

/** A conversation with its whole log. */
export const ConversationDetail = ConversationInfo.extend({ reply: Reply, events: listOf(Event) });
export type ConversationDetail = z.infer<typeof ConversationDetail>;

/** How many conversations were deleted. */
export const Erased = z.object({ conversations: z.number(), warnings: z.array(z.string()).optional() });
export type Erased = z.infer<typeof Erased>;

/** A conversation to turn into a scenario test. */
export const ScenarioRequest = z.strictObject({
  name: name.optional(),
  save: z.boolean().default(true).describe("Whether to write it to the project's tests folder"),
});
export type ScenarioRequest = z.input<typeof ScenarioRequest>;

/** A scenario test, and the file that it was saved in. */
export const SavedScenario = z.object({
  file: z.string().optional(),
  yaml: z.string(),
  differences: listOf(z.string()).optional().describe('Where the saved test, played once, went otherwise'),
});
export type SavedScenario = z.infer<typeof SavedScenario>;

/** How a suspended call ended. An `error` promises that nothing was changed. */
export const CallEnd = z.union([
  z.strictObject({ result: json }),
  z.strictObject({ error: z.strictObject({ message: z.string(), code: z.string().optional() }) }),
]);

/** How the ended runs of one version of a workflow went. Steps are named by their line. */
export const Usage = z.object({
  runs: z.number(),
  outcomes: z.record(z.string(), z.number()).describe('completed, refused, cancelled, failed, handed-off'),
  steps: listOf(z.object({ line: z.number(), reached: z.number(), droppedOut: z.number() })),
});
export type Usage = z.infer<typeof Usage>;

/** A workflow in a list. */
export const WorkflowInfo = z.object({
  name: z.string(),
  hash: z.string(),
  file: z.string().optional(),
  title: z.string().optional(),
  description: z.string().optional(),
  examples: listOf(z.string()),
  inputs: listOf(z.string()),
  verify: z.boolean(),
  internal: z.boolean(),
  role: z.literal('verify').optional(),
  diagnostics: listOf(Diagnostic),
  usage: Usage,
});
export type WorkflowInfo = z.infer<typeof WorkflowInfo>;

/** Workflows, by name. */
export const WorkflowPage = pageOf(WorkflowInfo);
export type WorkflowPage = z.infer<typeof WorkflowPage>;

/** One version of a workflow. A node's id is its line; the start is 0 and the end is -1. */
export const WorkflowDetail = WorkflowInfo.extend({
  text: z.string(),
  brokenText: z.string().optional().describe('An edit that fails `check`, and that the diagnostics then refer to'),
  graph: z.object({
    nodes: listOf(
      z.object({
        id: z.number(),
        kind: z.custom<GraphNode['kind']>().meta({ type: 'string' }),
        label: z.string(),
        section: z.string().optional(),
      }),
    ),
    edges: listOf(z.object({ from: z.number(), to: z.number(), label: z.string().optional() })),
  }),
});
export type WorkflowDetail = z.infer<typeof WorkflowDetail>;

/** A question, an approval or a hand-off. */
export const InboxItem = z.object({
  id: z.string(),
  conversationId: z.string(),
  kind: z.enum(['question', 'approval', 'hand-off']),
  team: z.string(),
  question: z.string(),
  type: z.string().describe('The type of the answer, as in workflows'),
  choices: listOf(z.object({ label: z.string(), value: json })).optional(),
  summary: z.string(),
  context: jsonObject,
  status: requestStatus,
  createdAt: time,
  deadline: time.optional(),
  claimedBy: z.string().optional(),
  answer: json.optional(),
  answeredBy: z.string().optional(),
});
export type InboxItem = z.infer<typeof InboxItem>;

/** What narrows the inbox. */
export const InboxQuery = Paging.extend({
  team: z.string().optional(),
  status: requestStatus.default('open'),
  conversation: z.string().optional(),
});

/** Requests, oldest first. */
export const InboxPage = pageOf(InboxItem);
export type InboxPage = z.infer<typeof InboxPage>;

/** Who acts on a request. */
export const Acting = z.strictObject({
  by: name.optional().describe("With the operator's key, the name for the log. An expert's key has its own"),
});

/** An answer: a value of the request's type, or text that reads as one. */
export const AnswerRequest = Acting.extend({ value: json });

/** A refusal to answer. */
export const DeclineRequest = Acting.extend({ reason: z.string().optional() });

/** A person's message to the customer of a hand-off. */
export const WriteRequest = Acting.extend({ text: z.string().trim().min(1) });

/** The end of a hand-off, with a last message to the customer. */
export const HandBackRequest = Acting.extend({ message: z.string().optional() });

/** A key to make for a person. */
export const KeyRequest = z.strictObject({ name, teams: z.array(name).min(1).max(100).readonly() });
export type KeyRequest = z.infer<typeof KeyRequest>;

/** A person's key, without its secret. */
export const KeyInfo = z.object({ id: z.string(), name: z.string(), teams: listOf(z.string()), createdAt: time });
export type KeyInfo = z.infer<typeof KeyInfo>;

/** A new key, which is shown only once. */
export const NewKey = KeyInfo.extend({ key: z.string() });
export type NewKey = z.infer<typeof NewKey>;

/** People's keys. */
export const KeyPage = pageOf(KeyInfo);
export type KeyPage = z.infer<typeof KeyPage>;
