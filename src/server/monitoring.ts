import { resolve } from 'node:path';
import { z } from 'zod';
import type { Guard } from '../agents/guards.ts';
import { HeddleError, messageOf } from '../errors.ts';
import { conform } from '../files/shape.ts';
import { readText, shownPath } from '../files/text.ts';
import type { ModelSpec } from '../models/models.ts';
import { parsePredictor } from '../monitor/prediction/xgboost.ts';
import { TurbulenceSchema } from '../monitor/turbulence.ts';
import { poll } from '../monitor/watching/polling.ts';
import { checkPredictor, watchRisk } from '../monitor/watching/risk.ts';
import { watchSpans } from '../monitor/watching/spans.ts';
import { tidyRuns } from '../monitor/watching/tidying.ts';
import { readDuration } from '../values/duration.ts';
import type { Site } from './route.ts';

const Agent = z.strictObject({
  // `checkGuards` and `readSpec` have better messages than a schema would.
  guards: z.array(z.custom<Guard>()).optional(),
  turbulence: TurbulenceSchema.optional(),
  fallback: z.string().min(1).optional(),
});

const Proxying = Agent.extend({
  models: z.record(z.string(), z.custom<ModelSpec>()).default({}),
  agents: z.record(z.string(), Agent).default({}),
});

const Spans = z.strictObject({ url: z.url({ protocol: /^https?$/ }).optional(), content: z.boolean().optional() });

const Monitoring = z.strictObject({
  proxy: Proxying.prefault({}),
  risk: z
    .strictObject({
      predictor: z.string().min(1),
      threshold: z.number(),
      team: z.string().min(1).optional(),
      minSteps: z.number().int().min(1).optional(),
      capabilities: z.record(z.string(), z.number()).optional(),
    })
    .optional(),
  spans: z.preprocess((given) => (given === true ? {} : given === false ? undefined : given), Spans.optional()),
  every: z
    .union([z.string(), z.number()])
    .transform(readDuration)
    .pipe(z.number("give a time such as '5 seconds'").min(10))
    .optional(),
});

/** How often runs that have gone quiet are ended, unless `every` is given. */
const TIDY_MS = 60_000;

/** Writes what has been recorded and still waits. */
type Flush = () => Promise<void>;

/** The proxy's settings, checked. */
export type ProxySettings = z.infer<typeof Proxying>;

/** A provider that sends spans over OTLP, to `url` or to where OpenTelemetry's own variables say. */
async function exportingProvider(url: string | undefined) {
  const [{ BasicTracerProvider, BatchSpanProcessor }, { OTLPTraceExporter }, { resourceFromAttributes }] =
    await Promise.all([
      import('@opentelemetry/sdk-trace-base'),
      import('@opentelemetry/exporter-trace-otlp-http'),
      import('@opentelemetry/resources'),
    ]).catch(() => {
      const packages = ['sdk-trace-base', 'exporter-trace-otlp-http', 'resources'].map(
        (name) => `@opentelemetry/${name}`,
      );
      throw new HeddleError(`\`monitor.spans\` needs an exporter. Run \`npm install ${packages.join(' ')}\`.`);
    });
  const address = url && (new URL(url).pathname === '/' ? new URL('/v1/traces', url).href : url);
  return new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': process.env.OTEL_SERVICE_NAME || 'heddle' }),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url: address }), { maxQueueSize: 100_000 })],
  });
}

function exportSpans(
  site: Site,
  { url, content }: z.infer<typeof Spans>,
  everyMs: number | undefined,
  flush: Flush,
): void {
  const onError = (error: unknown) =>
    site.log({ level: 'error', message: 'Spans were not exported.', error: messageOf(error) });
  const { OTEL_EXPORTER_OTLP_ENDPOINT: shared, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: own } = process.env;
  const since = Date.now();
  const starting = (async () => {
    const provider = url || own || shared ? await exportingProvider(url) : undefined;
    const tracer = provider?.getTracer('heddle');
    const watcher = watchSpans(site.runtime.store, { tracer, content, since, everyMs, onError });
    return async () => {
      await watcher.stop();
      await flush();
      await watcher.check().finally(() => provider?.shutdown());
    };
  })().catch(onError);
  site.onClose(() => starting.then((stop) => stop?.()).catch(onError));
}

/** The config's `monitor`, checked. */
export function monitorSettingsOf({ runtime }: Site): z.infer<typeof Monitoring> {
  return conform(Monitoring, runtime.project.config.monitor ?? {}, 'The config: `monitor`');
}

/** Starts the watchers that the settings ask for, until the server closes. */
export function startWatchers(site: Site, { risk, spans, every }: z.infer<typeof Monitoring>, flush: Flush): void {
  const { project, store } = site.runtime;
  const failing = (message: string) => (error: unknown) =>
    site.log({ level: 'error', message, error: messageOf(error) });
  if (risk) {
    const file = resolve(project.settings.folder, risk.predictor);
    const predictor = parsePredictor(readText(file), shownPath(file));
    checkPredictor(predictor, shownPath(file), (message) => site.log({ level: 'warn', message }));
    const watcher = watchRisk(store, { ...risk, predictor, everyMs: every, onError: failing('Runs were not scored.') });
    site.onClose(() => watcher.stop());
  }
  const tidying = poll(store, () => tidyRuns(store, project.settings.now()), {
    everyMs: every ?? TIDY_MS,
    onError: failing('Quiet runs were not ended.'),
  });
  site.onClose(() => tidying.stop());
  if (spans) exportSpans(site, spans, every, flush);
}
