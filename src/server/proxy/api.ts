import type { Message, ProxyError } from './wire.ts';

/** What is recorded of a reply, in the terms of a chat. */
export interface Said {
  readonly message: Message;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** What a later request may give in place of the reply, or of a part of it. */
  readonly references?: readonly (readonly [id: string, Message])[];
}

/** Gives a text as it may be delivered, or `undefined` if the fallback takes the place of its whole reply. */
export type Editor = (text: string) => Promise<string | undefined>;

/** One of OpenAI's formats for a model's reply. */
export interface ReplyFormat<Reply> {
  /** What it calls a reply, for messages. */
  readonly noun: string;
  /** Matches the event that ends a stream. */
  readonly lastEvent: RegExp;
  /** The reply, if it is whole, and any error that the body holds. */
  read(body: string, streams: boolean): { readonly reply?: Reply | undefined; readonly error?: unknown };
  said(reply: Reply): Said;
  /** Gives the same object if nothing changes. */
  edit(reply: Reply, editor: Editor, fallback: string): Promise<Reply>;
  /** The reply as server-sent events. */
  streamOf(reply: Reply): string;
  /** The event for an error that comes after the status was sent. */
  errorEvent(error: ProxyError): string;
}

/** The data of each event in a stream. */
export function eventsIn(stream: string): string[] {
  return stream.split(/\r\n?|\n/).flatMap((line) => (line.startsWith('data:') && line.slice(5).trim()) || []);
}
