import type { Situation } from '../../conversation/understanding.ts';
import { says, type Text } from '../../values/parsers/found.ts';
import type { Sources, Startable, Told } from '../reader.ts';
import type { Briefing, Depth } from './instructions.ts';
import type { Offered, Shown } from './prompt.ts';
import { describeLookUps, describeRecords } from './records.ts';

// What a message is worth showing a model for. Each part costs tokens in every call that has it.

/** How many workflows are shown, and how many of those with their fields whole. */
const SHOWN = { workflows: 10, withFields: 3 };
/** A brief prompt has the customer's last message and what followed it, up to this many. */
const BRIEF_HISTORY = 4;
/** Beside the records, the nearest few passages are shown whatever the message is. */
const PASSAGES_BESIDE_RECORDS = 3;
/** The types of value that a customer may give by pointing to their records: "my usual address". */
const ON_RECORD = ['address', 'text', 'date', 'email', 'phone'];

function asksSomething(text: Text): boolean {
  return !text.vocabulary.hasFolder || says(text, 'question') || text.folded.includes('?');
}

/** The most that a model can be shown now. */
export function fullDepth({ scope }: Situation, { records }: Sources): Depth {
  if (!records || scope === 'earlier') return 'plain';
  if (records !== 'unverified') return 'records';
  return scope === 'all' ? 'unverified' : 'plain';
}

/** How much a model is shown at first. If a brief prompt was too little, it asks for more. */
export function firstDepth(text: Text, situation: Situation, sources: Sources): Depth {
  const { scope, task, asking, confirming } = situation;
  const full = fullDepth(situation, sources);
  if (full === 'plain' || scope !== 'all' || !task || (!confirming && asking.length === 0)) return full;
  const mayPoint = full === 'records' && asking.some(({ type }) => ON_RECORD.includes(type));
  return mayPoint || text.folded.includes('?') || says(text, 'again') ? full : 'brief';
}

/** It is the records that say which workflow fits, so until they are in view its title is enough. */
function offerBesideRecords(workflow: Startable, depth: Depth): Offered {
  if (depth !== 'unverified' || !workflow.verify) return { workflow, examples: [], fields: 'names' };
  return {
    workflow: { ...workflow, description: workflow.title ?? workflow.description },
    examples: [],
    fields: 'none',
  };
}

async function offeredFor(text: Text, { scope, task }: Situation, sources: Sources, depth: Depth): Promise<Offered[]> {
  if ((scope !== 'all' && scope !== 'postponed') || depth === 'brief') return [];
  const { router, workflows } = sources;
  const areFew = workflows.size <= SHOWN.workflows;
  if (depth !== 'plain') {
    const names = areFew
      ? [...workflows.keys()]
      : (await router.route(text.raw)).ranking.map(({ workflow }) => workflow);
    return names.flatMap((name) => workflows.get(name) ?? []).map((workflow) => offerBesideRecords(workflow, depth));
  }
  const { ranking, verdict } = await router.route(text.raw);
  const nearest = ranking.map(({ workflow }) => workflow);
  // In mid-task most messages are answers, and examples and fields would only cost tokens.
  const detailed =
    task === undefined ? SHOWN : { workflows: verdict === 'none' ? 0 : 1, withFields: verdict === 'none' ? 0 : 1 };
  return (areFew ? [...workflows.keys()] : nearest).flatMap((name): Offered[] => {
    const [workflow, rank] = [workflows.get(name), nearest.includes(name) ? nearest.indexOf(name) : nearest.length];
    const examples = rank < detailed.workflows ? (ranking[rank]?.examples ?? []) : [];
    return workflow ? [{ workflow, examples, fields: rank < detailed.withFields ? 'whole' : 'none' }] : [];
  });
}

/** Gathers what a model is shown for a message. */
export async function gather(
  text: Text,
  whole: Situation,
  sources: Sources,
  depth: Depth,
): Promise<{ readonly shown: Shown; readonly briefing: Briefing; readonly told: readonly Told[] }> {
  const { scope, task, history, done = [] } = whole;
  const lastExchange = history
    .slice(
      Math.max(
        0,
        history.findLastIndex(({ from }) => from === 'customer'),
      ),
    )
    .slice(-BRIEF_HISTORY);
  const situation = depth === 'brief' ? { ...whole, history: lastExchange, done: [] } : whole;
  const records = depth === 'records' && typeof sources.records === 'object' ? sources.records : undefined;
  const isAside = asksSomething(text) || !task || scope === 'handed-off';
  const mayAsk = depth === 'records' || (depth !== 'brief' && scope !== 'earlier' && isAside);
  const [offered, nearest, told] = await Promise.all([
    offeredFor(text, situation, sources, depth),
    mayAsk ? sources.knowledge.nearest(text.raw) : [],
    records?.own() ?? [],
  ]);
  const passages = records ? nearest.slice(0, PASSAGES_BESIDE_RECORDS) : nearest;
  // With no records and nothing under way, there is nothing to answer from but the passages.
  const answers = depth === 'records' || (mayAsk && depth === 'plain' && (task !== undefined || done.length > 0));
  const lookUps = records ? describeLookUps(records, told) : [];
  const shown = { text, situation, offered, passages, lookUps, records: describeRecords(told) };
  return { shown, briefing: { depth, answers }, told };
}
