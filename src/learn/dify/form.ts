import type { JsonObject } from '../../json.ts';
import { inWords } from '../../words.ts';
import type { Asked, Template } from '../../workflow/tree.ts';
import { javascriptOf, variableName } from './javascript.ts';

const NUMBERS = ['number', 'integer', 'money'];
const ADDRESS = "['street', 'city', 'state', 'zip_code', 'country']";

/** A text with dots for its values, which are not known when the form is filled in. */
export const labelOf = (text: Template) => text.map((part) => (typeof part === 'string' ? part : '…')).join('');

/** A field of the start form. Only the answers on the path that a run takes are needed, so none is required. */
export function fieldOf(variable: string, label: string, type: string, options: readonly string[] = []): JsonObject {
  return { variable, label, type, required: false, options, ...(type === 'text-input' && { max_length: 256 }) };
}

/** The field of the start form for an asked value, and the statement that reads the value from it. */
export function formFor(
  { name, type, question }: Asked,
  text: Template,
  variable: string,
): { field: JsonObject; statement: string } {
  const label = labelOf(question ?? text);
  const given = `$some(inputs.${variable} === '' ? null : inputs.${variable} ?? null)`;
  const reading = (field: JsonObject, source: string) => ({ field, statement: `${variableName(name)} = ${source};` });
  const parts = `${given}.split(',').map((part) => part.trim())`;
  if (type.kind === 'list') {
    const picks = `${parts}.map((at) => $some($get(${javascriptOf(type.list.node)}, at - 1)))`;
    return reading(
      fieldOf(variable, `${label} (by position, from 1)`, 'text-input'),
      type.many ? picks : `${picks}[0]`,
    );
  }
  if (type.kind === 'options')
    return type.many
      ? reading(fieldOf(variable, `${label} (${type.options.join(', ')})`, 'text-input'), parts)
      : reading(fieldOf(variable, label, 'select', type.options), given);
  if (type.name === 'yes/no') return reading(fieldOf(variable, label, 'checkbox'), `inputs.${variable} === true`);
  if (NUMBERS.includes(type.name)) return reading(fieldOf(variable, label, 'number'), given);
  if (type.name !== 'address')
    return reading(fieldOf(variable, type.name === 'date' ? `${label} (YYYY-MM-DD)` : label, 'text-input'), given);
  const source = `Object.fromEntries(${ADDRESS}.map((key, at) => [key, $some(${parts}[at] ?? null)]))`;
  return reading(
    fieldOf(variable, `${label} (${inWords('street, city, state, zip_code, country')})`, 'text-input'),
    source,
  );
}
