import { expect, it } from 'vitest';
import { airport } from './airports.ts';

it.each([
  ['jfk', 'JFK'],
  ['New York City', 'JFK'],
  ["Chicago O'Hare International Airport", 'ORD'],
  ['Tokyo Narita (NRT)', 'NRT'],
  ['OSL', 'OSL'],
])('reads "%s" as %s', (text, code) => {
  expect(airport.read(text)).toBe(code);
});

it.each(['YES', 'the', 'airport', 'London Gatwick', 'Paris, Texas', 'Boston London', ''])(
  'reads no airport in "%s"',
  (text) => {
    expect(airport.read(text)).toBeUndefined();
  },
);
