import { basename } from 'node:path';
import { z } from 'zod';
import type { Project } from '../../runtime/project.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { documentOf } from '../openapi.ts';
import { VERSION } from '../package-files.ts';
import { createReadiness } from '../readiness.ts';
import { type Route, route, type Site } from '../route.ts';
import { Me, ProjectInfo } from '../schemas.ts';
import { warningsAbout } from '../settings.ts';

const Health = z.object({ status: z.literal('ok') });

/** The teams that a project's workflows ask or hand off to. */
function teamsIn({ workflows, settings }: Pick<Project, 'workflows' | 'settings'>): string[] {
  const named = workflows
    .flatMap((workflow) => stepsOf(workflow))
    .flatMap((step) => ('team' in step && step.team) || []);
  return [...new Set([settings.defaultTeam, ...named])].sort();
}

async function projectOf({ runtime: { project, store }, settings, edits }: Site): Promise<ProjectInfo> {
  const rejected = edits.rejected();
  return {
    name: basename(project.settings.folder),
    version: VERSION,
    mode: project.settings.mode,
    model: project.models.for('fulfil')?.name,
    store: store.dialect,
    locale: project.settings.locale,
    anonymous: settings.anonymous,
    sampleTraffic: (await store.records.get('store', 'sample')) !== undefined,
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
  const checkReady = createReadiness(runtime.store);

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
      summary: 'Whether the process can work: 503 while the store takes no writes or the server is shutting down',
      access: 'public',
      response: Health,
      handle: () => checkReady().then(() => ({ status: 'ok' as const })),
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
