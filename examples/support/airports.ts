import type { ValueType } from 'heddle';

/** The airports that we know by name: their country, then what customers call them. */
const AIRPORTS = new Map([
  ['AMS', ['NL', 'amsterdam', 'schiphol']],
  ['ATL', ['US', 'atlanta', 'hartsfield jackson']],
  ['BOS', ['US', 'boston', 'logan']],
  ['CDG', ['FR', 'paris', 'charles de gaulle']],
  ['DFW', ['US', 'dallas', 'fort worth']],
  ['DXB', ['AE', 'dubai']],
  ['HKG', ['CN', 'hong kong']],
  ['JFK', ['US', 'new york', 'new york city', 'nyc', 'john f kennedy']],
  ['LAX', ['US', 'los angeles']],
  ['LHR', ['UK', 'london', 'heathrow']],
  ['MIA', ['US', 'miami']],
  ['NRT', ['JP', 'tokyo', 'narita']],
  ['ORD', ['US', 'chicago', 'o hare']],
  ['SEA', ['US', 'seattle', 'tacoma']],
  ['SFO', ['US', 'san francisco']],
  ['SIN', ['SG', 'singapore', 'changi']],
  ['SYD', ['AU', 'sydney', 'kingsford smith']],
]);

/** Capitals that customers type and that are not meant as airports. */
const NOT_AIRPORTS = new Set('AND ANY BUT CAN FLY FOR NOT NOW ONE THE WAY YES YOU USA UAE USD EUR GBP'.split(' '));

/** The airport that all of these words name, as in "London", "Heathrow Airport" or "Tokyo Narita (NRT)". */
function named(text: string): string | undefined {
  const words = ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
  for (const [code, [, ...names]] of AIRPORTS) {
    const longestFirst = [...names, code.toLowerCase()].sort((a, b) => b.length - a.length);
    const rest = longestFirst.reduce((left, name) => left.replaceAll(` ${name} `, ' '), words);
    if (rest !== words && rest.replace(/\b(international|airport)\b/g, '').trim() === '') return code;
  }
  return undefined;
}

/** The `airport` type: an IATA code, from the code itself or from the name of a city or airport that we serve. */
export const airport: ValueType = {
  hint: 'You can give the city, or the three-letter airport code, such as JFK.',
  read(text) {
    const code = text.trim();
    return named(code) ?? (/^[A-Z]{3}$/.test(code) && !NOT_AIRPORTS.has(code) ? code : undefined);
  },
};

/** The country of an airport that we know. */
export function countryOf(code: string): string | undefined {
  return AIRPORTS.get(code)?.[0];
}
