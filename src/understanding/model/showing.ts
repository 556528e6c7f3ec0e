import type { Situation } from '../../conversation/understanding.ts';
import { says, type Text } from '../../values/parsers/found.ts';
import { allowsConsent } from '../consent.ts';
import type { Sources, Told } from '../reader.ts';
import type { Briefing } from './instructions.ts';
import type { Offered, Shown } from './prompt.ts';
import { describeLookUps, describeRecords } from './records.ts';

// What a message is worth showing a model for. Each part costs tokens in every call that has it.

/** How many workflows are shown, and how many of those with their fields whole. */
const SHOWN = { workflows: 10, withFields: 3 };

function asksSomething(text: Text): boolean {
  return !text.vocabulary.hasFolder || says(text, 'question') || text.folded.includes('?');
}

/** Whether the records are shown. An answer to one question, or a yes with nothing beside it, is read without them. */
export function recordsWanted(text: Text, situation: Situation, { records }: Sources): Briefing['records'] {
  const { scope, confirming } = situation;
  if (!records || scope === 'earlier') return 'none';
  if (records === 'unverified') return scope === 'all' ? records : 'none';
  const onlyAgrees =
    confirming && allowsConsent(text, situation, 'two-keys') && !text.folded.includes('?') && !says(text, 'again');
  return onlyAgrees ? 'on-request' : 'shown';
}

async function offeredFor(
  text: Text,
  { scope, task }: Situation,
  { router, workflows }: Sources,
  records: Briefing['records'],
): Promise<Offered[]> {
  if ((scope !== 'all' && scope !== 'postponed') || records === 'on-request') return [];
  const { ranking, verdict } = await router.route(text.raw);
  const nearest = ranking.map(({ workflow }) => workflow);
  const names = workflows.size <= SHOWN.workflows ? [...workflows.keys()] : nearest;
  // In mid-task most messages are answers, and examples and fields would only cost tokens.
  const detailed =
    task === undefined ? SHOWN : { workflows: verdict === 'none' ? 0 : 1, withFields: verdict === 'none' ? 0 : 1 };
  return names.flatMap((name): Offered[] => {
    const [workflow, rank] = [workflows.get(name), nearest.includes(name) ? nearest.indexOf(name) : nearest.length];
    if (!workflow) return [];
    // It is the records that say which workflow fits, so until they are in view no field is worth reading.
    if (records !== 'none') return [{ workflow, examples: [], fields: records === 'shown' ? 'names' : 'none' }];
    const examples = rank < detailed.workflows ? (ranking[rank]?.examples ?? []) : [];
    return [{ workflow, examples, fields: rank < detailed.withFields ? 'whole' : 'none' }];
  });
}

function recordLines({ records }: Sources, wanted: Briefing['records'], told: readonly Told[]): string[] {
  if (wanted === 'on-request')
    return ['For another request, or a question on their records, give only {"do":"look","name":"records"}.'];
  if (wanted !== 'shown' || typeof records !== 'object') return [];
  const lookUps = describeLookUps(records, told);
  return [...(lookUps.length > 0 ? ['Look-ups:', ...lookUps] : []), 'Records:', ...describeRecords(told)];
}

/** Gathers what a model is shown for a message. */
export async function gather(
  text: Text,
  situation: Situation,
  sources: Sources,
  records: Briefing['records'],
): Promise<{ readonly shown: Shown; readonly briefing: Briefing; readonly told: readonly Told[] }> {
  const { scope, task, done = [] } = situation;
  const mayAsk =
    records === 'shown' ||
    (scope !== 'earlier' && records !== 'on-request' && (asksSomething(text) || !task || scope === 'handed-off'));
  const [offered, passages, told] = await Promise.all([
    offeredFor(text, situation, sources, records),
    mayAsk ? sources.knowledge.nearest(text.raw) : [],
    records === 'shown' && typeof sources.records === 'object' ? sources.records.own() : [],
  ]);
  const answers = records === 'shown' || (mayAsk && records === 'none' && (task !== undefined || done.length > 0));
  const shown = { text, situation, offered, passages, records: recordLines(sources, records, told) };
  return { shown, briefing: { answers, records }, told };
}
