import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { readCustomers } from './customers.ts';

const records = JSON.parse(readFileSync(new URL('../customers.json', import.meta.url), 'utf8'));
const lines = records.map((record) => JSON.stringify(record));
const read = (content) => readCustomers(join(folderWith({ 'people.json': content }), 'people.json'));

it.each([
  ['a JSON list', JSON.stringify(records, null, 2)],
  ['JSON Lines with blank lines and CRLF', `\r\n${lines.join('\r\n\r\n')}`],
  ['JSON Lines with a byte order mark', `\ufeff${lines.join('\n')}\n`],
  ['UTF-16', Buffer.from(`\ufeff${lines.join('\n')}`, 'utf16le')],
])('reads %s', (_, content) => {
  expect([...read(content).values()]).toEqual(records);
});

it('reads a record with only some parts, and a flight written as Python prints it', () => {
  const { customer_id, contact_info, authenticator_api } = records[0];
  const flight_search_results = "{'flight_number': 'HD1', 'departure_time': '09:30', 'fare': 120.00}";
  const record = { customer_id, contact_info, authenticator_api, flight_search_results };
  expect(read(JSON.stringify(record, null, 2)).get('1001').flight_search_results).toEqual([
    { flight_number: 'HD1', departure_time: '09:30', fare: 120 },
  ]);
});

it.each([
  ['a cut line', `${lines[0]}\n${lines[1].slice(0, 40)}`, /people\.json:2 is not valid JSON.*Check its quotes/],
  ['a missing comma', '[\n{\n"a": 1\n"b": 2}]', /people\.json:4 is not valid JSON/],
  [
    'a wrong type',
    JSON.stringify([{ ...records[0], account_balance: 'lots' }]),
    /customer 1: `account_balance`.*number/,
  ],
  ['a repeated id', `${lines[0]}\n${lines[0]}`, /people\.json:2: customer_id 1001 is used twice/],
  ['an empty file', '\n', /holds no customers\. Add a record/],
])('names the place, cause and remedy of %s', (_, content, message) => {
  expect(() => read(content)).toThrow(message);
});

it('reads a keyword in any letter case, and refuses one that it does not know', () => {
  const withLevel = (client_level) => read(JSON.stringify({ ...records[0], client_level })).get('1001');
  expect(withLevel(' standard ').client_level).toBe('STANDARD');
  expect(() => withLevel('Basic')).toThrow(/`client_level`.*STANDARD.*PREMIUM/);
});

it('names a file that is not there', () => {
  expect(() => readCustomers(join(folderWith(), 'gone.json'))).toThrow(/gone\.json cannot be read.*Check the path/);
});
