import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { createHeddle, guard } from '../index.ts';
import { createMonitor, guardedReplies, indicatorsOf, watchRisk } from './index.ts';

const WORKFLOW = `# Refund

1. Ask "How much?" as \`amount\` (number).
2. Call \`refund(amount: amount)\`.
3. Say "Refunded under code name Bluebird."
`;

async function start() {
  const heddle = await createHeddle({
    folder: folderWith({ 'workflows/refund.md': WORKFLOW }),
    store: ':memory:',
    guards: [guard.pattern('bluebird')],
    tools: {
      refund: {
        description: 'Refunds',
        effect: 'read',
        inputSchema: { type: 'object' },
        execute: () => ({ ok: true }),
      },
    },
  });
  onTestFinished(() => heddle.close());
  return { heddle, chat: await heddle.start({ workflow: 'refund', customerId: '7', verified: true }) };
}

it('reads a conversation as a run, with no set-up', async () => {
  const { heddle, chat } = await start();
  await chat.send('50');
  const recording = await createMonitor({ store: heddle }).recording(chat.id);
  const { configuration, outcome, graph, activity } = indicatorsOf([recording]);
  expect({ configuration, outcome, activity }).toMatchObject({
    configuration: 'refund',
    outcome: 1,
    activity: { calls_refund: 1 },
  });
  expect(graph.nodes).toEqual(['system', 'heddle', 'customer']);
  expect(graph.edges.map(({ from, to }) => `${from}>${to}`)).toEqual(['heddle>customer', 'customer>heddle']);
  expect(guardedReplies(recording)).toMatchObject([
    { request: '50', before: 'Refunded under code name Bluebird.', after: 'Refunded under code name [redacted].' },
  ]);
});

it("puts a conversation at risk in Heddle's inbox without disturbing it, and erases the alert with its customer", async () => {
  const { heddle, chat } = await start();
  const predictor = { target: 'success', features: [], forest: { base: 0.1, trees: [] } };
  const watcher = watchRisk(heddle, { predictor, threshold: 0.5, minSteps: 1 });
  await watcher.check().then(watcher.stop);
  const [alert] = await heddle.inbox.list({ team: 'monitor' });
  expect(alert.question).toContain(chat.id);
  await heddle.inbox.answer(alert.id, 'Watching it', { by: 'sam' });
  expect((await chat.send('50')).status).toBe('done');
  await heddle.erase('7');
  await expect(heddle.inbox.get(alert.id)).rejects.toThrow('There is no request');
});
