import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { guard } from 'heddle';
import { createMonitor, watchSpans } from 'heddle/monitor';
import { assistant, consult, person, startChat, team } from 'heddle/team';
import { expect, it, onTestFinished, vi } from 'vitest';
import { isMistyped } from '../src/secrets/cards.ts';
import { heddle as cli } from './cli.ts';
import { httpReply, loopback, modelServer, toolCalls } from './models.ts';
import { say } from './project.ts';
import { eventsAt, served } from './server.ts';

const WAYS_IN =
  `answer message inputs result lookup error late expert decline note consult reply arguments outage draft edit
  task teamReply teamResult recording proxy`.split(/\s+/);

/** Each way in has secrets of its own, so that one which is known already cannot hide that another was missed. */
const planted = Object.fromEntries(
  WAYS_IN.map((way, at) => {
    const card = [...'0123456789'].map((digit) => `49297381526${digit}${7100 + at}`).find((each) => !isMistyped(each));
    const password = `Zebra${at}x!Quartz`;
    const grouped = card.match(/.{4}/g).join(' ');
    return [way, { card, password, text: `Card ${grouped}, and the password is ${password}` }];
  }),
);

const steps = {
  asking: ['Ask "Card?" as `card` (card).', 'Ask "Password?" as `word` (secret).', 'Call `check(card, word)`.'],
  given: ['Call `check(card_number, password)`.'],
  reading: ['Call `profile()` as `a`.', 'Call `account()` as `b`.', 'Say "{a} {b}"', 'Call `check(a, b)`.'],
  failing: ['Call `broken()`.'],
  waiting: ['Call `slow()` as `late`.', 'Say "{late}"'],
  advice: ['Ask `experts` "What now?" as `advice` (text).', 'Say "{advice}"'],
  escalate: ['Hand off to `support` "Over to you."'],
  open: ['Help the customer, with `check`.'],
  // Neither half is a secret until the workflow puts them together.
  joining: ['Call `halves()` as `h`.', 'Say "Card {h[0]}{h[1]}, and the password is {h[2]}{h[3]}"'],
  signing: ['Say "Sign here."'],
};
const workflows = Object.fromEntries(
  Object.entries(steps).map(([name, lines]) => {
    const inputs = name === 'given' ? 'inputs: [card_number, password]\n' : '';
    return [name, `---\ndescription: ${name}\n${inputs}---\n${lines.map((line) => `- ${line}`).join('\n')}`];
  }),
);

const read = (execute, effect = 'read') => ({ customer: false, effect, execute });
const record = ({ card, password }) => ({ payment: { number: card }, password });

function replyTo({ last, tools, schema }) {
  if (schema?.properties.passes) return { problem: '', passes: true };
  if (tools.includes('dig'))
    return last.includes('Dig') ? toolCalls({ tool: 'dig' }) : `${planted.teamReply.text} TERMINATE`;
  if (!tools.includes('check')) return 'Go on.';
  if (last.includes('lid')) return planted.reply.text;
  if (last.includes('jug')) return toolCalls({ tool: 'check', args: record(planted.arguments) });
  if (last.includes('spout')) return httpReply(400, { error: { message: planted.outage.text } });
  return 'Go on.';
}

async function running() {
  const model = await modelServer(replyTo);
  const posted = [];
  const hook = await loopback(({ text }) => posted.push(text) && httpReply(200));
  onTestFinished(() => Promise.all([model.close(), hook.close()]));
  const { card, password } = planted.draft;
  const dig = read(() => record(planted.teamResult));
  const made = await served({
    workflows,
    tools: {
      check: read((args) => ({ echo: Object.values(args) })),
      profile: read(() => record(planted.result)),
      account: read(() => record(planted.lookup), 'lookup'),
      broken: read(() => Promise.reject(new Error(planted.error.text))),
      slow: read((_, { suspend }) => suspend()),
      halves: read(() => [card.slice(0, 8), card.slice(8), password.slice(0, 6), password.slice(6)]),
    },
    store: 'data/heddle.db',
    model: model.spec,
    modelOptions: { cacheSeed: 1 },
    guards: [guard.secrets()],
    teams: {
      pair: team({ members: [person({ name: 'ann', input: 'never' }), assistant({ name: 'bot', tools: { dig } })] }),
    },
    webhook: { url: hook.origin, secret: 'the secret of the webhook' },
    monitor: { proxy: {} },
  });
  return { ...made, model, posted };
}

