import { expect, it } from 'vitest';
import { project, say } from '../../../test/project.ts';
import { shop } from '../../../test/service-desk.ts';
import { nextLine } from './sample.ts';

it("keeps a sample's next line through small talk and misses, and moves on with an answer in other words", async () => {
  const says = ['I want a refund', 'N1', '$20', 'yes'];
  const chat = await (await project(shop)).heddle.start({ customerId: '7' });
  const after = async (...texts) => {
    await say(chat, ...texts);
    return nextLine(says, await chat.events());
  };
  expect(await after('hi')).toBe('I want a refund');
  expect(await after('I want a refund', 'N1', 'blorp')).toBe('$20');
  expect(await after('$30')).toBe('yes');
  expect(await after('yes')).toBeUndefined();
});
