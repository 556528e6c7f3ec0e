// A process that takes one payment, and hangs inside the tool that its arguments name. Tests kill it there.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHeddle } from 'heddle';

const [folder, store, hangIn] = process.argv.slice(2);
const tool = (name, effect) => ({
  effect,
  timeout: '1 minute',
  execute() {
    appendFileSync(join(folder, 'calls.txt'), `${name}\n`);
    if (name !== hangIn) return null;
    console.log(chat.id);
    return new Promise(() => {});
  },
});
const tools = { hold: tool('hold', 'write'), screen: tool('screen', 'read'), pay: tool('pay', 'write') };
const heddle = await createHeddle({ folder, store, tools, embeddings: false, lease: 500 });
const chat = await heddle.start({ workflow: 'main' });
await chat.send('yes', { id: 'm1' });
