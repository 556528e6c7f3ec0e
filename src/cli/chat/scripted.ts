import { createInterface } from 'node:readline';
import { follow, type Session } from './follow.ts';

/** Messages, in the order in which to send them. */
export type Messages = Iterable<string> | AsyncIterable<string>;

async function* linesOfInput(): AsyncGenerator<string> {
  const input = createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY });
  const leave = () => input.close();
  process.once('SIGINT', leave);
  try {
    for await (const line of input) if (line.trim() !== '') yield line.trim();
  } finally {
    process.off('SIGINT', leave);
    input.close();
  }
}

/** The lines of standard input that are not blank, as they come, or `undefined` if it ends with none. */
export async function pipedMessages(): Promise<Messages | undefined> {
  const lines = linesOfInput();
  const first = await lines.next();
  if (first.done) return undefined;
  return (async function* () {
    yield first.value;
    yield* lines;
  })();
}

/** Sends each message once the one before is answered, and prints the whole conversation. */
export async function play(session: Session, messages: Messages): Promise<void> {
  const follower = follow(session, (lines) => {
    for (const line of lines) console.log(line);
  });
  const ended = new AbortController();
  const send = async () => {
    for await (const text of messages) {
      await session.chat.send(text);
      await follower.catchUp();
    }
  };
  await follower.catchUp();
  await Promise.all([send().finally(() => ended.abort()), follower.listen(ended.signal)]);
}
