import { join } from 'node:path';
import { writeWorkflows } from '../../src/learn/files.ts';
import { learnWorkflows, sourcesFor } from '../../src/learn/learn.ts';
import { type Judgement, judgeWorkflow } from '../../src/learn/model/judge.ts';
import { openStage } from '../../src/learn/replay/replay.ts';
import { openingOf } from '../../src/learn/run.ts';
import { readCatalogue } from '../../src/learn/transcripts/catalogue.ts';
import { readTranscripts } from '../../src/learn/transcripts/read.ts';
import type { ChatModel } from '../../src/models/model.ts';
import { createRouter } from '../../src/routing/router.ts';
import { settleAsFirstMessage } from '../../src/understanding/first-message.ts';
import { parseWorkflow } from '../../src/workflow/parse.ts';
import { SETTING } from '../routing/sets.ts';

type Stage = 'retrieved' | 'reranked' | 'sameCalls';

/**
 * Takes ToolBench's answer files through every stage. Each request is routed to a workflow, which then runs against
 * stand-ins that give the recorded results. With a model, that writes the workflows, reranks and judges.
 */
export async function learnToolBench(folder: string, out: string, model?: ChatModel) {
  const { runs, skipped, tools: offered } = await readTranscripts([join(folder, 'answer')], { warn: console.error });
  const tools = {
    ...offered,
    ...readCatalogue(['G1', 'G2', 'G3'].map((set) => join(folder, 'instruction', `${set}_query.json`))),
  };
  const warnings: string[] = [];
  const learned = await learnWorkflows(runs, { tools, model, warn: (message) => warnings.push(message) });
  writeWorkflows(learned.workflows, out, { force: true });
  const entries = learned.workflows.map(({ text }) => parseWorkflow(text));
  const router = createRouter({ entries, folder: out, warn: console.error });
  const stage = await openStage(
    new Map(learned.workflows.map(({ name, text }) => [name, text])),
    sourcesFor(runs, { tools }),
  );
  const rows: (Record<Stage, boolean | undefined> & { name: string; judgement?: Judgement })[] = [];
  try {
    for (const {
      name,
      text,
      runs: { learnedFrom },
    } of learned.workflows) {
      for (const run of learnedFrom) {
        const routing = await router.route(openingOf(run));
        const { ranking } = routing;
        const workflows = entries.map((entry) => ({ ...entry, fields: [] }));
        const settle = model && settleAsFirstMessage({ model, workflows, setting: SETTING });
        const settled = await settle?.(openingOf(run), routing).catch(() => undefined);
        const reranked = settled?.verdict === 'clear' ? settled.ranking[0]?.workflow : undefined;
        const chosen = reranked ?? ranking[0]?.workflow ?? name;
        const { difference } = await stage.replay(run, chosen);
        const judgement = model && (await judgeWorkflow(model, text, run).catch(() => undefined));
        rows.push({
          name,
          retrieved: ranking[0]?.workflow === name,
          reranked: model && reranked === name,
          sameCalls: !difference,
          judgement,
        });
      }
    }
  } finally {
    await Promise.all([router.close(), stage.close()]);
  }
  const count = (key: Stage) => rows.filter((row) => row[key]).length;
  return {
    extracted: runs.length,
    lost: skipped.lost,
    workflows: learned.workflows.length,
    retrieved: count('retrieved'),
    reranked: model ? count('reranked') : 'no model',
    sameCalls: count('sameCalls'),
    warnings,
    rows,
  };
}