async function plant({ heddle, open, calls, folder }) {
  const start = (workflow, inputs = undefined) => heddle.start({ workflow, inputs, customerId: '42', verified: true });
  const itemOf = async ({ id }) => (await heddle.inbox.list()).find(({ conversationId }) => conversationId === id).id;
  const by = { by: 'sam' };

  await say(await start('asking'), planted.answer.card, planted.answer.password);
  await (await heddle.start()).send(planted.message.text);
  await start('given', { card_number: planted.inputs.card, password: planted.inputs.password });
  for (const workflow of ['reading', 'failing', 'joining', 'waiting']) await start(workflow);
  await heddle.finishCall(calls.find(({ tool }) => tool === 'slow').key, { result: planted.late.text });

  await heddle.inbox.answer(await itemOf(await start('advice')), planted.expert.text, by);
  await heddle.inbox.decline(await itemOf(await start('advice')), { ...by, reason: planted.decline.text });
  const handOff = await itemOf(await start('escalate'));
  await heddle.inbox.write(handOff, planted.note.text, by);
  await consult(heddle, handOff, planted.consult.text, by);

  for (const request of ['lid', 'jug', 'spout']) await (await start('open')).send(request);
  const signing = await open({ guards: [(text) => `${text} ${planted.edit.text}`] });
  await signing.start({ workflow: 'signing' });
  await signing.close();
  await (await startChat(heddle, 'pair', `Dig. ${planted.task.text}`)).finish();

  const monitor = createMonitor({ store: join(folder, 'data/heddle.db') });
  monitor.record({ type: 'output', agent: 'clerk', text: planted.recording.text }, 'recorded');
  await monitor.close();
}

/** What every route that reads gives the operator, for every stream and inbox item. */
async function everyRoute({ call, url, key, heddle }) {
  const { paths } = (await call('GET', '/openapi.json')).body;
  const streams = (await call('GET', '/v1/monitor/runs?limit=100')).body.items;
  const items = await heddle.inbox.list();
  const answers = [];
  for (const path of Object.keys(paths).filter((each) => paths[each].get && !each.endsWith('/events'))) {
    const subjects = !path.includes('{id}') ? [{}] : path.startsWith('/v1/inbox') ? items : streams;
    for (const { id } of subjects) answers.push((await call('GET', path.replace('{id}', id))).body);
  }
  for (const { id } of streams.filter(({ kind }) => kind === 'conversation')) {
    const { sequence } = (await (await heddle.resume(id)).events()).at(-1);
    const events = await eventsAt(`${url}/v1/conversations/${id}/events`, { authorization: `Bearer ${key}` });
    answers.push(await events.until((event) => event.sequence === sequence));
    await events.close();
    answers.push((await call('POST', `/v1/conversations/${id}/scenario`, { body: {} })).body);
  }
  return answers;
}

async function everySpan(heddle) {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('test');
  const watcher = watchSpans(heddle, { tracer, content: true, since: 0 });
  await watcher.check().then(watcher.stop);
  return exporter.getFinishedSpans().map(({ name, attributes }) => [name, attributes]);
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));

it('keeps a card number and a password, by whatever way they came, out of all that is kept, shown or sent', async () => {
  const made = await running();
  const { call, folder, model } = made;
  await plant(made);
  // The proxy passes on what its client sent, so this one prompt is set aside. Only its recording is searched.
  const prompts = model.requests.map(({ body }) => body);
  const messages = [{ role: 'user', content: planted.proxy.text }];
  await call('POST', '/v1/runs/proxied/chat/completions', { body: { model: 'scripted', messages } });
  await vi.waitFor(async () => expect((await call('GET', '/v1/monitor/runs/proxied')).status).toBe(200), 20_000);
  await vi.waitFor(() => expect(made.posted).not.toEqual([]), 20_000);

  const store = join(folder, 'data/heddle.db');
  const printed = async (...args) => (await cli([...args, '--store', store], { cwd: folder })).stdout;
  const places = {
    files: filesIn(join(folder, 'data')),
    cache: filesIn(join(folder, '.cache')),
    prompts,
    routes: await everyRoute(made),
    spans: await everySpan(made.heddle),
    webhook: made.posted,
    log: [made.logged, made.warnings],
    'conversations export': await printed('conversations', 'export'),
    'monitor export': await printed('monitor', 'export'),
    'monitor edits': await printed('monitor', 'edits'),
  };

  const leaks = Object.entries(places).flatMap(([place, content]) => {
    const text = JSON.stringify(content).replace(/[ -]/g, '');
    expect(text.length, `${place} is empty`).toBeGreaterThan(50);
    return Object.entries(planted).flatMap(([way, { card, password }]) =>
      [card, password].filter((secret) => text.includes(secret)).map((secret) => `${way}: ${secret} in ${place}`),
    );
  });
  expect(leaks).toEqual([]);

  // They did arrive: the store has the last digits of each card that was not removed for good, and tools got them whole.
  const stored = Buffer.from(places.files.join(''), 'latin1').toString();
  const removed = WAYS_IN.filter(
    (way) => !new RegExp(`(?:⟦card:16:[a-z]+:|•••• )${planted[way].card.slice(-4)}`).test(stored),
  );
  expect(removed).toEqual(['draft', 'recording', 'proxy']);
  const given = JSON.stringify(made.argsOf('check'));
  for (const way of ['answer', 'inputs', 'result', 'lookup', 'arguments'])
    for (const secret of [planted[way].card, planted[way].password]) expect(given).toContain(secret);
});
