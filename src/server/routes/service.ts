import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import type { Project } from '../../runtime/project.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { documentOf } from '../openapi.ts';
import { VERSION } from '../package-files.ts';
import { type Route, route, type Site } from '../route.ts';
import { Me, ProjectInfo } from '../schemas.ts';
import { warningsAbout } from '../settings.ts';

const READY_TIMEOUT_MS = 2000;

const Health = z.object({ status: z.literal('ok') });

/** The teams that a project's workflows ask or hand off to. */
function teamsIn({ workflows, settings }: Pick<Project, 'workflows' | 'settings'>): string[] {
  const named = workflows
    .flatMap((workflow) => stepsOf(workflow))
    .flatMap((step) => ('team' in step && step.team) || []);
  return [...new Set([settings.defaultTeam, ...named])].sort();
}

function projectOf({ runtime: { project, store }, settings, edits }: Site): ProjectInfo {
  const rejected = edits.rejected();
  return {
    name: basename(project.settings.folder),
    version: VERSION,
    mode: project.settings.mode,
    model: project.models.for('fulfil')?.name,
    store: store.dialect,
    locale: project.settings.locale,
    anonymous: settings.anonymous,
    teams: teamsIn(project),
    samples: project.config.samples ?? [],
    diagnostics: (rejected?.contents ?? project).diagnostics,
    warnings: [
      ...(rejected && !rejected.contents ? [rejected.reason] : []),
      ...warningsAbout(settings, store.dialect === 'postgres'),
    ],
  };
}

/** What the server says about itself. `all` gives every route, for the OpenAPI document. */
export function serviceRoutes(site: Site, all: () => readonly Route[]): Route[] {
  const { runtime, metrics, basePath, settings } = site;
  let document: object | undefined;
  let probe: Promise<unknown> | undefined;

  /** Anyone may ask, so all who ask at once share one query. */
  async function probeStore(): Promise<void> {
    probe ??= runtime.store.snapshot('').finally(() => {
      probe = undefined;
    });
    if ((await Promise.race([probe, sleep(READY_TIMEOUT_MS, 'late', { ref: false })])) === 'late')
      throw new HeddleError(`The store did not answer within ${READY_TIMEOUT_MS} ms.`, 'unavailable');
  }

  return [
    route({
      method: 'get',
      path: '/healthz',
      name: 'health',
      summary: 'Whether the process is alive',
      access: 'public',
      response: Health,
      handle: () => ({ status: 'ok' as const }),
    }),
    route({
      method: 'get',
      path: '/readyz',
      name: 'readiness',
      summary: 'Whether the process can work: 503 while the store is away or the server is shutting down',
      access: 'public',
      response: Health,
      handle: () => probeStore().then(() => ({ status: 'ok' as const })),
    }),
    route({
      method: 'get',
      path: '/openapi.json',
      name: 'openApi',
      summary: 'This document',
      access: 'public',
      response: z.custom<object>().meta({ type: 'object' }),
      handle() {
        document ??= documentOf(all(), { version: VERSION, basePath, anonymous: settings.anonymous });
        return document;
      },
    }),
    route({
      method: 'get',
      path: '/metrics',
      name: 'metrics',
      summary: "This process's metrics, for Prometheus",
      access: ['operator'],
      response: 'text/plain',
      handle: async () =>
        new Response(await metrics.registry.metrics(), { headers: { 'content-type': metrics.registry.contentType } }),
    }),
    route({
      method: 'get',
      path: '/v1/me',
      name: 'whoAmI',
      summary: 'Whose key this is',
      access: ['operator', 'expert'],
      response: Me,
      handle: ({ caller }): Me =>
        caller.role === 'expert' ? { role: 'expert', name: caller.name, teams: caller.teams } : { role: 'operator' },
    }),
    route({
      method: 'get',
      path: '/v1/project',
      name: 'getProject',
      summary: 'The project: its mode, model, sample customers and warnings',
      access: ['operator'],
      response: ProjectInfo,
      handle: () => projectOf(site),
    }),
  ];
}
