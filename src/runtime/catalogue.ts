import { z } from 'zod';
import type { Catalogue } from '../conversation/context.ts';
import { HeddleError } from '../errors.ts';
import { everyItem } from '../store/paging.ts';
import type { Store } from '../store/store.ts';
import { parseWorkflow } from '../workflow/parse.ts';
import type { Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import type { Contents, Source } from './project.ts';

const COLLECTION = 'workflows';
const Stored = z.object({ name: z.string(), text: z.string() });

/** One version of a workflow. */
export type Version = Pick<Source, 'workflow' | 'text'>;

/** The versions of workflows that tasks use, kept in the store by content hash. */
export interface Versions {
  /** The catalogue for a project's files as they are now. */
  catalogueOf(contents: Contents): Catalogue;
  /** A version by its hash, from the store if this process has not seen it. */
  load(hash: string): Promise<Version>;
  has(hash: string): boolean;
  /** The hash of every version in the store. */
  stored(): AsyncIterable<string>;
  /** Stores the versions that were pinned since the last time. It has to precede the commit that refers to them. */
  save(): Promise<void> | undefined;
}

function namesRunBy(workflow: Workflow): string[] {
  return stepsOf(workflow).flatMap((step) =>
    step.kind === 'run' ? [step.workflow] : step.kind === 'open' ? step.prose.names : [],
  );
}

/** The versions of workflows in one store. */
export function createVersions(store: Store): Versions {
  const known = new Map<string, Version>();
  const unsaved = new Set<string>();
  const saved = new Set<string>();

  function catalogueOf({ sources }: Contents): Catalogue {
    const pinsByName = new Map<string, Record<string, string>>();
    const closure = (name: string) => {
      const pins = new Map<string, string>();
      const names = new Set([name]);
      for (const each of names) {
        const source = sources.get(each);
        if (!source) continue;
        pins.set(each, source.hash);
        known.set(source.hash, known.get(source.hash) ?? source);
        if (!saved.has(source.hash)) unsaved.add(source.hash);
        for (const next of namesRunBy(source.workflow))
          if (sources.get(next)?.workflow.role !== 'verify') names.add(next);
      }
      return Object.fromEntries(pins);
    };
    return {
      verifier: [...sources.values()].find(({ workflow }) => workflow.role === 'verify')?.workflow.name,
      named: (name) => sources.get(name)?.workflow,
      pins(name) {
        const pins = pinsByName.get(name) ?? closure(name);
        pinsByName.set(name, pins);
        return pins;
      },
      pinned(hash) {
        const version = known.get(hash);
        if (!version) throw new Error(`Workflow version ${hash} was not loaded.`);
        return version.workflow;
      },
    };
  }

  async function load(hash: string): Promise<Version> {
    const cached = known.get(hash);
    if (cached) return cached;
    const stored = Stored.safeParse((await store.records.get(COLLECTION, hash))?.value);
    if (!stored.success)
      throw new HeddleError(`The store has no workflow version ${hash}. Restore the store from a backup.`, 'not-found');
    const { name, text } = stored.data;
    const version = { text, workflow: { ...parseWorkflow(text, { file: `${name}.md` }), name } };
    known.set(hash, version);
    return version;
  }

  async function saveAll(): Promise<void> {
    for (const hash of [...unsaved]) {
      const { workflow, text } = await load(hash);
      await store.records.put(COLLECTION, hash, { name: workflow.name, text }, { revision: 0 });
      saved.add(hash);
      unsaved.delete(hash);
    }
  }

  async function* stored(): ReturnType<Versions['stored']> {
    for await (const { key } of everyItem((cursor) => store.records.list(COLLECTION, { cursor }))) yield key;
  }

  return {
    catalogueOf,
    load,
    stored,
    has: (hash) => known.has(hash),
    save: () => (unsaved.size > 0 ? saveAll() : undefined),
  };
}
