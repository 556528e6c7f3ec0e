import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { folderWith } from '../../../test/folders.ts';
import { httpReply, loopback } from '../../../test/models.ts';
import { performCall } from '../perform.ts';
import { signaturesOf } from '../signatures.ts';
import { openApiTools, openToolSources } from '../sources.ts';

const text = { type: 'string' };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { 'application/json': { schema } } });
const shop = {
  openapi: '3.0.3',
  servers: [{ url: '/{version}', variables: { version: { default: 'v2' } } }],
  paths: {
    '/orders/{id}': {
      parameters: [{ $ref: '#/components/parameters/Id' }],
      get: {
        operationId: 'orders.get',
        parameters: [
          { name: 'q', in: 'query', schema: text },
          { name: 'X-Note', in: 'header', schema: text },
        ],
        responses: { 200: json(ref('Order')) },
      },
      put: { operationId: 'replace', requestBody: json({ properties: { id: text } }) },
      delete: {},
    },
    '/orders': {
      post: {
        operationId: 'createOrder',
        parameters: [{ name: 'Idempotency-Key', in: 'header', required: true, schema: text }],
        requestBody: { required: true, ...json({ allOf: [ref('Order'), { required: ['id', 'total'] }] }) },
      },
    },
  },
  components: {
    parameters: { Id: { name: 'id', in: 'path', required: true, schema: text } },
    schemas: {
      Order: {
        type: 'object',
        properties: {
          id: { ...text, readOnly: true },
          total: { type: 'number', minimum: 0, exclusiveMinimum: true },
          note: { ...text, nullable: true },
          coupon: text,
          parent: ref('Order'),
        },
      },
    },
  },
};

const call = (tool, args = {}) => performCall(tool, args, { idempotencyKey: 'key-1', conversationId: 'c' });
const open = async (options, folder = '.') => (await openToolSources([openApiTools(options)], folder)).tools;
const withOperation = (operation) => ({
  openapi: '3.1.0',
  paths: { '/x': { post: { operationId: 'x', ...operation } } },
});

async function api(answer = () => httpReply(200, {}), options = {}) {
  const requests = [];
  const server = await loopback((request, response) => answer(requests.at(requests.push(request) - 1), response));
  onTestFinished(server.close);
  return { ...server, requests, tools: await open({ document: shop, baseURL: `${server.origin}/v2/`, ...options }) };
}

describe('a document', () => {
  it('gives reads for GET and writes for the rest, with schemas free of references', async () => {
    const signatures = signaturesOf((await api()).tools);
    expect(Object.entries(signatures).map(([name, { effect }]) => `${name} ${effect}`)).toEqual([
      'orders_get read',
      'replace write',
      'delete_orders_id write',
      'createOrder write',
    ]);
    expect(signatures.orders_get.output.properties).toMatchObject({
      id: text,
      note: { type: ['string', 'null'] },
      parent: {},
    });
    expect(signatures.createOrder.input.required).toEqual(['total']);
    expect(JSON.stringify(signatures)).not.toContain('$ref');
  });

  it('may be a YAML file, or an address that its servers are relative to', async () => {
    const { origin, requests } = await api(({ url }) => httpReply(200, url === '/openapi.json' ? shop : { id: 'a' }));
    const fromFile = await open({ document: 'api.yaml', baseURL: origin }, folderWith({ 'api.yaml': stringify(shop) }));
    const fromAddress = await open({ document: `${origin}/openapi.json` });
    expect(signaturesOf(fromFile)).toEqual(signaturesOf(fromAddress));
    expect(await call(fromAddress.orders_get, { id: 'a' })).toEqual({ status: 'ok', result: { id: 'a' } });
    expect(requests.at(-1).url).toBe('/v2/orders/a');
  });

  it('stays small when every schema refers to every other', async () => {
    const names = Array.from({ length: 30 }, (_, index) => `S${index}`);
    const schemas = Object.fromEntries(
      names.map((name) => [name, { properties: Object.fromEntries(names.map((each) => [each, ref(each)])) }]),
    );
    const document = { ...withOperation({ responses: { 200: json(ref('S0')) } }), components: { schemas } };
    const { output } = signaturesOf((await api(undefined, { document })).tools).x;
    expect(Object.keys(output.properties)).toEqual(names);
    expect(JSON.stringify(output).length).toBeLessThan(50_000);
  });

  it.each([
    [{ swagger: '2.0' }, 'Swagger 2'],
    [{ paths: {} }, 'is not an OpenAPI 3 document'],
    [withOperation({ requestBody: json(ref('Gone')) }), '`#/components/schemas/Gone` points to nothing'],
    [withOperation({ requestBody: { $ref: '#/paths/~1x/post/requestBody' } }), 'leads only to itself'],
    [withOperation({ requestBody: { $ref: 'other.yaml#/Body' } }), 'Bundle the document'],
  ])('that cannot be used is explained (%#)', async (document, message) => {
    await expect(api(undefined, { document })).rejects.toThrow(message);
  });

  it('must say where the API is', async () => {
    await expect(open({ document: shop })).rejects.toThrow('Give `baseURL`');
  });
});

