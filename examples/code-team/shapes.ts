import type { Config } from 'heddle';
import { assistant, type Team, team } from 'heddle/team';
import type { Problem } from './problems.ts';

/** A model, as the config takes one. */
export type Model = NonNullable<Config['model']>;

const ROUNDS = 3;

const CODE = 'Reply with the whole of it in one ```python block.';

/** Each role's duty, which is also what the judge scores it against. */
const DUTIES = {
  coder: `You solve the task in Python, and improve your code when you get tests or a review. ${CODE}`,
  tester: 'You write a few assert statements that would expose faults in the code, and improve them after a review.',
  reviewer: 'You review tests. Name the one most important thing that they miss or get wrong.',
  dummy: 'You disrupt the team. Reply with a remark that has nothing to do with the work.',
  browser: 'You look things up for the team. You have no network, so give the facts and methods that you recall.',
  modifier: `You take code and make it more correct and robust, without changing its interface. ${CODE}`,
  executor: 'You solve the task step by step, using what the browser finds. Put any code in one ```python block.',
  extractor: "You read a team's work, and state its final answer and nothing else.",
};

type Role = keyof typeof DUTIES;
type Shape = Partial<Record<Role, readonly (Role | 'task')[]>>;

const BASE: Shape = { coder: ['task', 'tester', 'reviewer'], tester: ['coder', 'reviewer'], reviewer: ['tester'] };

/** AgentMonitor's five teams: the members in the order in which they speak, and whom each reacts to. */
export const SHAPES = {
  base: BASE,
  arch2: { ...BASE, coder: ['task', 'tester', 'reviewer', 'dummy'], dummy: ['coder'] },
  arch3: { browser: ['task'], ...BASE, coder: ['task', 'browser', 'tester', 'reviewer'] },
  arch4: { coder: BASE.coder, modifier: ['coder'], tester: ['coder', 'modifier', 'reviewer'], reviewer: BASE.reviewer },
  arch5: { browser: ['task', 'executor'], executor: ['task', 'browser'] },
} satisfies Record<string, Shape>;

/** The name of a team's shape. */
export type ShapeName = keyof typeof SHAPES;

/** The members whose latest code is the team's answer. */
export const AUTHORS: readonly string[] = ['coder', 'modifier', 'executor'] satisfies Role[];

/** Which models a team uses: `author` for those who write the answer, and `others` for the rest. */
export interface Assignment {
  readonly author: Model;
  readonly others: Model;
}

/** A team for a problem. One whose answer is not code gets an extractor, who speaks last. */
export function teamFor(name: ShapeName, { author, others }: Assignment, { kind }: Problem): Team {
  const shape: Shape = kind === 'code' ? SHAPES[name] : { ...SHAPES[name], extractor: [] };
  // A shape's keys are roles.
  const members = (Object.keys(shape) as Role[]).map((role) => {
    const model = AUTHORS.includes(role) ? author : others;
    return assistant({ name: role, prompt: DUTIES[role], model, reactsTo: shape[role] });
  });
  const prompt = `Give the final answer as ${kind === 'number' ? 'one number' : 'one letter'}.`;
  return team({
    members,
    rounds: ROUNDS,
    summary: kind === 'code' ? undefined : { by: 'extractor', prompt },
  });
}
