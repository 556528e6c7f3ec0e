import { describe, expect, it, vi } from 'vitest';
import { scriptedModel, toolCalls } from '../../test/models.ts';
import { manualClock, said, say } from '../../test/project.ts';
import { accountWith, answer, storeFront } from '../../test/store-front.ts';

const drop = `1. Ask "Which order number?" as \`order_id\` (text).
2. Call \`cancel(order_id)\`.
   - If it fails:
     - Say "No: {error.code}."`;

describe('another customer’s order', () => {
  it('fails an exact step', async () => {
    const { asAda, argsOf } = await storeFront([], { workflows: { drop } });
    expect(said(await (await asAda('drop')).send('B1'))).toBe('No: not-theirs.');
    await (await asAda('drop')).send('A2');
    expect(argsOf('cancel')).toEqual([{ order_id: 'A2' }]);
  });

  it('is not looked up early', async () => {
    const trace =
      '---\ninputs: [order_id]\n---\n1. Call `get_order(order_id)` as `order`.\n2. Say "It has {order.items}."';
    const { heddle, argsOf } = await storeFront([], { workflows: { trace } });
    const chat = await heddle.start({ customerId: 'ada', workflow: 'trace', inputs: { order_id: 'B1' } });
    await vi.waitFor(() => expect(argsOf('get_account')).not.toEqual([]));
    expect((await chat.send('ada@example.com')).status).toBe('handed-off');
    expect(argsOf('get_order')).toEqual([]);
  });

  it('is not written to by `Finally`, after the identity has lapsed', async () => {
    const clock = manualClock();
    const tidy = `1. Ask "Which order number?" as \`order_id\` (text).
2. Ask "How many?" as \`count\` (integer).

## Finally

- Call \`cancel(order_id)\`.`;
    const { asAda, argsOf } = await storeFront([], { workflows: { tidy }, now: clock.now });
    const chat = await asAda('tidy');
    await chat.send('B1');
    clock.advance(45);
    expect((await chat.send('I want to talk to a person')).status).toBe('handed-off');
    expect(argsOf('cancel')).toEqual([]);
  });

  it('is refused in an open step', async () => {
    const fulfil = scriptedModel([
      toolCalls({ tool: 'get_order', args: { order_id: 'B1' } }),
      toolCalls({ tool: 'get_order', args: { order_id: 'A2' } }),
      toolCalls({ tool: 'finish' }),
    ]);
    const { asAda, argsOf } = await storeFront([], {
      workflows: { help: '1. Look at the order with `get_order`.' },
      models: { fulfil },
    });
    await asAda('help');
    expect(fulfil.requests[1].last).toContain("order_id must be one of this customer's");
    expect(argsOf('get_order')).toEqual([{ order_id: 'A2' }]);
  });
});

it('takes an order for theirs that was placed after their list was read', async () => {
  const orders = ['A1'];
  const tools = { get_account: accountWith(() => ({ orders })) };
  const { asAda, argsOf } = await storeFront([[answer('It is {r2.status}.')]], { workflows: { drop }, tools });
  const chat = await asAda('drop');
  await chat.send('Where is my lamp by now?');
  orders.push('A3');
  await say(chat, 'A3');
  expect(argsOf('cancel')).toEqual([{ order_id: 'A3' }]);
});

it('fails as an outage when the list cannot be read', async () => {
  const tools = { get_account: accountWith(() => Promise.reject(new Error('503'))) };
  const { asAda } = await storeFront([], { workflows: { drop }, tools });
  expect(said(await (await asAda('drop')).send('A2'))).toBe('No: tool.');
});
