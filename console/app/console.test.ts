import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { propose } from '../../src/learn/proposals.ts';
import { appendEntries } from '../../src/monitor/journal.ts';
import { watchRisk } from '../../src/monitor/watching/risk.ts';
import { runtimeOf } from '../../src/runtime/heddle.ts';
import { CODE } from '../../test/bank.ts';
import { describeWithBrowser, expectAccessible, openPage, signIn } from '../../test/browser.ts';
import { scriptedModel } from '../../test/models.ts';
import { say } from '../../test/project.ts';
import { served } from '../../test/server.ts';
import { markup, shop } from '../../test/shop.ts';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const follow = (page, name) => page.getByRole('link', { name }).first().click();
const sees = (place, text) => place.getByText(text).first().waitFor();
const region = (page, name) => page.getByRole('region', { name, exact: true });

async function type(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

async function showsAsText(place, ...wheres) {
  for (const where of wheres) await sees(place, markup(where));
  expect(await place.locator('mark, img[src=x]').count()).toBe(0);
}

describeWithBrowser('the console', () => {
  it('holds a whole conversation in the playground, under a path prefix, and shows why it went as it did', async () => {
    const { url, key, heddle, argsOf, folder } = await served(shop, { basePath: '/help' });
    const { page } = await signIn(`${new URL(url).origin}/help`, key);
    const [chat, workflow] = [region(page, 'Chat'), region(page, 'Workflow')];
    const current = workflow.locator('[aria-current=step]');
    expect(page.url()).not.toContain(key);

    await page.getByRole('button', { name: 'Customer 7' }).click();
    await press(page, 'Say book a delivery');
    await sees(current, 'What is the code?');
    await type(page, 'Your message', CODE);
    await sees(current, 'Where should it go?');
    expect(await chat.textContent()).not.toContain(CODE);
    await sees(workflow.locator('[data-state=cut]'), 'Delivery is free.');
    await sees(workflow, 'tier = "basic" from get_order');
    await sees(region(page, 'Timeline'), /Personalized in/);
    await sees(workflow, /Pruned by line \d+: tier = basic/);
    await showsAsText(workflow, 'workflow');
    await expectAccessible(page);

    await press(page, 'Office');
    await page.getByLabel('Pick a date').fill('2031-05-06');
    await press(page, 'Use this');
    await sees(chat, 'Any note for the driver?');
    await type(page, 'Your message', markup('message'));
    await sees(chat, 'Answer in the inbox');
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, true, { by: 'sam' });
    await press(page, 'Yes');
    await sees(chat, 'Booked.');
    await showsAsText(chat, 'message', 'tool', 'workflow');
    expect(argsOf('book')).toEqual([{ place: 'Office', day: '2031-05-06', approved: true }]);

    await follow(page, 'Turn by turn');
    await page.locator('summary', { hasText: 'get_order' }).click();
    await showsAsText(page.locator('details[open]'), 'tool');
    await press(page, 'Save as a test');
    await type(page, 'Name of the test', 'office');
    await sees(page, /Saved as/);
    expect(readFileSync(join(folder, 'tests/office.yaml'), 'utf8')).toContain('book a delivery');
    await expectAccessible(page);
  });

  it("shows an expert only their teams' inbox, where they approve, answer and take over", async () => {
    const { url, call, heddle, argsOf } = await served({ ...shop, defaultTeam: 'dispatch' });
    const start = (workflow) => heddle.start({ customerId: '7', verified: true, workflow });
    const delivery = await start('delivery');
    await say(delivery, 'Home', '2031-05-06', markup('message'));
    await say(await start('extras'), 'Card');
    const { body: sam } = await call('POST', '/v1/keys', { body: { name: 'Sam', teams: ['dispatch'] } });

    const page = await openPage([url]);
    await page.goto(`${url}/#/conversations`);
    await type(page, 'Key', 'wrong');
    await sees(page.getByRole('alert'), 'That key does not work');
    await expectAccessible(page);
    await type(page, 'Key', `${url}/#key=${sam.key}`);
    await follow(page, /Deliver with the note/);
    expect(await page.getByRole('navigation').getByRole('link').allTextContents()).toEqual([
      expect.stringContaining('Inbox'),
    ]);
    expect(await page.getByRole('listitem').count()).toBe(1);
    await sees(page.getByRole('article'), 'Due in 2 hours');
    await showsAsText(page.getByRole('article'), 'message');
    await press(page, 'Claim');
    await sees(page, 'claimed by you');
    await press(page, 'Approve');
    await sees(page, 'Approved by Sam');
    await expect
      .poll(async () => (await delivery.latest()).asking?.fields[0].type, { timeout: 20_000 })
      .toBe('confirm');

    await delivery.send('I want to talk to a person');
    await follow(page, /asked for a person/);
    await press(page, 'Claim');
    await type(page, 'Message to the customer', 'Sam here.');
    await sees(page.getByRole('log', { name: 'Messages', exact: true }), 'Sam here.');
    await press(page, 'Hand back');
    await sees(page, 'Answered by Sam');
    expect(await delivery.events()).toContainEqual(expect.objectContaining({ from: 'expert:Sam', type: 'message' }));

    await call('DELETE', `/v1/keys/${sam.id}`);
    await sees(page, 'Your key no longer works');
    const { body: kim } = await call('POST', '/v1/keys', { body: { name: 'Kim', teams: ['pricing'] } });
    await type(page, 'Key', kim.key);
    await follow(page, 'What do they cost?');
    await type(page, 'Your answer', '4.5');
    await follow(page, 'Which box?');
    await page.getByLabel('Large').check();
    await press(page, 'Send answer');
    await expect
      .poll(() => argsOf('add_extras'), { timeout: 20_000 })
      .toEqual([{ extras: ['Card'], price: 4.5, box: 'Large' }]);
  });

  it("lets the operator find a hand-off in a long list, free another's claim, and leave a last message", async () => {
    const { url, key, call, heddle } = await served(shop);
    const chats = [];
    for (let customer = 1; customer <= 15; customer++) {
      chats.push(await heddle.start({ customerId: `c${customer}`, verified: true }));
      await chats.at(-1).send('I want to talk to a person');
    }
    const [{ id }] = await heddle.inbox.list({ conversationId: chats.at(-1).id });
    await heddle.inbox.claim(id, { by: 'Sam' });
    const { page, go } = await signIn(url, key, '/inbox');
    const card = page.getByRole('listitem').filter({ hasText: 'Customer c15: I want to talk to a person' });
    await card.getByRole('link').click();
    await page.waitForFunction(() => document.querySelector('h2.question')?.getBoundingClientRect().top >= 0);
    await press(page, 'Release');
    await press(page, 'Claim');
    await page.getByRole('button', { name: 'Release', disabled: false }).dispatchEvent('click', { detail: 2 });
    await page.getByLabel('Message to the customer').fill('All sorted.');
    await expectAccessible(page);
    expect((await heddle.inbox.get(id)).claimedBy).toBe('operator');
    await press(page, 'Hand back');
    await sees(page, 'Answered by operator');
    await expect
      .poll(async () => JSON.stringify(await chats.at(-1).latest()), { timeout: 20_000 })
      .toContain('All sorted.');

    await go('/playground/nobody');
    await sees(page, 'There is no such conversation');
    expect(await page.getByLabel('Your message').count()).toBe(0);

    await call('POST', '/v1/keys', { body: { name: 'Sam', teams: ['dispatch'] } });
    await go('/keys');
    await page.getByLabel('dispatch').check();
    await type(page, 'The person’s name', ' ');
    await sees(page, 'Type the person’s name.');
    await type(page, 'The person’s name', 'sam');
    await sees(page, 'Sam already has a key.');

    const other = await page.context().newPage();
    await other.goto(`${url}/#key=${key}`);
    await press(other, 'Sign out');
    await sees(page, 'You signed out in another tab.');
  });

  it('lets an expert consult their assistant, which leaves the request open', async () => {
    const model = scriptedModel(() => `About four. ${markup('assistant')}`);
    const { url, key, heddle } = await served({ ...shop, model });
    await say(await heddle.start({ workflow: 'extras' }), 'Card');
    const { page } = await signIn(url, key, '/inbox');
    await follow(page, 'What do they cost?');
    await type(page, 'Ask your assistant', 'What is usual?');
    await showsAsText(region(page, 'Your assistant'), 'assistant');
    expect(model.requests.at(-1).last).toContain('What is usual?');
    expect(await heddle.inbox.list()).toHaveLength(1);
  });

  it('shows real data on the other pages, none of them wider than a phone', async () => {
    const { url, key, heddle, folder } = await served(shop);
    const { store } = runtimeOf(heddle);
    await say(await heddle.start({ customerId: '7', verified: true }), 'book a delivery', 'cancel');
    await say(await heddle.start({ customerId: '8' }), markup('message'));

    for (let count = 0; count < 49; count++) await heddle.start();

    const predictor = { target: 'success', features: [], forest: { base: 0.25, trees: [] } };
    const watcher = watchRisk(store, { predictor, threshold: 0.5, minSteps: 1 });
    for (const task of ['sorting', 'parsing']) {
      await appendEntries(store, task, [
        { type: 'run', task },
        { type: 'output', agent: 'coder', text: 'Here it is.', to: ['__proto__'] },
        { type: 'edit', agent: 'coder', verdict: 'edit', by: 'tone', before: 'A silly bug', after: 'A small bug' },
      ]);
    }
    await watcher.check();
    await watcher.stop();
    await appendEntries(store, 'parsing', [{ type: 'run', status: 'done', outcome: 1 }]);

    const [file, original] = ['workflows/delivery.md', shop.workflows.delivery];
    const text = original.replace('Booked.', 'See you then.');
    const grounds = {
      evidence: [{ place: 'log:3', note: markup('evidence') }],
      reproduced: { before: 1, after: 3, of: 4 },
    };
    await propose(store, { workflow: 'delivery', file, original, text, summary: 'A warmer end', ...grounds }, []);

    const { page } = await signIn(url, key, '/conversations', { viewport: { width: 375, height: 700 } });
    const main = page.getByRole('main');
    async function open(name) {
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
      await expectAccessible(page);
      await follow(page, name);
    }

    await showsAsText(main, 'message');
    expect(await main.getByText('book a delivery').count()).toBe(0);
    await press(page, 'Show more');
    await sees(main, 'book a delivery');
    await page.getByRole('searchbox').fill('DELIVERY');
    await page.getByText(markup('message')).waitFor({ state: 'detached' });
    await sees(page.getByRole('table'), 'book a delivery');
    await page.getByLabel('Status').selectOption('closed');
    await sees(main, 'No conversation matches');

    await open('Workflows');
    await showsAsText(main, 'description');
    await open('delivery');
    await sees(page.locator('.line', { hasText: 'Where should it go?' }), '1 dropped out');
    await press(page, 'Diagram');
    await showsAsText(region(page, 'Workflow diagram'), 'workflow');

    await open('Monitor');
    await sees(region(page, 'Predicted against actual'), 'the mean error is 0.75');
    await region(page, 'Runs at risk').getByRole('link', { name: 'sorting' }).click();
    await sees(region(page, 'Agent graph'), '__proto__');
    expect(await page.locator('del, ins').allTextContents()).toEqual(['silly', 'small']);

    await open('Learning');
    await open('delivery');
    await sees(page.locator('ins'), 'See you then.');
    await showsAsText(region(page, 'Evidence'), 'evidence');
    await press(page, 'Accept');
    await sees(main, 'Accepted by operator');
    expect(readFileSync(join(folder, file), 'utf8')).toBe(text);

    await open('Keys');
    await page.getByLabel('dispatch').check();
    await type(page, 'The person’s name', 'Sam');
    await sees(main, 'The sign-in link for Sam');
    await expectAccessible(page);
    await page.goto(await page.getByLabel('The sign-in link for Sam').inputValue());
    await sees(page.getByRole('banner'), 'Sam');
  });
});
