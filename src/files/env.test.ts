import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { loadEnv } from './env.ts';

it('adds the variables that are not set yet', () => {
  onTestFinished(() => {
    for (const name of ['ENV_A', 'ENV_B', 'ENV_C']) delete process.env[name];
  });
  process.env.ENV_C = 'real';
  loadEnv(folderWith({ '.env': '\ufeffENV_A = one # note\r\nstray words\r\nexport ENV_B="two #2"\r\nENV_C=file' }));
  expect(process.env).toMatchObject({ ENV_A: 'one', ENV_B: 'two #2', ENV_C: 'real' });
});

it('passes over a folder called .env', () => {
  expect(() => loadEnv(folderWith({ '.env/pyvenv.cfg': '' }))).not.toThrow();
});

it.each([
  ['ENV_A=Xy7#k9Qp', 'holds a `#`'],
  ['export ENV_A=#k9Qp', 'holds a `#`'],
  ['ENV_A=“Xy7k9Qp”', 'curly quote'],
  ['ENV_A="Xy7k9Qp', 'not closed'],
])('refuses %s, naming the line and not the value', (line, cause) => {
  const load = () => loadEnv(folderWith({ '.env': `ENV_B= # none yet\n${line}\n` }));
  expect(load).toThrow(new RegExp(`\\.env:2 The value of ENV_A .*${cause}`));
  expect(load).not.toThrow(/k9Qp/);
  expect([process.env.ENV_A, process.env.ENV_B]).toEqual([undefined, undefined]);
});
