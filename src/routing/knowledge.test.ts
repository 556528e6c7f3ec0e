import { afterAll, describe, expect, it } from 'vitest';
import { describeWithEmbeddings } from '../../test/embeddings.ts';
import { createKnowledge } from './knowledge.ts';
import { passagesOf } from './passages.ts';

const faq = `# Help

## Opening hours
We answer Monday to Friday, 9am to 6pm.

## Shipping
Standard shipping takes 3 to 5 business days.

We ship to the United States and Canada only.

## Return policy
You can return unused items within 30 days.

## Why do you need my phone number?
We text you a code.

## Transfer fees
Transfers within the country are free.
`;
const documents = [
  { file: 'knowledge/faq.md', text: faq },
  { file: 'knowledge/warranty.md', text: 'Electronics are covered for two years.' },
];

function answersQuestions(knowledge) {
  it.each([
    ['when are you open?', '9am'],
    ['how long does shipping take?', '3 to 5'],
    ['do you ship to Canada?', 'Canada'],
    ['can I return an item?', '30 days'],
    ['what do you want my phone number for?', 'a code'],
    ['is there a fee?', 'are free'],
    ['how long is the warrenty', 'two years'],
  ])('answers "%s"', async (question, answer) => {
    expect((await knowledge.find(question))[0].text).toContain(answer);
  });

  it.each([
    'hello',
    '30',
    'do you sell gift cards?',
    'how long is a transfer?',
    'what is your phone number?',
    'what is your privacy policy?',
    'how long does a passport take?',
  ])('has nothing for "%s"', async (question) => expect(await knowledge.find(question)).toEqual([]));
}

describe('by words alone', () => {
  const knowledge = createKnowledge({ documents, folder: '.', warn: expect.fail });
  answersQuestions(knowledge);

  it('names the file and the heading', async () => {
    expect(await knowledge.find('opening hours')).toMatchObject([
      { file: 'knowledge/faq.md', heading: 'Opening hours' },
    ]);
  });

  it('gives a model the nearest passages, even those that do not answer', async () => {
    expect((await knowledge.nearest('how long is a transfer?')).map(({ heading }) => heading)).toContain(
      'Transfer fees',
    );
  });

  it('has nothing to say from empty files', async () => {
    const empty = createKnowledge({ documents: [{ file: 'a.md', text: '# Fees' }], folder: '.', warn: expect.fail });
    expect(await empty.find('fees')).toEqual([]);
  });
});

describeWithEmbeddings('with a real sentence model', (embeddings) => {
  const knowledge = createKnowledge({ documents, embeddings, folder: '.', warn: expect.fail });
  afterAll(knowledge.close);
  answersQuestions(knowledge);
});

describe('passages', () => {
  const split = (markdown) => passagesOf('a.md', markdown).map(({ trail, text }) => [...trail, text].join(' > '));

  it('follow the headings, and leave out front matter and comments', () => {
    const markdown =
      '\ufeff---\r\nowner: legal\r\n---\r\n# A\r\n##\u00a0B\r\nOne.\r\n\r\n<!-- private -->\r\n\r\nC\r\n-\r\nTwo.';
    expect(split(markdown)).toEqual(['A > B > One.', 'A > C > Two.']);
  });

  it('keep a list with the sentence that introduces it', () => {
    expect(split('Bring:\n- a passport\n- a ticket\n\nArrive early.')).toEqual([
      'Bring:\n\n- a passport\n- a ticket',
      'Arrive early.',
    ]);
  });

  it.each([
    '**Is it free?**\nYes.\n\n**Is it fast?** No.',
    'Q: Is it free?\nA: Yes.\n\nQ: Is it fast?\n\nA: No.',
    'Q: Is it free?\nA: Yes.\nQ: Is it fast?\nA: No.',
    'Is it free?\n\nYes.\n\nIs it fast?\nNo.',
    '- **Is it free?** Yes.\n- **Is it fast?** No.',
  ])('take a question as the heading of its answer in %j', (markdown) => {
    expect(split(markdown)).toEqual(['Is it free? > Yes.', 'Is it fast? > No.']);
  });

  it('keep a closing question as text', () => {
    expect(split('# Fees\nIs that not generous?')).toEqual(['Fees > Is that not generous?']);
  });
});
