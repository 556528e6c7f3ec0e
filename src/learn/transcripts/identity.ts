import { isObject, type Json, type JsonObject, own } from '../../json.ts';
import { splitWords } from '../../language/text.ts';
import { commonest, type RecordedCall, type RecordedMessage } from '../run.ts';
import { holdsWords } from '../said.ts';

type Id = string | number;

/** What a chat holds that may say who its customer is. */
interface Chat {
  readonly record: JsonObject;
  /** Its system messages. */
  readonly briefing: string;
  readonly messages: readonly RecordedMessage[];
  readonly calls: readonly RecordedCall[];
}

const CUSTOMERS = 'customer|user|client|member|patient|passenger|guest|subscriber';
/** These may as well be somebody or something that the customer deals with. */
const HOLDERS =
  'account|acct|cust|employee|staff|student|tenant|resident|citizen|applicant|patron|borrower|reader|buyer|shopper|' +
  'travell?er|driver|rider|caller|owner|player|donor|taxpayer|person|(?:policy|card|account) ?holder|org|organi[sz]ation';
const NUMBER = 'id|number|num|no|ref|reference';

const CUSTOMER_KEY = new RegExp(`^(?:${CUSTOMERS})[_-]?id$`, 'i');
const HOLDER_KEY = new RegExp(`^(?:(?:${CUSTOMERS}|${HOLDERS})(?: ?(?:${NUMBER}))?|uid|cid)$`);
const BRIEFED = new RegExp(
  `\\b(?:${CUSTOMERS}|${HOLDERS})(?:'s)?[ _-]?(?:${NUMBER})?(?: is)?[ :=#"']{1,4}([\\w-]{1,64})`,
  'gi',
);
const MAX_BRIEFING = 20_000;

const isId = (value: Json | undefined): value is Id =>
  typeof value === 'number' || (typeof value === 'string' && value.trim() !== '');

/** Whether a name, such as `user_id`, can only mean the customer. */
export function namesCustomer(name: string): boolean {
  return CUSTOMER_KEY.test(name);
}

function customerIn(holder: Json | undefined): Id | undefined {
  if (!isObject(holder)) return undefined;
  const keys = Object.keys(holder).filter(namesCustomer);
  const id = own(holder, keys.find((key) => /^customer/i.test(key)) ?? keys[0] ?? 'customer');
  return isId(id) ? id : undefined;
}

/** The id that most calls were given, so that one wrong argument does not change who the customer is. */
function usualOf(given: readonly (Json | undefined)[]): Id | undefined {
  return commonest(given.filter(isId), String)[0];
}

/** The argument, of whatever name, whose value a system message gives as the customer's. */
function briefedIn({ briefing, calls }: Chat): Id | undefined {
  const named = [...briefing.slice(0, MAX_BRIEFING).matchAll(BRIEFED)].map(([, id = '']) => id);
  const values = calls.flatMap(({ args }) => Object.values(args));
  return usualOf(values.filter((value) => isId(value) && /\d/.test(String(value)) && named.includes(String(value))));
}

/** An argument such as `account_id` that the agent knew from the start: it had to look nothing up, nor ask for it. */
function holderIn({ messages, calls }: Chat): Id | undefined {
  const name = Object.keys(calls[0]?.args ?? {}).find((key) => HOLDER_KEY.test(splitWords(key).join(' ')));
  const id = name === undefined ? undefined : usualOf(calls.map(({ args }) => own(args, name)));
  if (id === undefined || !/\d/.test(String(id))) return undefined;
  const giving = messages.findIndex(({ text }) => holdsWords(text.slice(0, 2000), String(id)));
  // An agent who mistypes the number passes one that no message holds.
  const asks = ({ from, text }: RecordedMessage) =>
    from === 'agent' && text.endsWith('?') && holdsWords(text.slice(-2000), splitWords(name ?? '').join(' '));
  const wasAsked = giving < 0 ? messages.some(asks) : giving > 0 && messages[giving]?.from === 'customer';
  return wasAsked ? undefined : id;
}

/** Who a chat's customer is, if anything in it says so. */
export function customerOfChat(chat: Chat): Id | undefined {
  const { record, calls } = chat;
  return (
    customerIn(record) ??
    customerIn(record.metadata) ??
    usualOf(calls.map(({ args }) => customerIn(args))) ??
    briefedIn(chat) ??
    holderIn(chat)
  );
}
