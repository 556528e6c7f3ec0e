import { z } from 'zod';
import type { Route } from './route.ts';
import { Problem } from './schemas.ts';

const SCHEMES = {
  operator: 'The operator key, HEDDLE_API_KEY.',
  agent: 'The proxy key, HEDDLE_PROXY_KEY, which reaches only the models.',
  expert: "A person's own key, limited to the inbox of their teams.",
  customer: 'The token of the conversation in the path.',
};

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ jsonSchema }) {
      // Zod's read-only types are not OpenAPI's read-only fields, and responses may gain fields.
      delete jsonSchema.readOnly;
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return rest;
}

function parametersOf({ path, query, headers = {} }: Route) {
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query, 'input') : {};
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
    ...Object.entries(headers).map(([name, description]) => ({
      name,
      in: 'header',
      required: false,
      description,
      schema: { type: 'string' },
    })),
  ];
}

function successOf({ response, status = 200 }: Route) {
  if (response === undefined) return { 204: { description: 'Done' } };
  const content =
    typeof response === 'string'
      ? { [response]: { schema: { type: 'string' } } }
      : { 'application/json': { schema: jsonSchemaOf(response, 'output') } };
  return { [status]: { description: 'Success', content } };
}

function operationOf(route: Route, anonymous: boolean) {
  const { name, summary, path, access, body } = route;
  const roles = access === 'public' ? [] : access.filter((role) => anonymous || role !== 'anonymous');
  return {
    operationId: name,
    summary,
    tags: [/^\/v1\/([^/]+)/.exec(path)?.[1] ?? 'service'],
    security: roles.map((role) => (role === 'anonymous' ? {} : { [role]: [] })),
    parameters: parametersOf(route),
    ...(body && {
      requestBody: {
        required: !body.safeParse({}).success,
        content: { 'application/json': { schema: jsonSchemaOf(body, 'input') } },
      },
    }),
    responses: { ...successOf(route), default: { $ref: '#/components/responses/Problem' } },
  };
}

/** The OpenAPI 3.1 document of these routes. */
export function documentOf(routes: readonly Route[], about: { version: string; basePath: string; anonymous: boolean }) {
  const paths: Record<string, object> = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route, about.anonymous) };
  const schemes = Object.entries(SCHEMES).map(([role, description]) => [
    role,
    { type: 'http', scheme: 'bearer', description },
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Heddle', version: about.version },
    servers: [{ url: about.basePath || '/' }],
    paths,
    components: {
      securitySchemes: Object.fromEntries(schemes),
      responses: {
        Problem: {
          description: 'An error, with its cause and remedy in `detail`',
          content: { 'application/problem+json': { schema: jsonSchemaOf(Problem, 'output') } },
        },
      },
    },
  };
}
