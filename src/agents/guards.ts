import { z } from 'zod';
import type { ModelUsage } from '../conversation/usage.ts';
import { HeddleError } from '../errors.ts';
import { conform } from '../files/shape.ts';
import { isObject } from '../json.ts';
import type { ChatModel } from '../models/model.ts';
import { REDACTED, redactCards, redactSecrets } from '../secrets/redact.ts';
import { redactPattern } from './guards-pattern.ts';
import { rewriteReply } from './guards-rewrite.ts';

/** How long one guard may take, unless `timeoutMs` says otherwise. */
const GUARD_TIMEOUT_MS = 15_000;

/** How long one pattern may search. It holds up the whole process meanwhile. */
const PATTERN_TIMEOUT_MS = 1000;

/** A message that came before the reply. */
export type GuardMessage = { readonly from: string; readonly text: string };

type Answer = string | boolean | { readonly block: string } | undefined;

/** Returns nothing or `true` to pass the reply, a string to replace it, and `false` or `{ block: reason }` to block it. */
export type GuardFunction = (
  text: string,
  context: { readonly history: readonly GuardMessage[]; readonly signal: AbortSignal },
) => Answer | Promise<Answer>;

interface RuleOptions {
  /** `redact` unless given. */
  readonly action?: 'redact' | 'block';
  readonly name?: string;
}

interface PatternOptions extends RuleOptions {
  readonly replacement?: string;
}

interface RewriteOptions {
  /** House rules, added to the editor's prompt. */
  readonly instructions?: string;
  readonly name?: string;
}

type Rule =
  | ({ readonly kind: 'cards' | 'secrets' } & RuleOptions)
  | ({ readonly kind: 'pattern'; readonly pattern: RegExp | string } & PatternOptions);

/** A check on a reply before it is delivered: a rule, a function, or a model that rewrites it. */
export type Guard = Rule | GuardFunction | ({ readonly kind: 'rewrite' } & RewriteOptions);

/** Makes guards. Each is a plain object, so `{ kind: 'cards' }` does as well. */
export const guard = {
  /** Payment card numbers. */
  cards: (options?: RuleOptions): Guard => ({ kind: 'cards', ...options }),
  /** API keys, tokens, private keys, labelled passwords, one-time codes and card numbers. */
  secrets: (options?: RuleOptions): Guard => ({ kind: 'secrets', ...options }),
  /** Matches of a regular expression, or of plain text in any letter case. */
  pattern: (pattern: RegExp | string, options?: PatternOptions): Guard => ({ kind: 'pattern', pattern, ...options }),
  /** The `guard` model rewrites the reply, for harmlessness and then for helpfulness. */
  rewrite: (options?: RewriteOptions): Guard => ({ kind: 'rewrite', ...options }),
};

/** What the guards decided. Only `pass` and `edit` may be delivered. `by` names the guards. */
export type GuardResult =
  | { readonly verdict: 'pass' }
  | { readonly verdict: 'edit'; readonly text: string; readonly by: string }
  | { readonly verdict: 'block' | 'failed'; readonly reason: string; readonly by: string };

/** What guards may use. `timeoutMs` is for each guard. */
export interface GuardSetting {
  readonly history: readonly GuardMessage[];
  readonly model?: ChatModel | undefined;
  readonly onUsage?: (usage: ModelUsage) => void;
  readonly timeoutMs?: number | undefined;
}

const named = { name: z.string().min(1).optional() };
const ruled = { ...named, action: z.enum(['redact', 'block']).optional() };
const Described = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['cards', 'secrets']), ...ruled }),
  z.strictObject({
    kind: z.literal('pattern'),
    pattern: z.union([z.instanceof(RegExp), z.string().min(1)], 'expected a regular expression or some text'),
    replacement: z.string().optional(),
    ...ruled,
  }),
  z.strictObject({ kind: z.literal('rewrite'), instructions: z.string().optional(), ...named }),
]);

/** Refuses a `guards` setting that is misspelt or cannot run, so that it is not found out at the first reply. */
export function checkGuards(guards: unknown, { hasModel }: { readonly hasModel: boolean }): void {
  if (guards === undefined) return;
  if (!Array.isArray(guards)) throw new HeddleError('`guards` must be a list, such as `[guard.cards()]`.');
  for (const [index, each] of guards.entries()) {
    const place = `guards[${index}]`;
    if (Object.values(guard).includes(each)) {
      throw new HeddleError(`${place} makes a guard and is not one. Call it: \`guard.${each.name}()\`.`);
    }
    if (typeof each !== 'function' && conform(Described, each, place).kind === 'rewrite' && !hasModel) {
      throw new HeddleError(`${place} rewrites with a model, and there is none. Set \`model\`, or remove the guard.`);
    }
  }
}

