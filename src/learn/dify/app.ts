import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { conform } from '../../files/shape.ts';
import { isList, isObject, type Json, type JsonObject } from '../../json.ts';

/** The most nodes in an app that is imported. */
const MAX_NODES = 1000;

const id = z.union([z.string(), z.number()]).transform(String);
const object = z.custom<JsonObject>(isObject, 'expected keys and values');

const App = z.object({
  app: z.object({ name: id.nullish(), description: id.nullish() }),
  workflow: z.object({
    features: object.nullish(),
    environment_variables: z.array(object).nullish(),
    conversation_variables: z.array(object).nullish(),
    graph: z.object({
      nodes: z
        .array(z.object({ id, type: z.string().optional(), parentId: id.nullish(), data: object }))
        .max(MAX_NODES),
      edges: z
        .array(
          z.object({
            source: id,
            target: id,
            sourceHandle: z.union([id, z.boolean().transform(String)]).default('source'),
          }),
        )
        .max(MAX_NODES * 5),
    }),
  }),
});

/** A Dify app, as far as importing reads it. */
export type App = z.infer<typeof App>;

/** A node of a Dify app. What its data holds depends on its type and on the version of Dify, so it is read leniently. */
export type DifyNode = App['workflow']['graph']['nodes'][number];

/** Whether a file's text is a Dify app. */
export function isDifyApp(text: string): boolean {
  return /^(?:app|kind):/m.test(text)
    ? /^(?:workflow|model_config):/m.test(text)
    : /^\s*\{/.test(text) && /"kind"\s*:\s*"app"/.test(text);
}

/** Checks the outline of an app. */
export function appOf(value: unknown, file: string): App {
  if (isObject(value) && value.workflow === undefined && value.model_config !== undefined)
    throw new HeddleError(
      `${file} is a Dify app with a prompt and no graph. Save its prompt as a text file, and import that.`,
    );
  return conform(App, value, file);
}

/** A value as text, or an empty one if it is a list, an object or absent. */
export const textIn = (value: Json | undefined) => (typeof value === 'object' ? '' : String(value ?? ''));

/** The objects in a list. */
export const objectsIn = (value: Json | undefined) => (isList(value) ? value.filter(isObject) : []);

/** How a loss names a node. */
export const placeOf = ({ id, data }: DifyNode) => `"${textIn(data.title) || id}" (${textIn(data.type) || 'note'})`;
