import type { ModelMessage } from '../models/model.ts';
import { INTERRUPTED } from './calls.ts';
import type { AssistantOptions } from './members.ts';
import type { Plan } from './plan.ts';
import type { Message, State } from './state.ts';

const SOLVE = 'You are a careful assistant. Solve the task step by step.';
const CODE = `When the task needs computing, write one complete program in a \`\`\`python block that prints its result, and stop there. \
It is run as written, with no network, and you are sent the output. If it fails, send the whole corrected program.`;
const FINISH = 'Once you have the answer and have checked it, state it and end your message with TERMINATE.';

/** An assistant's system prompt. The stock one offers code only if somebody would run it. */
export function promptOf({ members, rounds }: Plan, { name, prompt }: AssistantOptions): string {
  const runsCode = members.some((member) => member.code && member.name !== name);
  return prompt ?? [SOLVE, ...(runsCode ? [CODE] : []), ...(rounds === undefined ? [FINISH] : [])].join('\n');
}

/** Whether a member's model is shown a message of another. Whoever writes the summary is shown all. */
export function isShown({ wait }: State, { from, to, text, calls }: Message, name: string): boolean {
  return from !== name && text !== '' && (to.includes(name) || (wait?.kind === 'summary' && !calls));
}

/** The chat as one assistant has seen it. `heard` holds what it reads in place of some messages, by their index. */
export function historyOf(state: State, plan: Plan, name: string, heard: ReadonlyMap<number, string>): ModelMessage[] {
  const history = state.messages.flatMap((message, index): ModelMessage[] => {
    const { from, text, calls, reasoning } = message;
    if (from === name && (text !== '' || calls)) {
      const results = state.messages[index + 1]?.results;
      const answers = (calls ?? []).map(({ id, tool }, at): ModelMessage => {
        return { role: 'tool', id, tool, content: results?.[at] ?? INTERRUPTED };
      });
      return [{ role: 'assistant', content: text, calls, reasoning }, ...answers];
    }
    if (!isShown(state, message, name)) return [];
    const content = heard.get(index) ?? message.heard?.find(({ by }) => by === name)?.text ?? text;
    return [{ role: 'user', content: plan.rounds === undefined ? content : `${from}: ${content}` }];
  });
  return state.briefing === undefined ? history : [{ role: 'user', content: state.briefing }, ...history];
}
