import { z } from 'zod';
import { type Random, seeded, shuffled } from './random.ts';

const NoiseSchema = z.strictObject({
  kind: z.enum(['gibberish', 'mask', 'shuffle']),
  probability: z.number().min(0).max(1).optional(),
  seed: z.number().int().optional(),
});

/** The shape of a `turbulence` option. */
export const TurbulenceSchema = z.strictObject({ input: NoiseSchema.optional(), output: NoiseSchema.optional() });

/** A way to damage text. `probability` is 0.3 unless given; without a `seed` each process differs. */
export type Noise = Readonly<z.infer<typeof NoiseSchema>>;

/** Noise on what an agent receives, on what it answers, or on both. */
export type Turbulence = Readonly<z.infer<typeof TurbulenceSchema>>;

const SYMBOLS = '~!@#$%^&*?';
const LETTER = /\p{L}\p{M}*/gu;
/** Node 20 segments in time that grows with the square of the length, so text is segmented in pieces. */
const PIECE = /[\s\S]{1,500}(?=[\s。、，]|$)|[\s\S]{1,500}/gu;

let segmenter: Intl.Segmenter | undefined;

/** Cuts the words into chunks and reorders those. Spaces and punctuation keep their places. */
function shuffle(text: string, probability: number, random: Random): string {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const parts: { segment: string; isWordLike: boolean | undefined }[] = [];
  for (const [piece] of text.matchAll(PIECE)) {
    for (const { segment, isWordLike } of segmenter.segment(piece)) parts.push({ segment, isWordLike });
  }
  const words = parts.filter((part) => part.isWordLike).map((part) => part.segment);
  if (words.length < 2 || probability === 0) return text;
  const boundaries = shuffled([...words.keys()].slice(1), random);
  const cuts = boundaries.slice(0, Math.max(1, Math.floor(words.length * probability))).sort((a, b) => a - b);
  const chunks = [0, ...cuts].map((start, at) => words.slice(start, cuts[at]));
  const order = shuffled(chunks, random);
  // With few chunks, chance often leaves them as they were.
  if (order.every((chunk, at) => chunk === chunks[at])) order.reverse();
  const queue = order.flat().reverse();
  return parts.map((part) => (part.isWordLike ? queue.pop() : part.segment)).join('');
}

function hash(text: string, seed: number): number {
  let state = seed ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193);
  return state;
}

/** Damages text in any script. A seed and a text always give the same result, however concurrent runs interleave. */
export function disturb(text: string, { kind, probability = 0.3, seed }: Noise): string {
  const random = seed === undefined ? Math.random : seeded(hash(text, seed));
  if (kind === 'shuffle') return shuffle(text, probability, random);
  const symbol = () => (kind === 'mask' ? '_' : SYMBOLS.charAt(Math.floor(random() * SYMBOLS.length)));
  return text.replace(LETTER, (letter) => (random() < probability ? symbol() : letter));
}
