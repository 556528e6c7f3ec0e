import type { SecretKind } from '../secrets/handles.ts';

/** Where a conversation stands. With `done` no task is open, and a new message may start another. */
export type Status = 'waiting' | 'waiting-for-expert' | 'handed-off' | 'done' | 'closed';

/** A value that the open question still wants. A `Confirm` is one field of type `confirm`. */
export type AskingField = {
  readonly name: string;
  readonly type: string;
  /** The options as they were last shown. */
  readonly choices?: readonly string[];
  /** The kind of secret that it holds, if it holds one. A client should hide the typing. */
  readonly secret?: SecretKind;
};

/** All that Heddle said in one turn, and what it waits for. It holds nothing that the customer may not see. */
export type Reply = {
  readonly messages: readonly { readonly id: string; readonly text: string }[];
  readonly status: Status;
  readonly asking?: { readonly fields: readonly AskingField[] };
};

/** A reply that its receiver may change. The state and the log still hold the original. */
export function copyReply({ messages, status, asking }: Reply): Reply {
  const fields = asking?.fields.map((field) => ({ ...field, ...(field.choices && { choices: [...field.choices] }) }));
  return { messages: messages.map(({ id, text }) => ({ id, text })), status, ...(fields && { asking: { fields } }) };
}
