import { assistant, person, runTeam, startChat, team } from 'heddle/team';
import { describe, expect, it, onTestFinished } from 'vitest';
import { heddle as cli } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { httpReply, toolCalls } from '../../../test/models.ts';
import { asked, project } from '../../../test/project.ts';
import { providerServer } from '../../../test/providers.ts';

async function serve(replies, traits) {
  const server = await providerServer(replies, traits);
  onTestFinished(server.close);
  return server;
}

describe('a team', () => {
  it.each(['openai/prod', 'anthropic/prod', 'google/prod'])(
    'gives %s its reasoning back, and logs none of it',
    async (name) => {
      const { origin, requests } = await serve([toolCalls({ tool: 'add', args: {} }), 'Three.', 'TERMINATE'], {
        reasons: true,
      });
      const [provider, model] = name.split('/');
      const bot = assistant({
        name: 'bot',
        model: { provider, model, baseURL: origin },
        tools: { add: { effect: 'read', execute: () => 3 } },
      });
      const { heddle } = await project({
        teams: { pair: team({ members: [person({ name: 'ann', input: 'never', defaultReply: 'Sure?' }), bot] }) },
      });
      const chat = await startChat(heddle, 'pair', 'Add');
      const result = await chat.finish();
      expect(result.status).toBe('done');
      expect(requests.map(({ text }) => text.includes('signed-1'))).toEqual([false, true, true]);
      expect(JSON.stringify([result, await chat.events()])).not.toContain('signed-1');
    },
  );

  it.each(['gemma', 'mistral'])("of several speaks through %s's template", async (family) => {
    const { origin, requests } = await serve(() => 'Here is my part.', { family });
    const model = `${origin}/v1#m`;
    const members = [
      assistant({ name: 'coder', model, reactsTo: ['task'] }),
      assistant({ name: 'tester', model, reactsTo: ['task', 'coder'] }),
    ];
    expect(await runTeam(team({ members, rounds: 1 }), 'Sort a list')).toMatchObject({ status: 'done' });
    expect(requests.at(-1).text).toMatch(/Sort a list.*coder: Here is my part/);
  });
});

it('tells the operator why a model fails, and answers customers without waiting for it again', async () => {
  const { origin, requests } = await serve(() => httpReply(401, { error: { message: 'This key has been revoked' } }));
  const workflows = { pay: '1. Ask "How much?" as `amount` (money).\n2. Ask "When?" as `day` (date).\n3. Say "Done."' };
  const { heddle, warnings } = await project({ workflows, model: `${origin}/v1#m` });
  for (let customer = 0; customer < 6; customer++) {
    const chat = await heddle.start({ workflow: 'pay' });
    await chat.send('hmm, whatever my sister usually sends over');
    expect(asked(await chat.send('$20'))).toEqual(['day']);
  }
  expect(warnings[0]).toMatch(/^The model m answered 401: This key has been revoked\. Check the key/);
  expect([requests.length, warnings.length]).toEqual([3, 2]);
});

it('`heddle check --models` tries each kind of request once for each model, and says what works', async () => {
  const works = ({ body, text }) => {
    if (body.tools)
      return text.includes('shipped') ? 'It has shipped.' : toolCalls({ tool: 'get_order', args: { order_id: 'A7' } });
    return text.includes('json_schema') ? { sum: 5 } : 'ready';
  };
  const good = await serve(works, { reasons: true });
  const limited = await serve((request) =>
    request.body.tools ? httpReply(400, { error: { message: 'small does not support tools' } }) : works(request),
  );
  const config = {
    model: { model: 'azure/prod', baseURL: good.origin, apiKey: 'k' },
    models: { guard: `${limited.origin}/v1#small` },
  };
  const cwd = folderWith({ 'heddle.config.mjs': `export default ${JSON.stringify(config)};` });

  expect(await cli(['check'], { cwd })).toMatchObject({ code: 0 });
  expect(good.requests).toEqual([]);
  const { code, stdout } = await cli(['check', '--models'], { cwd });
  expect(stdout).toMatch(/azure\/prod, for understand, fulfil.*\n +words +works.*\n +JSON +works.*\n +tools +works/);
  expect(stdout).toMatch(
    /small, for guard\n.*works.*\n.*works.*\n +tools +fails: .*does not support tools.*toolCalls: 'schema'/,
  );
  expect([code, good.requests.length]).toEqual([1, 4]);
});
