import { expect, it, onTestFinished, vi } from 'vitest';
import { gate } from '../../../test/project.ts';
import { FairQueue } from './queue.ts';

it('runs short texts before long ones, unless those have waited their time, and goes on after a failure', async () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  const [queue, busy, order] = [new FairQueue(), gate(), []];
  const add = (name, tokens) => queue.run(tokens, async () => order.push(name));
  const runs = [queue.run(1, () => busy.opened.then(() => Promise.reject(new Error('No luck'))))];
  runs.push(add('long', 128), add('short', 10), add('also short', 10));
  now.mockReturnValue(2000);
  runs.push(add('short and late', 10));
  busy.open();
  await Promise.allSettled(runs);
  expect(order).toEqual(['short', 'also short', 'long', 'short and late']);
});
