// How `heddle import` fares on the ABCD agent guidelines: npm run bench:import -- --data DIR [--model SPEC] [--sample N]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { table } from '../src/cli/output.ts';
import { readJsonLines } from '../src/files/json.ts';
import { conform } from '../src/files/shape.ts';
import { writeText } from '../src/files/write.ts';
import { importProse } from '../src/learn/prose/import.ts';
import { createChatModel } from '../src/models/models.ts';
import { checkWorkflows } from '../src/workflow/check.ts';
import { readWorkflow } from '../src/workflow/parse.ts';
import type { Signatures } from '../src/workflow/signature.ts';

const Procedure = z.object({
  subflow: z.string(),
  instructions: z.array(z.string()),
  actions: z.array(z.object({ button: z.string(), text: z.string(), subtext: z.array(z.string()) })),
});
type Procedure = z.infer<typeof Procedure>;

const option = { type: 'string' } as const;
const { values } = parseArgs({ options: { data: option, model: option, sample: option, out: option } });
if (!values.data || !/^[1-9]\d*$/.test(values.sample ?? '1')) {
  console.error('Usage: npm run bench:import -- --data ABCD_FOLDER [--model SPEC] [--sample N] [--out FOLDER]');
  process.exit(2);
}

const nameOf = (words: string) =>
  words
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '');

function proseOf({ subflow, instructions: [opening = '', ...closing], actions }: Procedure): string {
  const items = actions.map(({ text, subtext }, index) =>
    [`${index + 1}. ${text}`, ...subtext.map((line) => `    - ${line}`)].join('\n'),
  );
  return [`# ${subflow}`, opening, items.join('\n'), ...closing].join('\n\n');
}

/** The data names buttons and gives no arguments, so each button is a tool that takes any. */
function toolsOf({ actions }: Procedure): Signatures {
  const buttons = actions.map(({ button }) => button).filter((button) => button !== 'N/A' && button !== '');
  return Object.fromEntries(
    buttons.map((button) => [nameOf(button), { description: '', effect: 'read', customer: false as const }]),
  );
}

function passes(text: string, tools: Signatures): boolean {
  const { workflow, diagnostics } = readWorkflow(text, { file: 'procedure.md' });
  const found = [...diagnostics, ...checkWorkflows([workflow], { tools, types: [], hasModel: true })];
  return found.every(({ severity }) => severity !== 'error');
}

const all = await readJsonLines(join(values.data, 'procedures.jsonl'), (value, place) =>
  conform(Procedure, value, place),
);
const loading = all.filter((each) => passes(`---\nprose: true\n---\n${proseOf(each)}`, toolsOf(each)));
console.log(`${loading.length} of ${all.length} procedures load with \`prose: true\`.`);

// Replies are cached in the output folder, so a slow run that is cut off goes on where it stopped.
const model =
  values.model === undefined
    ? undefined
    : createChatModel(values.model, values.out ? { cacheSeed: 1 } : {}, 'author', values.out);
const sample = all
  .toSorted((a, b) => proseOf(a).length - proseOf(b).length)
  .slice(0, Number(values.sample ?? all.length));
const rows: (string | number)[][] = [];
for (const procedure of sample) {
  const [name, tools] = [nameOf(procedure.subflow), toolsOf(procedure)];
  let calls = 0;
  const { text, instructions, open } = await importProse(proseOf(procedure), {
    name,
    file: name,
    tools,
    model,
    onUsage: () => calls++,
  });
  if (values.out) writeText(join(values.out, `${name}.md`), text, true);
  rows.push([name, instructions, instructions - open.length, passes(text, tools) ? 'yes' : 'no', calls]);
  if (model)
    console.error([rows.at(-1)?.join(' '), ...open.map(({ line, reason }) => `  line ${line}: ${reason}`)].join('\n'));
}
console.log(`The ${sample.length} shortest, imported with ${model?.name ?? 'no model'}:`);
console.log(table(['Procedure', 'Instructions', 'Enforced', 'Passes check', 'Model calls'], rows));
