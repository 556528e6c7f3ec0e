import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { reviewer, scriptedModel } from '../../../test/models.ts';
import { project } from '../../../test/project.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { learnWorkflows } from '../learn.ts';
import { toolBenchTools } from './toolbench-tools.ts';

it("calls ToolBench's server by the names that it knows, and fails where it reports an error", async () => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const error = bodies.push(await json(request)) > 1 ? 'API not working error...' : '';
    response.end(JSON.stringify({ error, response: '{"title": "Mai Tai"}' }));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close());
  const file = { tool_name: 'The Cocktail DB', api_list: [{ name: 'By ID', required_parameters: [{ name: 'id' }] }] };
  const folder = folderWith({ 'tools/Food/the_cocktail_db.json': JSON.stringify(file) });
  const tools = toolBenchTools([join(folder, 'tools')], { url: `http://127.0.0.1:${server.address().port}/virtual` });
  const call = () => tools.by_id_for_the_cocktail_db.execute({ is_id: '7' }, {});
  expect(await call()).toEqual({ title: 'Mai Tai' });
  expect(bodies[0]).toMatchObject({
    category: 'Food',
    tool_name: 'the_cocktail_db',
    api_name: 'by_id',
    tool_input: '{"is_id":"7"}',
  });
  await expect(call()).rejects.toThrow('API not working');
});

it('gives a workflow whose last step answers from the results', async () => {
  const request = { at: -1, from: 'customer', text: 'Suggest a cocktail' };
  const calls = [{ at: 0, tool: 'list_for_cocktail_db', args: {}, result: "[{'title': 'Mai" }];
  const [{ name, text }] = (await learnWorkflows([{ place: '1.json', messages: [request], calls, isQuery: true }]))
    .workflows;
  const [unknown] = checkWorkflows([parseWorkflow(text)], { tools: {}, types: [], hasModel: true });
  expect(unknown.message).toContain('Add it to `tools` in the config.');
  const model = scriptedModel(({ text }) => (text.includes('Negroni') ? 'Try a Negroni.' : 'I have nothing.'));
  const tools = { list_for_cocktail_db: { effect: 'read', execute: () => [{ title: 'Negroni' }] } };
  const { heddle } = await project({
    workflows: { [name]: text },
    tools,
    models: { fulfil: model, guard: reviewer() },
  });
  const chat = await heddle.start({ workflow: name });
  expect((await chat.latest()).messages.at(-1).text).toBe('Try a Negroni.');
});
