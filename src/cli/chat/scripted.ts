import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { follow, type Session } from './follow.ts';

/** An input that stays open and silent this long belongs to a program that waits for Heddle to speak first. */
const FIRST_LINE_MS = 500;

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
  }
}

/**
 * The lines of standard input that are not blank, as they come, or `undefined` if it has ended with none. Unless
 * `patient`, an input that stays silent counts as none.
 */
export async function pipedMessages(patient: boolean): Promise<Messages | undefined> {
  const lines = linesOfInput();
  const first = lines.next();
  const soon = await Promise.race([first, setTimeout(FIRST_LINE_MS, undefined, { ref: false })]);
  if (soon ? soon.done : !patient) return undefined;
  return (async function* () {
    const { done, value } = await first;
    if (!done) yield value;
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
