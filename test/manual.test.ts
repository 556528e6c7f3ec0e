import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseWorkflow, personalize, printWorkflow } from 'heddle';
import { describe, expect, it } from 'vitest';
import { createProgram } from '../src/cli/program.ts';
import { readProfiles } from '../src/evaluate/experiments/profile.ts';
import { parseScenarios } from '../src/evaluate/scenarios/read.ts';
import { parseYaml } from '../src/files/yaml.ts';
import { teamsIn } from '../src/monitor/prediction/teams.ts';
import { folderWith } from './folders.ts';
import { anchorsOf, inRoot, NODES, samples } from './manual/pages.ts';
import { runSample } from './manual/surroundings.ts';
import { project, said, say } from './project.ts';
import { describeWithSandbox } from './sandbox.ts';

const read = (path) => readFileSync(inRoot(path), 'utf8');
const placed = (nodes) => nodes.map((node) => [node.place, node]);

describe('workflow samples', () => {
  const workflows = samples('markdown', 'md');

  it.each(placed(workflows))('%s parses', (_, { value }) => {
    expect(printWorkflow(parseWorkflow(value))).not.toBe('');
  });

  it.each(['README.md', 'docs/personalizing.md'])('%s shows what personalizing gives', (page) => {
    const [whole, smaller] = workflows.filter((sample) => sample.page === page);
    const { workflow } = personalize(parseWorkflow(whole.value), {
      customerId: '42',
      tools: { get_account: { effect: 'lookup' } },
      facts: [
        {
          tool: 'get_account',
          args: { customer_id: '42' },
          result: { name: 'Ada', tier: 'gold', frozen: false, fee: 0 },
        },
      ],
    });
    expect(
      printWorkflow(workflow)
        .replace(/^---\n.*?\n---\n/s, '')
        .trim(),
    ).toBe(smaller.value);
  });
});

describe('TypeScript samples', () => {
  const all = samples('ts', 'typescript');
  const runsCode = ({ value }) => value.includes('runCode(');
  const run = (some) =>
    it.each(placed(some))('%s runs, with no network', async (_, sample) => {
      expect(await runSample(sample)).toEqual([]);
    });

  run(all.filter((sample) => !runsCode(sample)));
  describeWithSandbox('that run code', () => run(all.filter(runsCode)));

  it.each([
    ["import { start } from 'heddle';", /does not export start/],
    ['server: { prot: 1 },', /`prot` is not known/],
    ["import { tool } from 'heddle';\nexport default defineConfig({});", /defineConfig is not defined/],
  ])('would fail on %j', async (value, error) => {
    await expect(runSample({ page: 'README.md', value })).rejects.toThrow(error);
  });
});

describe('YAML samples', () => {
  const READERS = {
    'docs/evaluation.md': (text) => readProfiles(`${folderWith({ 'profiles.yaml': text })}/profiles.yaml`),
    'docs/monitoring.md': (text, place) => teamsIn(parseYaml(text, place), place),
    // These are other programs' settings.
    'docs/proxy.md': (text, place) => Object.keys(parseYaml(text, place)),
  };

  it.each(placed(samples('yaml')))('%s loads', async (place, { page, value }) => {
    expect(await (READERS[page] ?? parseScenarios)(value, place)).not.toHaveLength(0);
  });
});

