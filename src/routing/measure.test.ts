import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { readCases } from './cases.ts';
import { measureRouting } from './measure.ts';
import { readRetrievalSet } from './retrieval-set.ts';

describe('measuring', () => {
  /** A request spells out its own routing: the verdict, then the ranking. */
  const router = {
    warm: async () => {},
    async route(text) {
      const [verdict, ...names] = text.split(' ');
      return { verdict, ranking: names.map((workflow) => ({ workflow, score: 0.5 })) };
    },
  };
  const cases = [
    { text: 'clear a b', workflows: ['a'] },
    { text: 'close b a', workflows: ['a', 'z'] },
    { text: 'none a', workflows: ['a'] },
    { text: 'none a', workflows: [] },
    { text: 'clear a', workflows: [] },
  ];

  it('scores the ranking and the verdict apart', async () => {
    const report = await measureRouting(router, cases);
    expect(report).toMatchObject({ top1: 2 / 3, accuracy: 1 / 3, outOfScopeRecall: 0.5, wrongButClear: 0.2 });
    // A hit in second place gains 0.6309, of a possible 1.6309.
    expect(report.atK[1]).toEqual({ k: 3, hitRate: 1, recall: 2.5 / 3, ndcg: expect.closeTo((2 + 0.3869) / 3, 4) });
    expect(report.misses.map(({ got }) => got)).toEqual(['b', null, 'a']);
  });

  it('scores what a model makes of every request, and counts those that it fails on', async () => {
    const settle = async (text) => router.route(text === 'clear a' ? 'none' : 'clear a');
    const chosen = await measureRouting(router, cases, { settle });
    expect(chosen).toMatchObject({ rightAndClear: 1, outOfScopeRecall: 0.5, reranked: { asked: 5, failed: 0 } });
    const failed = await measureRouting(router, cases, { settle: () => Promise.reject(new Error('down')) });
    expect(failed).toMatchObject({ top1: 2 / 3, rightAndClear: 1 / 3, reranked: { asked: 5, failed: 5 } });
  });
});

describe('a file of cases', () => {
  const read = (name, content) => readCases(join(folderWith({ [name]: content }), name), ['lost_card', 'refund']);

  it.each([
    ['a.jsonl', '{"text":"it is gone, help","intent":"lost_card"}\n\n{"Query":"hi","workflow":null}'],
    ['a.json', '[{"text":"it is gone, help","workflow":["lost_card"]},{"text":"hi","workflow":[]}]'],
    ['a.csv', '\ufeffText;Intent\r\nit is gone, help;Lost Card\r\nhi;\r\n'],
    ['a.tsv', 'workflow\ttext\nlost-card\tit is gone, help\noos\thi\n'],
  ])('is read from %s', async (name, content) => {
    expect(await read(name, content)).toEqual([
      { text: 'it is gone, help', workflows: ['lost_card'] },
      { text: 'hi', workflows: [] },
    ]);
  });

  it.each([
    ['a.csv', 'text,workflow\nmy money,refnd', /a.csv:2 names `refnd`.*Did you mean `refund`/],
    ['a.csv', 'text,topic\nmy money,refund', /no column `workflow`/],
    ['a.jsonl', '{"text":"hi"}', /a.jsonl:1 has no `workflow`/],
    ['a.jsonl', '{"workflow":"refund"}', /a.jsonl:1 has no `text`/],
    ['a.jsonl', '', /has no cases/],
  ])('is refused with the place of its fault: %s %j', (name, content, error) => {
    return expect(read(name, content)).rejects.toThrow(error);
  });
});

describe('corpus, query and qrels files', () => {
  const corpus =
    'docid\tdocument_content\n1\t"{""category_name"": ""Travel"", ""api_description"": ""Find trains""}"\n2\tRent a bike\n';
  function read(files) {
    const folder = folderWith(files);
    return readRetrievalSet(Object.fromEntries(Object.keys(files).map((name) => [name, join(folder, name)])));
  }

  it('take the id from the column that the header names', () => {
    const { entries } = read({ corpus: 'text\tdocid\nRent a bike\t2\n', queries: '2\ta bike\n' });
    expect(entries).toMatchObject([{ name: '2', description: 'Rent a bike' }]);
  });

  it('give entries and cases', () => {
    const queries = '1\ta "fast" train or bike\n1\ta "fast" train or bike\n2\tunjudged\n';
    expect(read({ corpus, queries, qrels: '1\t0\t1\t1\n1\t0\t2\t1\n' })).toMatchObject({
      entries: [
        { name: '1', description: 'Travel, Find trains' },
        { name: '2', description: 'Rent a bike' },
      ],
      cases: [{ text: 'a "fast" train or bike', workflows: ['1', '2'] }],
      unjudged: 1,
    });
  });

  it('match by id when there are no qrels', () => {
    expect(read({ corpus, queries: '2\ta bike' }).cases).toEqual([{ text: 'a bike', workflows: ['2'] }]);
  });

  it('must belong together', () => {
    expect(() => read({ corpus, queries: '1\ta bike', qrels: '1 0 9 1' })).toThrow(/qrels:1 needs id 9/);
  });
});
