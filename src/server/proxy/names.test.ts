import { expect, it } from 'vitest';
import { agentNamedBy } from './names.ts';

const prompt = (content) => ({ role: 'system', content });
const nameOf = (content) => agentNamedBy([prompt(content), { role: 'user', content: 'Go.' }]);

it.each([
  ['You are a Coder, named Alice, your goal is to write code.', /^Alice$/],
  ['We are a company.\nYou are Chief Technology Officer. Now we work together.', /^Chief Technology Officer$/],
  ['You are **Émile**, a critic. Bob said: "Your name is Mud".', /^Émile$/],
  ['You are a code reviewer who finds faults.', /^code reviewer-[\da-f]{6}$/],
  ['你是一名程序员。', /^agent-[\da-f]{6}$/],
  ['', /^agent$/],
])('names the agent of %j', (content, name) => {
  expect(nameOf(content)).toMatch(name);
});

it('tells apart two agents of one role, and knows again one whose prompt holds the chat', () => {
  expect(nameOf('You are an assistant. Write.')).not.toBe(nameOf('You are an assistant. Review.'));
  expect(agentNamedBy([prompt('Review this.\n[Al]: one')])).toBe(agentNamedBy([prompt('Review this.\n[Al]: two')]));
});
