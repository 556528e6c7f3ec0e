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

it('measures a file of cases, and gives only the close call to the model', async () => {
  const server = await modelServer([{ workflow: 'cancel_flight' }]);
  const cwd = project({ 'cases.csv': 'text,workflow\nbooking flights,book_flight\nflight,cancel_flight\nhello,\n' });
  const { stdout } = await heddle(['route', '--cases', 'cases.csv', '--model', server.spec, '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ accuracy: 1, outOfScopeRecall: 1, reranked: { asked: 1, failed: 0 } });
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
