import type { Command, LocalReading, Situation } from '../conversation/commands.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import type { Knowledge } from '../library/knowledge.ts';
import type { Library } from '../library/library.ts';
import type { ChatModel } from '../models/model.ts';
import type { Workflow } from '../workflow/tree.ts';

/** A message that local readers could not account for, and all that may be used to understand it. */
export interface Puzzle {
  readonly text: string;
  readonly local: LocalReading;
  readonly situation: Situation;
  /** The workflow of the open task, if there is one. */
  readonly current?: string;
  /** A person has the conversation, so only side questions count. */
  readonly handedOff: boolean;
  readonly library: Library;
  readonly knowledge: Knowledge;
  /** The workflows that can be routed to, by name. */
  readonly workflows: ReadonlyMap<string, Workflow>;
  readonly model?: ChatModel;
  readonly onUsage: (usage: ModelUsage) => void;
}

const NEAREST = 3;
const QUESTION = /\?|^\W*(what|when|where|which|who|why|how|is|are|do|does|qué|cuándo|dónde|cuál|cuánto|cómo)\b/i;
const WISH =
  /\b(how (do|can) i|can (i|you)|could (i|you)|would you|help|i (want|need|would like)|i['’]d like|quiero|necesito|puede|puedo)\b/i;

/** What a message means: the local commands, and whatever the rest turns out to be. It never rejects. */
export async function understand({
  local,
  current,
  handedOff,
  library,
  knowledge,
  workflows,
}: Puzzle): Promise<readonly Command[]> {
  const text = local.rest;
  const asks = QUESTION.test(text);
  const { ranking, verdict } = await library.route(text);
  const best = verdict === 'clear' && !handedOff ? ranking[0]?.workflow : undefined;
  const starts = best !== undefined && best !== current;
  const [passage] = asks && !(starts && WISH.test(text)) ? await knowledge.find(text) : [];
  if (passage) return [...local.commands, { type: 'question', answer: passage.text }];
  if (starts) return [...local.commands, { type: 'start', workflow: best, text }];
  if (asks && (current !== undefined || verdict === 'none'))
    return [...local.commands, { type: 'question', answer: null }];
  if (current !== undefined) return local.commands;
  const nearest = ranking.length > 0 ? ranking.map(({ workflow }) => workflow) : [...workflows.keys()];
  return [...local.commands, { type: 'choose', workflows: nearest.slice(0, NEAREST), text }];
}