describe('a request', () => {
  it('carries the body, the credentials and the idempotency key', async () => {
    const { tools, requests } = await api(undefined, { headers: { 'X-Key': 'k' }, query: { tenant: 'a b' } });
    expect(await call(tools.createOrder, { total: 0 })).toMatchObject({ status: 'failed', code: 'invalid_arguments' });
    await call(tools.createOrder, { total: 5, note: null, coupon: null });
    await call(tools.replace, { id: 'a', body: { id: 'b' } });
    expect(requests).toMatchObject([
      {
        url: '/v2/orders?tenant=a+b',
        text: '{"total":5,"note":null}',
        headers: { 'x-key': 'k', 'idempotency-key': 'key-1' },
      },
      { method: 'PUT', url: '/v2/orders/a?tenant=a+b', body: { id: 'b' } },
    ]);
  });

  it('keeps any text a value', async () => {
    const { tools, requests } = await api();
    const pieces = fc.constantFrom(
      '../',
      '/',
      '\\',
      '?',
      '#',
      '&a=',
      '%2e',
      '\r\nX-Other: 1',
      ' ',
      '+',
      'é😀',
      '{id}',
      '$&',
    );
    const values = fc.array(pieces, { minLength: 1, maxLength: 4 }).map((each) => each.join(''));
    const property = fc.asyncProperty(values, async (value) => {
      expect(await call(tools.orders_get, { id: value, q: value, X_Note: value })).toMatchObject({ status: 'ok' });
      const { url, headers } = requests.at(-1);
      const [path, query] = url.split('?');
      expect(path.split('/').map(decodeURIComponent)).toEqual(['', 'v2', 'orders', value]);
      expect([...new URLSearchParams(query)]).toEqual([['q', value]]);
      expect(headers['x-other']).toBeUndefined();
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.each(['..', '.', ''])('is not sent when the path value %j would address something else', async (id) => {
    const { tools, requests } = await api();
    expect(await call(tools.delete_orders_id, { id })).toMatchObject({ status: 'failed', code: 'invalid_arguments' });
    expect(requests).toEqual([]);
  });

  it.each([
    [{}, ['a', 'b,c'], 'v=a&v=b%2Cc'],
    [{ explode: false }, ['a', 'b,c'], 'v=a,b%2Cc'],
    [{ style: 'pipeDelimited' }, ['a', 'b'], 'v=a|b'],
    [{ style: 'deepObject' }, { a: 1 }, 'v%5Ba%5D=1'],
    [json({}), { a: 1 }, 'v=%7B%22a%22%3A1%7D'],
  ])('follows the style %j', async (style, v, query) => {
    const document = withOperation({ parameters: [{ name: 'v', in: 'query', ...style }] });
    const { tools, requests } = await api(undefined, { document });
    await call(tools.x, { v });
    expect(requests[0].url).toBe(`/v2/x?${query}`);
  });

  it.each([
    ['application/x-www-form-urlencoded', 'to=a%26b'],
    ['multipart/form-data', 'name="to"\r\n\r\na&b\r\n'],
  ])('may have a body of %s', async (type, sent) => {
    const document = withOperation({ requestBody: { content: { [type]: { schema: { properties: { to: text } } } } } });
    const { tools, requests } = await api(undefined, { document });
    await call(tools.x, { to: 'a&b' });
    expect(requests[0].headers['content-type']).toContain(type);
    expect(requests[0].text).toContain(sent);
  });
});

describe('a form', () => {
  const deep = { style: 'deepObject', explode: true };
  const list = { type: 'array', items: text };
  const emptiable = { anyOf: [list, { type: 'string', enum: [''] }] };
  async function send(type, schema, encoding, v) {
    const media = { schema: { properties: { v: schema } }, encoding: { v: encoding } };
    const document = withOperation({ requestBody: { content: { [type]: media } } });
    const { tools, requests } = await api(undefined, { document });
    expect(await call(tools.x, { v })).toMatchObject({ status: 'ok' });
    return new Response(requests[0].text, { headers: requests[0].headers });
  }

  describe.each(['application/x-www-form-urlencoded', 'multipart/form-data'])('as %s', (type) => {
    it.each([
      ['a list in brackets', list, deep, ['a=1', 'b&c'], ['v[0] a=1', 'v[1] b&c']],
      ['nested values in brackets', {}, deep, [{ price: 'p', tax: [1] }], ['v[0][price] p', 'v[0][tax][0] 1']],
      ['a plain value whatever its style', {}, deep, 'now', ['v now']],
      ['an empty list as the empty text that stands for it', emptiable, deep, [], ['v ']],
      ['the same, further in', { properties: { a: emptiable, b: list } }, deep, { a: [], b: [] }, ['v[a] ']],
      ['a list with commas', list, { explode: false }, ['a', 'b'], ['v a,b']],
      ['an object as its fields', {}, { style: 'form' }, { a: 1, b: 2 }, ['a 1', 'b 2']],
      ['a list with no style as repeated fields', list, undefined, ['a', 'b'], ['v a', 'v b']],
      ['an object with no style as one field', {}, undefined, { a: [1] }, ['v {"a":[1]}']],
      ['a list of such objects', {}, undefined, [{ a: 1 }, { a: 2 }], ['v {"a":1}', 'v {"a":2}']],
    ])('sends %s', async (_, schema, encoding, v, fields) => {
      const form = await (await send(type, schema, encoding, v)).formData();
      expect([...form].map((field) => field.join(' '))).toEqual(fields);
    });
  });

  it('gives a part the type that it declares', async () => {
    const sent = await send('multipart/form-data', {}, { contentType: 'application/json' }, { a: 1 });
    expect(await sent.text()).toContain('Content-Type: application/json\r\n\r\n{"a":1}');
  });
});

describe('arguments', () => {
  const inQuery = (name, schema = text) => ({ name, in: 'query', schema });

  it('that differ only in their signs keep them, in words', async () => {
    const names = ['DateSent<', 'DateSent', 'DateSent>', 'page.size', 'page_size', '名', '姓'];
    const document = withOperation({ parameters: names.map((name) => inQuery(name)) });
    const { tools, requests } = await api(undefined, { document });
    const { properties } = signaturesOf(tools).x.input;
    const called = ['DateSent_lt', 'DateSent', 'DateSent_gt', 'page_dot_size', 'page_size', 'u540d', 'u59d3'];
    expect(Object.keys(properties)).toEqual(called);
    expect(properties.u540d.description).toBe('`名`.');
    await call(tools.x, Object.fromEntries(called.map((name, index) => [name, names[index]])));
    expect([...new URLSearchParams(requests[0].url.split('?')[1])]).toEqual(names.map((name) => [name, name]));
  });

  it('that are optional may be null, whatever their schema', async () => {
    const parameters = [inQuery('a', { anyOf: [text, { type: 'integer' }] }), inQuery('b', { enum: ['x'] })];
    const { tools, requests } = await api(undefined, { document: withOperation({ parameters }) });
    expect(await call(tools.x, { a: null, b: null })).toMatchObject({ status: 'ok' });
    expect(requests[0].url).toBe('/v2/x');
  });

  it('can be named as the customer, for a source or for a tool', async () => {
    const options = { customer: 'X-Note', tools: { replace: { customer: 'id', confirm: false } } };
    const signatures = signaturesOf((await api(undefined, options)).tools);
    expect(signatures).toMatchObject({
      orders_get: { customer: 'X_Note' },
      replace: { customer: 'id', confirm: false },
    });
    expect(signatures.createOrder).not.toHaveProperty('customer');
  });
});

describe('a busy API', () => {
  it.each([
    [429, { 'retry-after': '0.3' }, 300],
    [503, { 'retry-after': '0.3' }, 300],
    [429, {}, 1000],
  ])('that answers %i with %j is read again after the wait', async (status, headers, ms) => {
    const times = [];
    const { tools } = await api(() =>
      times.push(performance.now()) === 1 ? httpReply(status, {}, headers) : httpReply(200),
    );
    expect(await call(tools.orders_get, { id: 'a' })).toMatchObject({ status: 'ok' });
    expect(times[1] - times[0]).toBeGreaterThan(ms - 10);
  });

  it.each(['120', 'Fri, 01 Jan 2100 00:00:00 GMT'])(
    'is not asked again when %s is past the time-out',
    async (after) => {
      const { tools, requests } = await api(() => httpReply(429, { message: 'Slow down' }, { 'retry-after': after }));
      expect(await call(tools.orders_get, { id: 'a' })).toEqual({
        status: 'failed',
        message: 'Slow down',
        code: '429',
      });
      expect(requests).toHaveLength(1);
    },
  );

  it('is not waited for once Heddle closes', async () => {
    const stop = new AbortController();
    const { tools, requests } = await api(
      () => {
        setTimeout(() => stop.abort(), 100);
        return httpReply(429, {}, { 'retry-after': '3000' });
      },
      { tools: { orders_get: { timeout: '1 hour' } } },
    );
    const outcome = await performCall(tools.orders_get, { id: 'a' }, { idempotencyKey: 'k' }, stop.signal);
    expect([outcome.status, requests.length]).toEqual(['failed', 1]);
  });
});

describe('a response', () => {
  it.each([
    [httpReply(204, ''), { status: 'ok', result: null }],
    [
      httpReply(201, '{"id":9007199254740993,"n":0.12345678901234567}'),
      { result: { id: '9007199254740993', n: 0.12345678901234566 } },
    ],
    [
      httpReply(402, { error: { message: 'Declined', code: 'card' } }),
      { status: 'failed', message: 'Declined', code: 'card' },
    ],
    [httpReply(422, { title: 'Invalid', detail: 'Too much' }), { status: 'failed', message: 'Too much', code: '422' }],
    [httpReply(429), { status: 'failed' }],
    [httpReply(408), { status: 'unknown' }],
    [httpReply(500), { status: 'unknown' }],
    [
      httpReply(504, '<html>', { 'content-type': 'text/html' }),
      { status: 'unknown', message: 'The API answered 504 Gateway Timeout.' },
    ],
    [httpReply(200, '{"cut'), { status: 'unknown' }],
    [httpReply(302, '', { location: '/v2/orders' }), { status: 'unknown' }],
  ])('to a write decides its outcome (%#)', async (reply, outcome) => {
    const { tools, requests } = await api(() => reply);
    expect(await call(tools.createOrder, { total: 1 })).toMatchObject(outcome);
    expect(requests).toHaveLength(1);
  });

  it('that never comes is unknown, unless no connection was made', async () => {
    const dropping = await api((_, response) => void response.destroy());
    expect(await call(dropping.tools.createOrder, { total: 1 })).toMatchObject({ status: 'unknown' });
    const stopped = await api();
    await stopped.close();
    expect(await call(stopped.tools.createOrder, { total: 1 })).toMatchObject({
      status: 'failed',
      code: 'unreachable',
    });
  });

  it('that points elsewhere after a write is never a failure', async () => {
    const { tools, requests } = await api(({ method }) =>
      method === 'POST' ? httpReply(303, '', { location: '/made' }) : httpReply(404),
    );
    expect(await call(tools.createOrder, { total: 1 })).toMatchObject({ status: 'unknown' });
    expect(requests.map(({ method, url }) => `${method} ${url}`)).toEqual(['POST /v2/orders', 'GET /made']);
  });

  it('cannot send credentials to another origin, or into the log', async () => {
    const other = await api();
    const answer = ({ url, headers }) =>
      url.endsWith('moved')
        ? httpReply(307, '', { location: other.origin })
        : httpReply(401, { message: `Bad ${headers['x-key']}` });
    const { tools } = await api(answer, { headers: () => ({ 'x-key': 'private-key' }) });
    expect(await call(tools.orders_get, { id: 'moved' })).toMatchObject({ status: 'failed', code: '307' });
    expect(other.requests).toEqual([]);
    expect(await call(tools.orders_get, { id: 'a' })).toMatchObject({ message: 'Bad [hidden]' });
  });
});
