import { afterAll, describe, expect, it } from 'vitest';
import { describeWithEmbeddings } from '../../test/embeddings.ts';
import { createMatcher } from './matcher.ts';

const examples = {
  cancel: ['never mind', 'forget it', 'I changed my mind', 'stop this'],
  back: ['go back', 'undo that', 'I picked the wrong one'],
  person: ['I want to talk to a person', 'get me an agent', 'is there a human?'],
  wait: ['hold on', 'one moment', 'give me a second'],
};
const matcherWith = (embeddings) => createMatcher({ examples, embeddings, folder: '.', warn: expect.fail });

function matchesMessages(matcher, by) {
  it.each([
    ['oh never mind, I paid him already', 'cancel'],
    ['can we go back a step', 'back'],
    ['is there a human there?', 'person'],
    ['hold on a moment', 'wait'],
  ])('finds "%s" nearest to %s', async (text, group) => {
    const matches = await matcher.match(text);
    expect([matches.by, matches.ranking[0].group]).toEqual([by, group]);
    expect(matches.ranking[0].score).toBeGreaterThan(0.3);
  });

  it('gives 1 to an example', async () => {
    expect((await matcher.match('Forget it!')).ranking[0]).toEqual({ group: 'cancel', score: 1, example: 'forget it' });
  });

  it.each(['', '?!', 'blue jacket'])('finds "%s" far from every group', async (text) => {
    expect((await matcher.match(text)).ranking[0].score).toBeLessThan(0.2);
  });
}

describe('by words alone', () => matchesMessages(matcherWith(false), 'words'));

describeWithEmbeddings('with a real sentence model', (embeddings) => {
  const matcher = matcherWith(embeddings);
  afterAll(matcher.close);
  matchesMessages(matcher, 'meaning');
});
