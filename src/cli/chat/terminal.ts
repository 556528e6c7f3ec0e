import { clearLine, createInterface, cursorTo } from 'node:readline';
import type { ConversationEvent } from '../../conversation/events.ts';
import { isHeddleError } from '../../errors.ts';
import { follow, type Session } from './follow.ts';
import { aside, hintOf, PROMPT } from './transcript.ts';

/**
 * Lets a person talk at a terminal, until Ctrl-C, Ctrl-D or the conversation's end. A turn under way is finished first.
 * `inbox` is the command that answers for a team.
 */
export async function talk(session: Session, inbox: string): Promise<void> {
  const input = createInterface({ input: process.stdin, output: process.stdout, prompt: PROMPT });
  const lines = input[Symbol.asyncIterator]();
  const left = new AbortController();
  let live = false;
  let prompting = false;
  let hint: string | undefined;

  const prompt = () => {
    prompting = !left.signal.aborted;
    if (prompting) input.prompt(true);
  };
  /** What comes while the person is typing goes above their line, which is kept. */
  const print = (text: readonly string[]) => {
    if (text.length === 0) return;
    if (prompting) {
      cursorTo(process.stdout, 0);
      clearLine(process.stdout, 0);
    }
    console.log(text.join('\n'));
    if (prompting) prompt();
  };
  const printHint = () => print(hint ? [aside(hint)] : []);
  const show = (text: readonly string[], event: ConversationEvent) => {
    const typedHere = live && event.type === 'message' && event.from === 'customer';
    if (!typedHere) print(text);
    if (event.type !== 'turn.ended') return;
    const before = hint;
    hint = hintOf(event.data, inbox);
    if (live && (event.data.asking || hint !== before)) printHint();
    if (event.data.status === 'closed') input.close();
  };

  input.on('SIGINT', () => input.close());
  input.on('close', () => {
    if (prompting) console.log();
    prompting = false;
    left.abort();
  });

  const follower = follow(session, show);
  const converse = async () => {
    for (prompt(); ; prompt()) {
      const { value: text, done } = await lines.next();
      if (done) return;
      prompting = false;
      if (text.trim() === '') continue;
      try {
        await session.chat.send(text);
        await follower.catchUp();
      } catch (error) {
        if (!isHeddleError(error)) throw error;
        print([aside(error.message)]);
      }
    }
  };
  try {
    await follower.catchUp();
    printHint();
    live = true;
    await Promise.all([converse(), follower.listen(left.signal)]);
  } finally {
    input.close();
  }
}
