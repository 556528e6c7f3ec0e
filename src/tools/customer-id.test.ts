import { testProject } from 'heddle/evaluate';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { folderWith } from '../../test/folders.ts';
import { said } from '../../test/project.ts';
import { served } from '../../test/server.ts';
import { fitCustomerId } from './customer-id.ts';

const WHO = '1. Call `who(customer_id)` as `name`.\n2. Say "Hello, {name}."';

const toolsTaking = (id) => ({
  who: {
    effect: 'read',
    inputSchema: z.object({ customer_id: id }),
    execute: ({ customer_id }) => `${typeof customer_id} ${customer_id}`,
  },
});

it.each([
  [['integer'], '1001', 1001],
  [['string', undefined], 1001, '1001'],
  [['number', 'string'], '1001', '1001'],
  [[undefined], 1001, 1001],
  [['number'], '007', '007'],
  [['number'], 'NaN', 'NaN'],
  [['number'], '9007199254740993', '9007199254740993'],
])('gives tools that take %j the id %j as %j', (types, given, fitted) => {
  const signatures = types.map((type, at) => [
    `tool${at}`,
    { customer: 'holder', input: { properties: { holder: { type } } } },
  ]);
  expect(fitCustomerId(Object.fromEntries(signatures), given)).toBe(fitted);
});

it("starts a conversation from a page's text, where the tools take a number", async () => {
  const { call } = await served({ workflows: { who: WHO }, tools: toolsTaking(z.number()) });
  const { body } = await call('POST', '/v1/conversations', {
    body: { customerId: '1001', verified: true, workflow: 'who' },
  });
  expect(said(body.reply)).toContain('Hello, number 1001.');
});

it('plays a scenario whose id is not quoted, where the tools take text', async () => {
  const scenario = (id) =>
    `- { name: a${id}, customerId: ${id}, verified: true, workflow: who, expect: { calls: [{ who: { customer_id: "${id}" } }], outcome: completed } }\n`;
  const folder = folderWith({ 'workflows/who.md': WHO, 'tests/who.yaml': scenario('42') + scenario('007') });
  const { results } = await testProject({ folder, tools: toolsTaking(z.string()) });
  expect(results.map(({ differences }) => differences)).toEqual([[], []]);
});
