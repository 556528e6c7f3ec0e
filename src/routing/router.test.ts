import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { describeWithEmbeddings, freshCache, tinyModel } from '../../test/embeddings.ts';
import { folderWith } from '../../test/folders.ts';
import { contenders, createRouter } from './router.ts';

const workflow = (name, ...examples) => ({ name, examples });
const entries = [
  workflow('updateAddress', 'I want to change my address', 'update my mailing address', 'my address is wrong'),
  workflow('book_flight', 'I want to book a flight', 'I need a ticket to Paris', 'find me a flight'),
  workflow('cancel-flight', 'I need to cancel my trip', 'cancel my booking', "I can't fly any more"),
  { name: 'block_card', description: 'Block a lost or stolen card', examples: [] },
];
const routerOf = (entries, options) => createRouter({ entries, folder: '.', warn: expect.fail, ...options });

async function choice(router, text) {
  const { verdict, ranking } = await router.route(text);
  return verdict === 'clear' ? ranking[0].workflow : verdict;
}

function routesPlainRequests(router) {
  it.each([
    ['I moved, how do I change my address', 'updateAddress'],
    ['Hi! I relocated to Denver for work and need the address on file changed before winter', 'updateAddress'],
    ['update my adress plz', 'updateAddress'],
    ['cancel my flight', 'cancel-flight'],
    ['FLIGHT CANCELLATION', 'cancel-flight'],
    ['book a flight', 'book_flight'],
    ['book me a flight from Boston to Lima next Tuesday', 'book_flight'],
    ['freeze my card', 'block_card'],
  ])('sends "%s" to %s', async (text, name) => expect(await choice(router, text)).toBe(name));

  it.each([
    '',
    '?!',
    'hello there',
    'thanks!',
    '42',
    'jane@example.com',
    'can you help me',
    'tell me a joke',
    'how do I bake bread',
  ])('finds nothing for "%s"', async (text) => expect(await choice(router, text)).toBe('none'));

  it.each(['flight', 'a question about my flight', 'book a hotel', 'change my password'])(
    'does not start anything for "%s"',
    async (text) => {
      expect((await router.route(text)).verdict).not.toBe('clear');
    },
  );
}

describe('by words alone', () => {
  routesPlainRequests(routerOf(entries));

  it('tells a request from small talk with only one workflow', async () => {
    const router = routerOf([workflow('transfer', 'send money to a friend', 'pay someone')]);
    expect(await choice(router, 'Send 50 to Dana on Friday')).toBe('transfer');
    expect(await choice(router, 'I want to learn to swim')).toBe('none');
  });

  it('reads Spanish, with or without accents', async () => {
    const router = routerOf([
      workflow('direccion', 'quiero cambiar mi dirección'),
      workflow('anular', 'quiero cancelar mi vuelo'),
      workflow('reservar', 'quiero reservar un vuelo'),
    ]);
    expect(await choice(router, '¿cómo cambio mi direccion?')).toBe('direccion');
    expect(await choice(router, 'cancelación de vuelos')).toBe('anular');
    expect(await choice(router, 'hola, buenos días')).toBe('none');
  });

  it('reads scripts that have no spaces', async () => {
    const router = routerOf([workflow('address', '我要修改地址'), workflow('refund', '我要退款')]);
    expect(await choice(router, '请修改地址')).toBe('address');
  });

  it('calls it close when two workflows share an example', async () => {
    const router = routerOf([workflow('card', 'cancel it'), workflow('order', 'Cancel it!')]);
    expect(await choice(router, 'cancel it')).toBe('close');
  });

  it('offers only the workflows that are in the running', async () => {
    expect(contenders(await routerOf(entries).route('flight')).sort()).toEqual(['book_flight', 'cancel-flight']);
  });

  it("gives a workflow's examples, nearest first", async () => {
    const { ranking } = await routerOf(entries).route('the mailing address needs an update');
    expect(ranking[0].examples).toEqual([
      'update my mailing address',
      'I want to change my address',
      'my address is wrong',
    ]);
  });

  it('takes any name as a name', async () => {
    const router = routerOf([workflow('__proto__', 'paint my fence'), workflow('constructor', 'build a shed')]);
    expect(await choice(router, 'paint the fence')).toBe('__proto__');
    expect(await choice(router, 'toString')).toBe('none');
  });

  it('finds one workflow among thousands, and one example among hundreds', async () => {
    const many = Array.from({ length: 2000 }, (_, at) => workflow(`claim_form_${at}`, `file a claim with form F${at}`));
    const wordy = workflow('plants', ...Array.from({ length: 300 }, (_, at) => `water plant ${at}`), 'prune the roses');
    const router = routerOf([...many, wordy]);
    const { ranking } = await router.route('I am filing form F1234');
    expect([ranking.length, ranking[0].workflow]).toEqual([10, 'claim_form_1234']);
    expect(await choice(router, 'please prune my roses')).toBe('plants');
  });

  it('gives falling scores from 0 to 1 for any router and text', async () => {
    const phrase = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('pay', 'pay my bill', 'my bill', ''));
    const workflows = fc.uniqueArray(fc.record({ name: phrase, examples: fc.array(phrase) }), {
      selector: (w) => w.name,
    });
    const property = fc.asyncProperty(workflows, phrase, async (entries, text) => {
      const { ranking, verdict } = await routerOf(entries).route(text);
      const scores = ranking.map(({ score }) => score);
      expect(scores).toEqual(scores.filter((score) => score > 0 && score <= 1).sort((a, b) => b - a));
      if (scores.length === 0) expect(verdict).toBe('none');
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('with a model', () => {
  it('finds a request that shares no word with its workflow', async () => {
    freshCache();
    const embeddings = folderWith(tinyModel(['address', 'relocated'], ['flight', 'ticket', 'trip']));
    const router = routerOf(entries, { embeddings });
    onTestFinished(router.close);
    expect((await router.route('we relocated')).ranking[0]).toMatchObject({
      workflow: 'updateAddress',
      score: expect.any(Number),
    });
    expect(await choice(routerOf(entries), 'we relocated')).toBe('none');
  });

  it('does not touch it for an example or a greeting, and goes on by words when it is missing', async () => {
    const warnings = [];
    const router = routerOf(entries, { embeddings: './no-such-model', warn: (message) => warnings.push(message) });
    onTestFinished(router.close);
    expect((await router.route('Cancel my booking.')).ranking[0]).toMatchObject({
      workflow: 'cancel-flight',
      score: 1,
    });
    expect([await choice(router, 'hello'), warnings]).toEqual(['none', []]);
    expect(await choice(router, 'cancel my flight')).toBe('cancel-flight');
    expect(await choice(router, 'book a flight')).toBe('book_flight');
    expect(warnings).toHaveLength(1);
  });
});

describeWithEmbeddings('with a real sentence model', (embeddings) => {
  const router = routerOf(entries, { embeddings });
  afterAll(router.close);
  routesPlainRequests(router);

  it('understands other words for the same thing', async () => {
    expect((await router.route('somebody took my wallet')).ranking[0].workflow).toBe('block_card');
  });

  it('leaves Spanish to the words when the model knows only English', async () => {
    const text = 'quiero cancelar mi vuelo';
    expect(await router.route(text)).toEqual(await routerOf(entries).route(text));
  });
});
