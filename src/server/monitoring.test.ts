import { join } from 'node:path';
import { printPredictor } from 'heddle/monitor';
import { expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { httpReply, loopback, modelServer } from '../../test/models.ts';
import { served } from '../../test/server.ts';

async function monitoring(monitor, rest = {}) {
  const upstream = await modelServer(() => 'A private reply.');
  onTestFinished(upstream.close);
  const site = await served({ model: upstream.spec, monitor, ...rest });
  const body = { model: 'scripted', messages: [{ role: 'user', content: 'A private question.' }] };
  return { ...site, body, ask: (run) => site.call('POST', `/v1/runs/${run}/agents/clerk/chat/completions`, { body }) };
}

it('puts a proxied run that is at risk in the inbox', async () => {
  const tree = {
    feature: 0,
    threshold: 2,
    gain: 1,
    cover: 2,
    left: { value: 0.9, cover: 1 },
    right: { value: 0.1, cover: 1 },
  };
  const model = printPredictor({
    target: 'success',
    features: [{ column: 'steps' }],
    forest: { base: 0, trees: [tree] },
  });
  const predictor = join(folderWith({ 'early.json': model }), 'early.json');
  const { ask, heddle } = await monitoring({
    every: 20,
    risk: { predictor, threshold: 0.5, minSteps: 1, team: 'leads' },
  });
  for (const run of ['short', 'long', 'long']) await ask(run);
  const alerts = [{ team: 'leads', context: { run: 'long' } }];
  await vi.waitFor(async () => expect(await heddle.inbox.list()).toMatchObject(alerts), 30_000);
});

it('has sent the last spans to a collector by the time it closes, without what was said', async () => {
  const received = [];
  const collector = await loopback((request) => {
    received.push(request);
    return httpReply(200);
  });
  onTestFinished(collector.close);
  const { ask, server } = await monitoring({ spans: { url: collector.origin } });
  await ask('r1');
  await server.close();
  const spans = received.flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);
  expect(spans.map(({ name }) => name).sort()).toEqual(['chat scripted', 'invoke_agent clerk', 'invoke_workflow']);
  expect([received[0].url, JSON.stringify(spans).includes('private')]).toEqual(['/v1/traces', false]);
});

it('ends a run that has no name once it has gone quiet, and leaves one with a name alone', async () => {
  let ahead = 0;
  const { ask, call, body } = await monitoring({ every: 20 }, { now: () => Date.now() + ahead });
  const statuses = async () => (await call('GET', '/v1/monitor/runs')).body.items.map(({ status }) => status).sort();
  await ask('proxy-mine');
  await call('POST', '/v1/chat/completions', { body });
  await expect.poll(statuses, { timeout: 30_000 }).toEqual(['running', 'running']);
  ahead = 301_000;
  await expect.poll(statuses, { timeout: 30_000 }).toEqual(['done', 'running']);
});
