import { setMaxListeners } from 'node:events';
import { HeddleError, messageOf } from '../errors.ts';
import { createKnowledge } from '../routing/knowledge.ts';
import { createRouter } from '../routing/router.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { readExact } from '../understanding/exact.ts';
import { createMatchers } from '../understanding/matchers.ts';
import { createVersions, type Versions } from './catalogue.ts';
import { conversationMachine } from './conversations.ts';
import { createDriver } from './driver.ts';
import { keepToRetention } from './erasing/retention.ts';
import { EXTEND, isExtension } from './extension.ts';
import { createIntake } from './intake.ts';
import { createLookAhead } from './look-ahead.ts';
import { maskedDriver, maskedStore } from './masking.ts';
import { warnOfMissingTools } from './missing-tools.ts';
import { ALERT, NOTICE, noticeMachine } from './notices.ts';
import { type Project, rejectErrors, rereadContents } from './project.ts';
import { startable } from './reading.ts';
import { createRecordKeeper } from './records.ts';
import { type Loaded, type Runtime, routableIn } from './runtime.ts';
import { createVault } from './vault.ts';

function load(project: Project, versions: Versions): Loaded {
  const { config, settings, models } = project;
  const { folder, warn, types, phrases, mode, personalize, defaultTeam, factsMaxAge, silence } = settings;
  const options = { embeddings: config.embeddings, folder, warn };
  const entries = routableIn(project);
  const rules = {
    types,
    phrases,
    mode,
    personalize,
    defaultTeam,
    factsMaxAge,
    silence,
    guarded: settings.guards.length > 0,
  };
  const router = createRouter({ ...options, entries });
  const knowledge = createKnowledge({ ...options, documents: project.documents });
  const matchers = createMatchers(options);
  return {
    project,
    context: {
      ...rules,
      readExact,
      workflows: versions.catalogueOf(project),
      tools: project.signatures,
      hasModel: models.for('fulfil') !== undefined,
    },
    router,
    knowledge,
    matchers,
    reading: {
      workflows: new Map(entries.map((workflow) => [workflow.name, startable(project, workflow)])),
      router,
      knowledge,
      matcherFor: matchers.for,
      model: models.for('understand'),
      judge: models.for('guard'),
      consent: settings.consent,
    },
  };
}

/** Opens a project's store and starts working on it. The runtime closes the project when it closes. */
export async function startRuntime(
  project: Project,
  open: (location: string, now: () => number) => Promise<Store> = openStore,
): Promise<Runtime> {
  const { settings } = project;
  if (settings.mode === 'guided' && !project.models.for('fulfil')) {
    throw new HeddleError("The config: `mode: 'guided'` needs a model. Set `model`, or leave `mode` out.");
  }
  const opened = await open(settings.store, settings.now);
  const vault = createVault(opened);
  const store = maskedStore(opened, vault);
  const published = (text: string) => runtime.project.documents.some((document) => document.text.includes(text));
  const versions = createVersions(store);
  const closer = new AbortController();
  // Every subscriber listens for it.
  setMaxListeners(0, closer.signal);
  const stopPruning = keepToRetention(store, project);
  const extensions: { close(): Promise<void> }[] = [];
  let closed: Promise<void> | undefined;

  async function close(): Promise<void> {
    closer.abort();
    await runtime.driver.stop();
    for (const extension of extensions) await extension.close();
    runtime.lookAhead.close();
    runtime.records.close();
    runtime.vault.close();
    await Promise.all([
      stopPruning(),
      runtime.router.close(),
      runtime.knowledge.close(),
      runtime.matchers.close(),
      project.close(),
    ]);
    await store.close();
  }

  const runtime: Runtime = {
    ...load(project, versions),
    store,
    versions,
    driver: maskedDriver(createDriver(store, settings), vault, published),
    vault,
    lookAhead: createLookAhead(() => runtime),
    records: createRecordKeeper(() => runtime),
    intake: createIntake(() => runtime),
    closing: closer.signal,
    reload() {
      const contents = rereadContents(runtime.project);
      rejectErrors(contents);
      const { router, knowledge, matchers } = runtime;
      Object.assign(runtime, load({ ...project, ...contents }, versions));
      Promise.all([router.close(), knowledge.close(), matchers.close()]).catch((error) =>
        settings.warn(messageOf(error)),
      );
    },
    close() {
      closed ??= close();
      return closed;
    },
  };
  runtime.driver.register(conversationMachine(runtime));
  for (const kind of [NOTICE, ALERT]) runtime.driver.register(noticeMachine(kind));
  try {
    const parts: unknown[] = [...Object.values(project.config.teams ?? {}), ...Object.values(project.tools)];
    for (const part of parts.filter(isExtension<Runtime>)) extensions.push(part[EXTEND](runtime));
    // Before any work, since a task that is due may fail for want of its tool, and end.
    await warnOfMissingTools(runtime);
    runtime.driver.start();
  } catch (error) {
    await runtime.close();
    throw error;
  }
  return runtime;
}
