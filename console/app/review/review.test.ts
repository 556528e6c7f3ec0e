import { expect, it } from 'vitest';
import { describeWithBrowser, expectAccessible, signIn } from '../../../test/browser.ts';
import { said } from '../../../test/project.ts';
import { returns } from '../../../test/returns.ts';
import { served } from '../../../test/server.ts';

describeWithBrowser('the overview and the review', () => {
  it('lead from a figure to its conversations, and from a misrouted request to one that is routed rightly', async () => {
    const { url, key, heddle } = await served(returns);
    const talk = async (text) => (await heddle.start({ customerId: 'ann', verified: true })).send(text);
    const request = 'My kettle arrived broken';
    await talk('opening hours');
    expect(said(await talk(request))).not.toContain('How many items?');

    const { page } = await signIn(url, key, '/overview');
    const follow = (name) => page.getByRole('link', { name, exact: true }).click();
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    const [download] = await Promise.all([page.waitForEvent('download'), press('Export CSV')]);
    expect(download.suggestedFilename()).toMatch(/^overview-.*\.csv$/);
    await expectAccessible(page);
    await follow('Completed 1');
    await page.getByRole('link', { name: 'opening hours' }).waitFor();
    expect(await page.getByText(request).count()).toBe(0);

    await follow('Review');
    await follow(request);
    await page.getByLabel('Should lead to').selectOption('refund');
    await press('Propose');
    await page.getByText('nothing → refund').waitFor();
    await page.locator('ins', { hasText: request }).waitFor();
    await expectAccessible(page);
    await press('Accept');
    await page.getByText(/^Accepted/).waitFor();
    expect(said(await talk(request))).toContain('How many items?');
  });
});
