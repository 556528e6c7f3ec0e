import fc from 'fast-check';
import { expect, it } from 'vitest';
import { field, given, idle, oneOf, setting, sources, transfer } from '../../test/understanding.ts';
import { BUILT_IN_TYPES } from '../values/field.ts';
import { understand } from './understand.ts';

const PIECES =
  `yes no not and or to from the a one two hundred 50 1,250.5 3/4 $ € - . , ? ( ) " \n Friday March 3rd pm at Dana St Apt
  Salem OR 97301 red hat all except make it instead @ a@b.co ⟦code:6:a⟧ constructor __proto__ ½ 👍 \ud83d İ sí el las mañana`.split(
    / +/,
  );
const message = fc.oneof(
  fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', ' ', '')), { maxLength: 14 })
    .map((pieces) => pieces.flat().join('')),
  fc.string({ unit: 'binary', maxLength: 30 }),
);
const hats = oneOf('item', 'Red hat', 'Blue hat', '50');
const fields = [...BUILT_IN_TYPES.map((type) => field(type, type)), hats, { ...hats, name: 'items', type: 'some of' }];
const situation = fc
  .record({
    base: fc.constantFrom(idle, transfer, { ...transfer, given }, { ...transfer, given, confirming: true }),
    asking: fc.shuffledSubarray(fields, { maxLength: 2 }),
    locale: fc.constantFrom('en-US', 'es-ES', 'ja-JP'),
  })
  .map(({ base, asking, locale }) => ({
    ...base,
    asking: base.confirming ? [] : asking,
    setting: { ...setting, locale },
  }));

it('reads any message in any situation, and gives nothing that the verifier has to set aside', async () => {
  const reads = fc.asyncProperty(message, situation, async (text, where) => {
    const { setAside = [] } = await understand(text, where, sources);
    expect(setAside.filter((reason) => !reason.startsWith('consent'))).toEqual([]);
  });
  await fc.assert(reads, { seed: 7, numRuns: 400 });
});
