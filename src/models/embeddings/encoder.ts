import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { dirname } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { z } from 'zod';
import { HeddleError, messageOf } from '../../errors.ts';
import { Expiring } from '../../expiring.ts';
import { readJson } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import { shownPath } from '../../files/text.ts';
import { createPacing } from '../../pacing.ts';
import { fetchModel } from './hub.ts';
import { FairQueue } from './queue.ts';
import { type Output, startSession } from './session.ts';

/** Sentence models are trained on about this many tokens; the rest of a text is not read. */
const MAX_TOKENS = 128;
const MAX_CHARACTERS = MAX_TOKENS * 12;

/** A run cannot be interrupted. At this rate, long messages take about a fifth of the model's time. */
const PACED = { tokens: 48, perSecond: 300 };

/** The router and the matchers ask for the same message one after the other. */
const SHARED = { ms: 10_000, messages: 200 };

/** A loaded sentence model. */
export interface Encoder {
  /** Changes whenever the vectors would. */
  readonly fingerprint: string;
  /** Whether it was made for more than English, going by its vocabulary. */
  readonly multilingual: boolean;
  /** A vector of length one. */
  encode(text: string): Promise<Float32Array>;
  /** The same for a customer's message, which shares the model fairly with those of others. */
  encodeMessage(text: string): Promise<Float32Array>;
  close(): Promise<void>;
}

function settingsIn(path: string | undefined): Record<string, unknown> {
  return path ? conform(z.record(z.string(), z.unknown()), readJson(path), shownPath(path)) : {};
}

/** The mean of the tokens' vectors, leaving out `margin` of them at each end. */
function pool({ data, dims }: Output, firstTokenOnly: boolean, margin: number): Float32Array {
  const width = dims.at(-1) ?? 0;
  const sum = new Float32Array(width);
  const skipped = data.length > 2 * margin * width ? margin * width : 0;
  const [start, end] = firstTokenOnly ? [0, width] : [skipped, data.length - skipped];
  for (let at = start; at < end; at++) sum[at % width] = (sum[at % width] ?? 0) + (data[at] ?? 0);
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

/** Loads the model at `source`, a folder or a name on the hub, and proves that it runs. */
export async function loadEncoder(source: string, signal: AbortSignal): Promise<Encoder> {
  const files = await fetchModel(source, signal);
  const session = startSession(files.weights);
  try {
    const firstTokenOnly = settingsIn(files.pooling).pooling_mode_cls_token === true;
    const tokenizer = new Tokenizer(settingsIn(files.tokenizer), settingsIn(files.tokenizerConfig));
    // The marks that a tokenizer puts around every text would be a large part of a short one's mean.
    const margin = tokenizer.encode('').ids.length === 2 ? 1 : 0;
    const hash = createHash('sha256').update(`${MAX_TOKENS} ${firstTokenOnly} ${margin}`);
    for (const path of [files.weights, files.tokenizer]) {
      for await (const chunk of createReadStream(path)) hash.update(chunk);
    }
    const queue = new FairQueue();
    // One text a run: quantized weights scale by the whole batch, so a text's vector would depend on its neighbours.
    const encode = async (text: string, pace?: ReturnType<typeof createPacing>) => {
      const ids: number[] = tokenizer.encode(text.slice(0, MAX_CHARACTERS)).ids;
      if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
      await pace?.(ids.length);
      return pool(await queue.run(ids.length, () => session.run(ids)), firstTokenOnly, margin);
    };
    await encode('hello');
    const multilingual = tokenizer.tokenize('cuando porque').length === 2;
    const recent = new Expiring<Promise<Float32Array>>(SHARED.ms, SHARED.messages);
    const pacing = createPacing(PACED.tokens, PACED.perSecond);
    return {
      fingerprint: hash.digest('hex').slice(0, 24),
      multilingual,
      encode: (text) => encode(text),
      encodeMessage(text) {
        const key = createHash('sha256').update(text.slice(0, MAX_CHARACTERS)).digest('base64');
        const vector = recent.get(key) ?? encode(text, pacing);
        recent.set(key, vector);
        return vector;
      },
      close() {
        recent.close();
        return session.close();
      },
    };
  } catch (error) {
    await session.close();
    const cause = messageOf(error).replace(/\.$/, '');
    throw new HeddleError(
      `Its files in ${shownPath(dirname(files.tokenizer))} do not run: ${cause}. Fetch them again.`,
    );
  }
}
