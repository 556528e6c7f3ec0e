import { type AgentGraph, agentGraphOf } from '../graph/graph.ts';
import { mean } from '../prediction/agreement.ts';
import { agentsOf, detailsOf, type Entry, entriesOf, firstSteps, type Recording, stepsIn } from '../recording.ts';
import { countWordTokens } from '../texts.ts';
import { attributesOf, type GraphAttributes, pageRankOf } from './attributes.ts';
import { type Capabilities, capabilityOf, heterogeneityOf } from './capability.ts';
import { contentOf, orderOf } from './course.ts';
import type { Judgement } from './judge.ts';
import { redundancyOf } from './redundancy.ts';

/** One agent's indicators. Counts are means for a run; what is unknown is missing, never 0. */
export interface AgentIndicators {
  readonly name: string;
  readonly model: string | undefined;
  readonly personal: number | undefined;
  readonly collective: number | undefined;
  readonly pagerank: number;
  readonly capability: number | undefined;
  readonly selfSimilarity: number | undefined;
  readonly crossSimilarity: number | undefined;
  readonly messages: number;
  /** Words and punctuation marks that it wrote. */
  readonly tokens: number;
}

/** The indicators of one run, or of several taken together. */
export interface Indicators {
  readonly runs: readonly string[];
  readonly configuration: string | undefined;
  /** The mean outcome of the runs that have one. */
  readonly outcome: number | undefined;
  readonly agents: readonly AgentIndicators[];
  readonly graph: AgentGraph;
  readonly attributes: GraphAttributes;
  readonly heterogeneity: number;
  /** What happened, as means for a run, by column name. None of it needs a judge or a finished run. */
  readonly activity: Readonly<Record<string, number>>;
  /** In which order the steps came, by column name. Of several runs, it is left empty. */
  readonly order: Readonly<Record<string, number>>;
}

/** `judgements` are those of all the runs. */
export interface IndicatorOptions {
  readonly judgements?: readonly Judgement[] | undefined;
  readonly capabilities?: Capabilities | undefined;
}

/** What the columns that count one tool's calls start with. */
export const CALLS = 'calls_';

function meanOf(values: readonly (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? mean(known) : undefined;
}

const total = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);
const repeats = (keys: readonly string[]) => keys.length - new Set(keys).size;
const tokensIn = (entries: readonly (Entry & { text: string })[]) =>
  total(entries.map(({ text }) => countWordTokens(text)));

function activityOf(recording: Recording): [string, number][] {
  const outputs = entriesOf(recording, 'output');
  const tools = entriesOf(recording, 'tool');
  const models = entriesOf(recording, 'model');
  return [
    ...Object.entries({
      steps: stepsIn(recording),
      messages: outputs.length,
      tokens: tokensIn(outputs),
      repeated_messages: repeats(outputs.map(({ agent, text }) => `${agent}\n${text}`)),
      tool_calls: tools.length,
      distinct_tools: new Set(tools.map(({ tool }) => tool)).size,
      repeated_tool_calls: repeats(tools.map(({ tool, args }) => `${tool}\n${args}`)),
      failed_tool_calls: tools.filter(({ failed }) => failed).length,
      errors: entriesOf(recording, 'error').length,
      guarded_replies: entriesOf(recording, 'edit').length,
      model_calls: models.length,
      model_input_tokens: total(models.map(({ inputTokens }) => inputTokens)),
      model_output_tokens: total(models.map(({ outputTokens }) => outputTokens)),
      ...contentOf(recording),
    }),
    ...tools.map(({ tool }): [string, number] => [CALLS + tool, 1]),
  ];
}

/** Computes the indicators. It calls no model: pass `judgeRun`'s scores to include them. */
export function indicatorsOf(recordings: readonly Recording[], options: IndicatorOptions = {}): Indicators {
  const graph = agentGraphOf(recordings);
  const ranks = pageRankOf(graph);
  const models = new Map(recordings.flatMap(agentsOf).flatMap(({ name, model }) => (model ? [[name, model]] : [])));
  const outputs = recordings.map((recording) => entriesOf(recording, 'output'));
  const redundancy = outputs.map(redundancyOf);
  const activity = new Map<string, number>();
  for (const [name, count] of recordings.flatMap(activityOf)) activity.set(name, (activity.get(name) ?? 0) + count);

  const everyOutput = outputs.flat();
  const agents = graph.nodes.map((name) => {
    const model = models.get(name);
    const own = everyOutput.filter(({ agent }) => agent === name);
    const judged = (options.judgements ?? []).filter(({ agent }) => agent === name);
    return {
      name,
      model,
      personal: meanOf(judged.map(({ personal }) => personal)),
      collective: meanOf(judged.map(({ collective }) => collective)),
      pagerank: ranks.get(name) ?? 0,
      capability: model === undefined ? undefined : capabilityOf(model, options.capabilities),
      selfSimilarity: meanOf(redundancy.map((each) => each.get(name)?.self)),
      crossSimilarity: meanOf(redundancy.map((each) => each.get(name)?.cross)),
      messages: own.length / recordings.length,
      tokens: tokensIn(own) / recordings.length,
    };
  });
  const details = recordings.map(detailsOf);
  return {
    runs: recordings.map(({ id }) => id),
    configuration: details[0]?.configuration,
    outcome: meanOf(details.map(({ outcome }) => outcome)),
    agents,
    graph,
    attributes: attributesOf(graph),
    heterogeneity: heterogeneityOf([...models.values()]),
    activity: Object.fromEntries([...activity].map(([name, count]) => [name, count / recordings.length])),
    order: Object.fromEntries(recordings.length === 1 ? recordings.flatMap(orderOf) : []),
  };
}

/** What runs have in common when they are one team's: the configuration, and which agent has which model. */
export function teamOf(recording: Recording): string {
  const models = agentsOf(recording).flatMap(({ name, model }) => (model ? [`${name}=${model}`] : []));
  return JSON.stringify([detailsOf(recording).configuration, models.sort()]);
}

/** The run as it stood after each of these numbers of steps that it reached, labelled with how it ended. */
export function partsOf(recording: Recording, steps: readonly number[]): Recording[] {
  const label: Entry = { type: 'run', outcome: detailsOf(recording).outcome };
  const reached = steps.filter((count) => count <= stepsIn(recording));
  return reached.map((count) => ({ id: recording.id, entries: [...firstSteps(recording, count).entries, label] }));
}
