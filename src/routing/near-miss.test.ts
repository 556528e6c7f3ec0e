import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { describeWithEmbeddings } from '../../test/embeddings.ts';
import { createKnowledge } from './knowledge.ts';
import { contenders, createRouter } from './router.ts';

const filesIn = (folder) =>
  readdirSync(`examples/${folder}`).map((file) => ({ file, text: readFileSync(`examples/${folder}/${file}`, 'utf8') }));
const workflowsIn = (project) =>
  filesIn(`${project}/workflows`)
    .map(({ file, text }) => ({ name: file.replace('.md', ''), ...parse(text.split('---')[1]) }))
    .filter(({ examples }) => examples);

function tellsNearMisses(embeddings) {
  const options = { embeddings, folder: '.', warn: expect.fail };
  const routers = {
    support: createRouter({ ...options, entries: workflowsIn('support') }),
    shop: createRouter({ ...options, entries: workflowsIn('shop') }),
    spanish: createRouter({
      ...options,
      entries: [
        { name: 'cancelar_vuelo', examples: ['quiero cancelar mi vuelo', 'anular la reserva'] },
        { name: 'retirar_dinero', examples: ['quiero retirar dinero de mi plan de pensiones'] },
      ],
    }),
  };
  const knowledge = createKnowledge({ ...options, documents: filesIn('support/knowledge') });
  afterAll(() => Promise.all([knowledge, ...Object.values(routers)].map((each) => each.close())));

  it.each([
    ['another act', 'support', 'I want to deposit $500 into my IRA'],
    ['another act', 'support', 'I want to deposit $500 into my IRA. Can you do that?'],
    ['another act', 'support', 'make a deposit to my IRA'],
    ['another act', 'support', 'I want to dispute my hospital bill'],
    ['another act', 'support', 'reschedule my appointment'],
    ['another act', 'shop', 'cancel my order'],
    ['another act', 'spanish', 'quiero ingresar dinero en mi plan de pensiones'],
    ['another object', 'support', 'cancel my hotel'],
    ['another object', 'support', 'cancel hotel'],
    ['another object', 'support', 'cancel my hotel reservation'],
    ['another object', 'support', 'cancel my spa reservation'],
    ['another object', 'support', 'change my email address'],
    ['another object', 'spanish', 'quiero cancelar mi reserva de hotel'],
    ['a report', 'support', 'Someone withdrew $500 from my IRA'],
    ['a report', 'support', 'somebody is withdrawing money from my IRA'],
    ['a report', 'support', 'Someone withdrew $500 from my IRA, can you take a look?'],
    ['a report', 'support', 'someone changed my address'],
    ['a report', 'support', 'my flight was cancelled'],
    ['a report', 'shop', 'I already returned the tent'],
    ['a report', 'spanish', 'me cancelaron el vuelo'],
    ['a refusal', 'support', "I don't want to cancel my flight"],
  ])('starts nothing for %s in %s: "%s"', async (_, project, text) => {
    expect((await routers[project].route(text)).verdict).not.toBe('clear');
  });

  it('offers only the workflow that was missed', async () => {
    const routing = await routers.support.route('cancel my hotel');
    expect([routing.verdict, contenders(routing)]).toEqual(['close', ['cancel_flight']]);
  });

  it.each([
    ['support', 'I want to withdraw $500 from my IRA', 'withdraw_retirement_funds'],
    ['support', 'take out 2000 from my 401k', 'withdraw_retirement_funds'],
    ['support', 'I need to cancel my upcoming flight', 'cancel_flight'],
    ['support', 'please cancel my Boston flight', 'cancel_flight'],
    ['support', 'I want my flight cancelled', 'cancel_flight'],
    ['support', 'cancle my fligth', 'cancel_flight'],
    ['support', 'change my address real quick buddy', 'update_address'],
    ['support', 'could someone walk me through changing my address', 'update_address'],
    ['shop', 'return the hose and the backpack', 'return_order'],
    ['shop', 'jacket too small', 'exchange_order'],
    ['spanish', 'necesito cancelar mi próximo vuelo', 'cancelar_vuelo'],
  ])('still starts, in %s, "%s"', async (project, text, workflow) => {
    const { verdict, ranking } = await routers[project].route(text);
    expect([verdict, ranking[0].workflow]).toEqual(['clear', workflow]);
  });

  it.each([
    'why was I charged a late fee?',
    'do you charge late fees?',
    'what is the overdraft fee?',
    'when does my card expire?',
    'why is there a hold on my deposit?',
  ])('gives no answer about another kind of thing to "%s"', async (question) => {
    expect(await knowledge.find(question, 'Pay a medical bill')).toEqual([]);
  });

  it.each([
    ['is there a fee to cancel my flight?', '10% of what you paid'],
    ['is my withdrawal taxed?', 'can be taxed'],
    ['will I owe taxes?', 'can be taxed'],
  ])('still answers "%s"', async (question, answer) => {
    expect((await knowledge.find(question))[0].text).toContain(answer);
  });

  it('answers a vague question about what the customer is busy with', async () => {
    expect((await knowledge.find('is there a fee?', 'Pay a hospital bill'))[0].file).toBe('hospital.md');
    expect((await knowledge.find('is there a fee?', 'Cancel a flight'))[0].file).toBe('flights.md');
  });
}

describe('by words alone', () => tellsNearMisses(false));
describeWithEmbeddings('with a real sentence model', tellsNearMisses);
