import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { CODE } from '../../test/bank.ts';
import { describeWithBrowser, expectAccessible, openPage } from '../../test/browser.ts';
import { served } from '../../test/server.ts';
import { shop as desk } from '../../test/service-desk.ts';
import { markup, shop } from '../../test/shop.ts';

/** The shop's Heddle, and its web site on another origin, which allows no inline script or style. */
async function shopSite({ anonymous, config = shop }) {
  let html = '';
  let policy = '';
  const user = { id: '7' };
  const site = createServer(async (request, response) => {
    if (request.url === '/chat') {
      const body = { customerId: user.id, verified: true, resume: true };
      return response.end(JSON.stringify((await running.call('POST', '/v1/conversations', { body })).body));
    }
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy }).end(html);
  }).listen(0, '127.0.0.1');
  await once(site, 'listening');
  onTestFinished(() => void site.close());
  const origin = `http://127.0.0.1:${site.address().port}`;
  const running = await served({ ...config, server: { anonymous, origins: [origin] } });
  const page = await openPage([origin, running.url]);
  policy = `default-src 'self' ${running.url}`;
  return {
    ...running,
    page,
    user,
    sees: (text) => page.getByText(text).first().waitFor(),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    async type(text) {
      // A message is taken only once the last one is answered.
      await page.getByText(/^(Sending|Writing a reply)…$/).waitFor({ state: 'hidden' });
      await page.getByLabel('Your message').fill(text);
      await page.keyboard.press('Enter');
    },
    visit(attributes) {
      html = `<!doctype html><head><script src="${running.url}/widget.js" ${attributes}></script></head><h1>Shop</h1>`;
      return page.goto(origin);
    },
  };
}

describeWithBrowser('the chat widget', () => {
  it('holds a whole anonymous conversation, across a reload and a wait for an expert', async () => {
    const { page, visit, sees, press, type, heddle, argsOf } = await shopSite({ anonymous: true });
    await visit('data-customer="7"');
    await press('Chat with us');
    await type('book a delivery');
    await sees('What is the code?');
    await type(CODE);
    await press('Home');
    await sees('On which day?');

    await page.reload();
    await page.getByLabel('Pick a date').fill('2031-05-06');
    await press('Use this');
    await sees('Any note for the driver?');
    await type(markup('message'));
    await sees('Waiting for our team');
    await page.keyboard.press('Escape');
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, true, { by: 'sam' });
    await sees('New message');
    await page.reload();
    await page.getByRole('button', { name: 'New message' }).click();
    await press('Yes');
    await sees('Booked.');

    expect(argsOf('book')).toEqual([{ place: 'Home', day: '2031-05-06', approved: true }]);
    const shown = await page.getByRole('log').textContent();
    for (const where of ['message', 'tool', 'workflow']) expect(shown).toContain(markup(where));
    expect(await page.locator('mark, img').count()).toBe(0);
    expect(shown).toContain('You: ••••••');

    await visit('data-customer="8" data-open');
    await sees('How can we help?');
    await page.locator('#heddle-chat').evaluate((host) => host.style.setProperty('text-transform', 'uppercase'));
    expect(await page.getByText('How can we help?').innerText()).toContain('How can we help?');
    expect(await page.getByRole('log').textContent()).toBe('');
  });

  it("takes a site's own token, resends under the same id when a reply is lost, and reconnects", async () => {
    const { page, visit, sees, press, call, heddle } = await shopSite({ anonymous: false });
    const { body } = await call('POST', '/v1/conversations', { body: { customerId: '7', workflow: 'extras' } });
    const ids = [];
    await page.route('**/events?*', (route) => route.abort());
    await page.route('**/messages', async (route) => {
      if (route.request().method() !== 'POST') return route.continue();
      if (ids.push(route.request().postDataJSON().id) > 1) return route.continue();
      await route.fetch();
      await route.abort();
    });

    await visit(`data-conversation="${body.id}" data-token="${body.token}" data-open data-label-use="Listo"`);
    await page.getByLabel('Wrapping').check();
    await page.getByLabel('Ribbon').check();
    await press('Listo');
    await sees('checking with a colleague');
    expect(ids).toEqual([ids[0], ids[0]]);
    const events = await (await heddle.resume(body.id)).events();
    expect(events.filter(({ type }) => type === 'answer').map(({ data }) => data.value)).toEqual([
      ['Wrapping', 'Ribbon'],
    ]);

    await page.unroute('**/events?*');
    await heddle.inbox.decline((await heddle.inbox.list())[0].id, { by: 'sam' });
    await sees("my colleague couldn't decide that");

    await heddle.erase('7');
    await page.reload();
    await sees('This conversation has ended.');
  });

  it('ignores a tap on a Yes that has only just appeared, and takes a rating when the task ends', async () => {
    const { page, visit, sees, press, type, call, argsOf } = await shopSite({ anonymous: false, config: desk });
    const { body } = await call('POST', '/v1/conversations', { body: { customerId: '7', verified: true } });
    await visit(`data-conversation="${body.id}" data-token="${body.token}" data-open`);
    await type('hi');
    await page.getByRole('log').locator('p').nth(2).waitFor();
    expect(await page.getByText('How can I help').filter({ visible: true }).count()).toBe(1);
    await type('I want a refund');
    await sees('How much');
    await page.locator('#heddle-chat').evaluate(({ shadowRoot }) => {
      const controls = shadowRoot.querySelector('.controls');
      new MutationObserver(() => controls.querySelector('button')?.click()).observe(controls, { childList: true });
    });
    await type('$20');
    await page.getByRole('button', { name: 'Yes', disabled: false }).waitFor();
    expect(argsOf('refund')).toEqual([]);
    await press('Yes');
    await press('4');
    await page.getByLabel('Anything to add?').fill('Quick');
    await expectAccessible(page, '#heddle-chat');
    await press('Use this');
    await page.getByLabel('Anything to add?').waitFor({ state: 'detached' });
    const { events } = (await call('GET', `/v1/conversations/${body.id}`)).body;
    expect(events.findLast(({ type }) => type === 'rating').data).toMatchObject({ score: 4, comment: 'Quick' });

    await type('I want to complain');
    await expect.poll(async () => (await call('GET', '/v1/inbox')).body.items.length, { timeout: 30_000 }).toBe(1);
    await call('POST', `/v1/inbox/${(await call('GET', '/v1/inbox')).body.items[0].id}/close`, { body: {} });
    await press('Start a new one');
    await sees('How can I help');
    expect(await page.getByRole('log').textContent()).not.toContain('Refunded');
  });

  it('keeps a result for the signed-in customer alone, and sends a message again when it hangs', async () => {
    const { page, visit, sees, type, heddle, user } = await shopSite({ anonymous: false, config: desk });
    async function newTab() {
      await page.evaluate(() => sessionStorage.clear());
      await visit('data-session-url="/chat" data-open');
    }
    await visit('data-session-url="/chat" data-open');
    await sees('How can I help');
    await page.evaluate(() => {
      AbortSignal.timeout = () => {
        const limit = new AbortController();
        window.timeOut = () => limit.abort();
        return limit.signal;
      };
    });
    await page.route('**/messages', () => page.evaluate(() => window.timeOut()), { times: 1 });
    await type('I want a refund');
    await sees('How much');
    await type('$200');
    await sees('Waiting for our team');

    user.id = '8';
    await newTab();
    await sees('How can I help');
    expect(await page.getByRole('log').textContent()).not.toContain('refund');
    await heddle.inbox.answer((await heddle.inbox.list())[0].id, false, { by: 'sam' });
    user.id = '7';
    await newTab();
    await sees('That was not approved.');
  });
});