const isRule = (each: Guard): each is Rule => typeof each !== 'function' && each.kind !== 'rewrite';
const nameOf = (each: Guard) => each.name || (typeof each === 'function' ? 'function' : each.kind);

function applyRule(rule: Rule, text: string, timeoutMs: number): Answer {
  const blocks = rule.action === 'block';
  const answer = (redacted: string, what: string) =>
    blocks && redacted !== text ? { block: `The reply holds ${what}.` } : redacted;
  switch (rule.kind) {
    case 'cards':
      return answer(redactCards(text), 'a card number');
    case 'secrets':
      return answer(redactSecrets(text), 'a secret');
    case 'pattern': {
      const replacement = blocks ? '' : (rule.replacement ?? REDACTED);
      const limit = Math.min(timeoutMs, PATTERN_TIMEOUT_MS);
      return answer(redactPattern(text, rule.pattern, replacement, limit), 'text that is not allowed');
    }
  }
}

function ask(each: Guard, text: string, setting: GuardSetting): Answer | Promise<Answer> {
  const { history, model, onUsage, timeoutMs = GUARD_TIMEOUT_MS } = setting;
  if (isRule(each)) return applyRule(each, text, timeoutMs);
  const abort = new AbortController();
  const { signal } = abort;
  let answer: Answer | Promise<Answer>;
  if (typeof each === 'function') answer = each(text, { history: history.map((message) => ({ ...message })), signal });
  else if (model) answer = rewriteReply(model, text, { history, instructions: each.instructions, signal, onUsage });
  else throw new Error('It needs a model, and none is configured.');
  if (typeof answer !== 'object' || answer === null || !('then' in answer)) return answer;

  const late = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const timer = setTimeout(
    () => abort.abort(new DOMException(`It gave no answer in ${timeoutMs} ms.`, 'TimeoutError')),
    timeoutMs,
  );
  return Promise.race([late, answer]).finally(() => clearTimeout(timer));
}

/** Yields each answer that must be waited for, so that one loop serves callers who can wait and those who cannot. */
function* decide(
  guards: readonly Guard[],
  text: string,
  setting: GuardSetting,
): Generator<Promise<Answer>, GuardResult, Answer> {
  const queue = [...guards];
  const editors = new Set<string>();
  let current = text;
  for (const [index, each] of queue.entries()) {
    let by = 'guard';
    try {
      by = nameOf(each);
      const asked = ask(each, current, setting);
      const answer = asked instanceof Promise ? yield asked : asked;
      if (answer === undefined || answer === true || answer === current) continue;
      if (answer === false) return { verdict: 'block', reason: 'The guard refused the reply.', by };
      if (typeof answer !== 'string') {
        if (typeof answer?.block === 'string') return { verdict: 'block', reason: redactSecrets(answer.block), by };
        throw new Error('It must return nothing, true, false, a string or `{ block: reason }`.');
      }
      if (answer.trim() === '') return { verdict: 'block', reason: 'The guard left nothing of the reply.', by };
      current = answer;
      editors.add(by);
      // A rewrite can bring back what an earlier rule removed, so those rules have the last word.
      if (!isRule(each)) queue.push(...guards.slice(0, index).filter(isRule));
    } catch (error) {
      const reason = typeof error === 'string' ? error : isObject(error) ? error.message : undefined;
      return { verdict: 'failed', reason: typeof reason === 'string' ? redactSecrets(reason) : 'It threw.', by };
    }
  }
  return current === text ? { verdict: 'pass' } : { verdict: 'edit', text: current, by: [...editors].join(', ') };
}

/**
 * Runs guards in order, each on the text that the last one left. Never rejects: a guard that throws, is late or gives
 * an unusable answer makes the verdict `failed`.
 */
export async function runGuards(guards: readonly Guard[], text: string, setting: GuardSetting): Promise<GuardResult> {
  const steps = decide(guards, text, setting);
  let step = steps.next();
  while (!step.done) {
    step = await step.value.then(
      (answer) => steps.next(answer),
      (error) => steps.throw(error),
    );
  }
  return step.value;
}

/** `runGuards` for a caller that cannot wait. A guard that answers later makes the verdict `failed`. */
export function runGuardsNow(guards: readonly Guard[], text: string, setting: GuardSetting): GuardResult {
  const steps = decide(guards, text, setting);
  let step = steps.next();
  while (!step.done) {
    step.value.catch(() => {});
    step = steps.throw(
      new Error('It answers later, and the method that it guards cannot wait. Make that method async.'),
    );
  }
  return step.value;
}