it('has no broken link or anchor', () => {
  const links = NODES.filter(({ url }) => url !== undefined && !/^[a-z]+:/.test(url));
  const broken = links.filter(({ page, url }) => {
    const [path, anchor] = url.split('#');
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !existsSync(inRoot(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(100);
  expect(broken.map(({ place, url }) => `${place} ${url}`)).toEqual([]);
});

it('lists every setting on the configuration page', () => {
  const [settings] = /^export interface Config \{.*?^\}/ms.exec(read('src/runtime/config.ts'));
  const keys = [...settings.matchAll(/^ {2}readonly (\w+)/gm)].map(([, key]) => key);
  const firstCells = read('docs/config.md')
    .match(/^\|[^|]*/gm)
    .join();
  expect(keys).toContain('store');
  expect(keys.filter((key) => !firstCells.includes(`\`${key}\``))).toEqual([]);
});

describe('command lines', async () => {
  const program = await createProgram(() => true);
  const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];
  const callsIn = (text) =>
    [...text.replaceAll('\\\n', ' ').matchAll(/(?:^|&& |npx |\$ |=\S+ ) *heddle ([^\n#&|>]*)/gm)].map(
      ([, call]) => call,
    );

  /** The words of a call that name no command or flag. */
  function unknownIn(call) {
    const words = call
      .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
      .trim()
      .split(/\s+/);
    let command = program;
    const child = (name) => command.commands.find((each) => each.name() === name);
    while (child(words[0])) command = child(words.shift());
    const takesNoWord = command.commands.length > 0 && command.registeredArguments.length === 0;
    if (takesNoWord && /^[a-z]/.test(words[0] ?? '')) return [words[0]];
    const flags = ['--help'];
    for (let each = child(command._defaultCommandName) ?? command; each; each = each.parent)
      flags.push(...each.options.map(({ long }) => long));
    return words.flatMap((word) => /^\[?(--[\w-]+)/.exec(word)?.[1] ?? []).filter((flag) => !flags.includes(flag));
  }

  const written = [...samples('sh', 'bash', 'console'), ...NODES.filter(({ type }) => type === 'inlineCode')];

  it('name real commands and flags', () => {
    const calls = written.flatMap(({ place, value }) => callsIn(value).map((call) => ({ place, call })));
    expect(calls.length).toBeGreaterThan(50);
    expect(['inbox lst', 'serve --prot 1', 'srve'].flatMap(unknownIn)).toEqual(['lst', '--prot', 'srve']);
    expect(calls.filter(({ call }) => unknownIn(call).length > 0)).toEqual([]);
  });

  it('name real npm scripts', () => {
    const { scripts } = JSON.parse(read('package.json'));
    const named = written.flatMap(({ value }) => [...value.matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name));
    expect(named).toContain('console');
    expect(named.filter((name) => !(name in scripts))).toEqual([]);
  });

  it('stand as examples in the help of every command', () => {
    const faults = everyCommand(program).flatMap((command) => {
      let help = '';
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      const calls = callsIn(help.split(/^Examples?:$/m)[1] ?? '');
      return (calls.length > 0 ? calls.flatMap(unknownIn) : ['no example']).map(
        (fault) => `${command.name()}: ${fault}`,
      );
    });
    expect(faults).toEqual([]);
  });
});

it('has a guide to several items whose workflow makes the exchange', async () => {
  const [{ value: exchange }] = samples('markdown').filter(({ page }) => page === 'docs/several-items.md');
  const lamp = (sku, kind, price) => ({ sku, kind, price, name: 'Lamp', product_id: 'lamp', in_stock: true });
  const read = (result) => ({ effect: 'read', execute: () => result });
  const { heddle, argsOf } = await project({
    workflows: { exchange },
    tools: {
      get_account: read({ orders: ['A1'] }),
      get_order: read({ id: 'A1', status: 'delivered', items: [lamp('L40', '40 W', 30.1)] }),
      get_product: read({ variants: [lamp('L40', '40 W', 30.1), lamp('L100', '100 W', 41)] }),
      exchange: { execute: () => ({}) },
    },
  });
  const chat = await heddle.start({ customerId: '1', verified: true, workflow: 'exchange' });
  expect(said(await say(chat, '1', '1', '1'))).toBe(
    "In order A1, I'll exchange:\n- Lamp (40 W) for 100 W, $41.00\nYou pay $10.90 more. Shall I go ahead?",
  );
  await chat.send('yes');
  expect(argsOf('exchange')).toEqual([{ order_id: 'A1', old: ['L40'], new: ['L100'] }]);
});
