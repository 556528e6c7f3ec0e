import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { configListFromJson, defineConfig } from 'heddle';
import { askExpert, assistant, person, team } from 'heddle/team';

const here = fileURLToPath(new URL('.', import.meta.url));
const hasList = Boolean(process.env.OAI_CONFIG_LIST) || existsSync(`${here}OAI_CONFIG_LIST`);

const ask_expert = askExpert({
  expert: person({ name: 'expert', input: 'always', inbox: 'maths', code: { folder: '.heddle/expert' } }),
  assistant: assistant({ name: 'assistant_for_expert' }),
  summary: 'Give the answer and how it was found, in two plain sentences.',
});

export default defineConfig({
  model: hasList ? configListFromJson('OAI_CONFIG_LIST', { fileLocation: here }) : undefined,
  modelOptions: { temperature: 0, cacheSeed: 42, timeout: '10 minutes' },
  teams: {
    homework: team({
      message: 'How many whole numbers from 1 to 500 are divisible by 3 or by 7, but not by both?',
      members: [
        person({ name: 'student', input: 'terminate', maxAutoReplies: 10, code: { folder: '.heddle/student' } }),
        assistant({
          name: 'assistant_for_student',
          prompt:
            'You help a student. Pass any maths problem, whole, to ask_expert. Then tell the student the answer, and end with TERMINATE.',
          tools: { ask_expert },
        }),
      ],
    }),
  },
});
