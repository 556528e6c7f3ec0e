// Times `personalize` on the example's process_payment, and on workflows made of 10 and 100 copies of it.
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { simulatedTools } from '../examples/support/simulation/tools.ts';
import { own } from '../src/json.ts';
import { earlyLookups } from '../src/personalize/lookups.ts';
import { type Fact, type Known, personalize } from '../src/personalize/personalize.ts';
import { performCall } from '../src/tools/perform.ts';
import { parseWorkflow } from '../src/workflow/parse.ts';
import { printWorkflow } from '../src/workflow/print.ts';
import type { Workflow } from '../src/workflow/tree.ts';
import { stepsOf } from '../src/workflow/walk.ts';

const CUSTOMERS = [1001, 1002, 1003, 1004];
const RUNS = 4000;
const TARGET_MS = 1;
/** How much worse than in step with the size still counts as linear. */
const TOLERANCE = 1.5;

const tools = simulatedTools({});
const payment = parseWorkflow(
  readFileSync(new URL('../examples/support/workflows/process_payment.md', import.meta.url), 'utf8'),
);

async function knownOf(customerId: number): Promise<Known> {
  const facts: Fact[] = [];
  const known = { customerId, tools, facts };
  for (let wave = earlyLookups(payment, known); wave.length > 0; wave = earlyLookups(payment, known)) {
    for (const { tool, args } of wave) {
      const definition = own(tools, tool);
      const outcome = definition && (await performCall(definition, args, { idempotencyKey: tool, conversationId: '' }));
      if (outcome?.status !== 'ok') throw new Error(`${tool} failed for customer ${customerId}.`);
      facts.push({ tool, args, result: outcome.result });
    }
  }
  return known;
}

/** Each copy has its own headings and look-up variables, and an input picks one, so that each is pruned as much. */
function copiesOf(workflow: Workflow, count: number): Workflow {
  const body = (isMain: boolean) => {
    const sections = workflow.sections.filter(({ role }) => (role === 'main') === isMain);
    return printWorkflow({ ...workflow, sections }).split('\n---\n')[1] ?? '';
  };
  const names = stepsOf(workflow).flatMap((step) =>
    step.kind === 'call' && own(tools, step.tool)?.effect === 'lookup' ? (step.as ?? []) : [],
  );
  const variables = new RegExp(`\\b(${names.join('|')})(?=[.\`[])`, 'g');
  const numbers = Array.from({ length: count }, (_, index) => index);
  const jumps = numbers.map((n) => `- If \`part == ${n}\`:\n  - Go to [Part ${n}](#part-${n}).`);
  const copies = numbers.map((n) => {
    const copy = body(true)
      .replace(variables, `$1_${n}`)
      .replace(/^#+ .*/gm, `$& in ${n}`)
      .replace(/\(#[\w-]+/g, `$&-in-${n}`);
    return `## Part ${n}\n${copy}\n- Stop.`;
  });
  return parseWorkflow(['---\ninputs: [part]\n---', ...jumps, ...copies, body(false)].join('\n'));
}

function measure(workflow: Workflow, known: Known, runs: number): number[] {
  return Array.from({ length: runs }, () => {
    const start = performance.now();
    personalize(workflow, known);
    return performance.now() - start;
  });
}

const customers = await Promise.all(CUSTOMERS.map(knownOf));
const sizes = [1, 10, 100].map((copies) => ({ copies, workflow: copies === 1 ? payment : copiesOf(payment, copies) }));
const rows = sizes.map(({ copies, workflow }) => {
  const runs = RUNS / copies / customers.length;
  for (const known of customers) measure(workflow, known, Math.ceil(runs / 4));
  const times = customers.flatMap((known) => measure(workflow, known, runs)).sort((a, b) => a - b);
  const quantile = (share: number) => Number(times[Math.floor(times.length * share)]?.toFixed(3));
  const decisions = customers.reduce((sum, known) => sum + personalize(workflow, known).decisions.length, 0);
  return {
    copies,
    steps: stepsOf(workflow).length,
    'mean decisions': decisions / customers.length,
    runs: times.length,
    'median ms': quantile(0.5),
    'p95 ms': quantile(0.95),
  };
});

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}, ${customers.length} customers`);
console.table(rows);
const [once = Number.NaN, tenfold = Number.NaN] = rows.map((row) => row['median ms']);
console.log(`process_payment takes ${once} ms at the median (target: under ${TARGET_MS} ms).`);
console.log(`Ten times the size takes ${(tenfold / once).toFixed(1)} times as long (target: about 10).`);
if (!(once < TARGET_MS && tenfold / once < 10 * TOLERANCE)) process.exitCode = 1;
