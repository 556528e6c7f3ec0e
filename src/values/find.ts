import { type Json, own } from '../json.ts';
import { secretKindOf } from '../secrets/fields.ts';
import { askingSentence, rolesOf } from './about.ts';
import type { Day } from './calendar.ts';
import type { Field, ValueTypes } from './field.ts';
import { findAddresses } from './parsers/address.ts';
import { findEmails, findPhones, findSecrets } from './parsers/contact.ts';
import { findDates, type Outlook } from './parsers/dates.ts';
import { type Found, MAX_READ_LENGTH, type Text } from './parsers/found.ts';
import { findAmounts, findCurrencies } from './parsers/money.ts';
import { findNumbers } from './parsers/numbers.ts';
import { findProjectValues } from './parsers/project.ts';
import { findTimes } from './parsers/times.ts';

function outlookOf(field: Field, { vocabulary }: Text, after: Day | undefined): Outlook {
  if (rolesOf(field, vocabulary).includes('birth')) return 'birth';
  return vocabulary.words('past').occursIn(askingSentence(field.question)) ? 'past' : { after };
}

/**
 * Every value of a field's type in a text. Choices, a yes or no, and free text have no form to be found by.
 * `after` is the start of a period whose end is wanted.
 */
export function findValues(
  text: Text,
  field: Field & { readonly value?: Json },
  types: ValueTypes,
  after?: Day,
): Found[] {
  if (text.raw.length > MAX_READ_LENGTH) return [];
  const project = own(types, field.type);
  if (project) return findProjectValues(text, project);
  if (secretKindOf(field)) return findSecrets(text, field);
  switch (field.type) {
    case 'number':
    case 'integer':
      return findNumbers(text, field.type === 'integer');
    case 'money':
      return findAmounts(text);
    case 'currency':
      return findCurrencies(text);
    case 'date':
      return findDates(text, outlookOf(field, text, after));
    case 'time':
      return findTimes(text, field.listed);
    case 'phone':
      return findPhones(text);
    case 'email':
      return findEmails(text);
    case 'address':
      return findAddresses(text, field);
    default:
      return [];
  }
}
