import { resolve } from 'node:path';
import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { readLocation } from './location.ts';
import { loadPeer } from './postgres/faults.ts';

it.each([
  [' :memory:\r', ':memory:'],
  ['data/postgres.db', resolve('data/postgres.db')],
  ['postgresql://ann:hunter2@db.example:5433/app?sslmode=require', 'postgres://ann@db.example:5433/app'],
  ['POSTGRES://ann:hun@ter2@db.example/app', 'postgres://ann@db.example/app'],
  ['postgres://db.example/app?password=hunter2&schema=support', 'postgres://db.example/app?schema=support'],
])('names %j without its password', (setting, place) => {
  expect(readLocation(setting).place).toBe(place);
});

it.each([
  '',
  'postgres://ann:hunter2@db.example:port/app',
  'postgres://ann:hunter2#@db.example/app',
  'postgres://ann:123/hunter2@db.example/app',
  'postgres://ann:123?hunter2@db.example/app',
  'postgres://ann:123?hunter2=x@db.example/app',
  'postgres://ann:a@hunter2?b@db.example/app',
  'postgres://ann:hunter2@db.example/app?schema=a"b',
  'postgres:/ann:hunter2@db.example/app',
  '"postgres://ann:hunter2@db.example/app"',
  'mysql://ann:hunter2@db.example/app',
  'host=db.example password=hunter2',
])('refuses %j with a remedy, and does not repeat it', async (setting) => {
  const error = await Promise.resolve(setting)
    .then(readLocation)
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'HeddleError', message: expect.stringContaining('Use ') });
  expect(inspect(error)).not.toContain('hunter2');
});

it('says how to install a missing driver', async () => {
  const load = async () => (await import('node:module')).createRequire(import.meta.url)('./no-such-driver');
  await expect(loadPeer('pg', 'postgres://db/app', load)).rejects.toThrow('Run `npm install pg pg-boss`');
});
