import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { modelServer } from '../../../test/models.ts';

const workflow = (front) => `---\n${front}\n---\n1. Say "Done."\n`;
const project = (more) =>
  folderWith({
    'workflows/book_flight.md': workflow('examples: [I want to book a flight]'),
    'workflows/cancel_flight.md': workflow('examples: [I want to cancel a flight]'),
    'workflows/cancel_quietly.md': workflow('internal: true'),
    ...more,
  });

it('shows the ranking, without internal workflows', async () => {
  const { code, stdout } = await heddle(['route', 'cancel my flight'], { cwd: project() });
  expect(stdout).toMatch(/^Clear: cancel_flight\n\nWorkflow +Score\ncancel_flight +0\.\d\d\nbook_flight +0\.\d\d\n$/);
  expect(code).toBe(0);
});

it('measures a file of cases as a conversation would read them, with no model call for an exact one', async () => {
  const server = await modelServer([{ commands: [{ do: 'start', name: 'cancel_flight' }] }]);
  const cases = 'text,workflow\nI want to book a flight,book_flight\nthe trip is off,cancel_flight\nhello,\n';
  const cwd = project({ 'cases.csv': cases });
  const { stdout } = await heddle(['route', '--cases', 'cases.csv', '--model', server.spec, '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ rightAndClear: 1, outOfScopeRecall: 1, reranked: { failed: 0 } });
  expect(server.requests).toHaveLength(1);
});

it('fails when the model does, rather than pass the local reader off as it', async () => {
  const server = await modelServer(['not JSON', 'not JSON']);
  const { code, stderr } = await heddle(['route', 'the trip is off', '--model', server.spec], { cwd: project() });
  expect([code, stderr]).toEqual([1, expect.stringContaining('The model did not read a request.')]);
});

it('measures a corpus with no project', async () => {
  const cwd = folderWith({
    c: 'docid\ttext\n1\tFind trains\n2\tRent a bike\n',
    q: '7\tbike rental\n',
    r: '7\t0\t2\t1\n',
  });
  const { stdout } = await heddle(['route', '--cases', 'q', '--corpus', 'c', '--qrels', 'r'], { cwd });
  expect(stdout).toContain('Accuracy: 100.0%');
});

it('says what is missing from a wrong call', async () => {
  expect(await heddle(['route'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--cases') });
});
