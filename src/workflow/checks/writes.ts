import { followPaths } from '../paths/follow.ts';
import type { Context, Finding, Subject } from './context.ts';
import { findInFinally, findUnreadChoices, outlivesNo, trackReplies } from './ignored-no.ts';
import { namesReaching } from './runs.ts';
import { trackTests } from './stale-test.ts';

/** The checks of what happens between a question and a write, through every `Run`. Each step is reported once. */
export function checkWrites(all: readonly Subject[], context: Context): void {
  const { subjects, callers, tools } = context;
  const named = (name: string) => subjects.get(name)?.workflow;
  const guarding = namesReaching(all, context, outlivesNo);
  const [asking, testing] = (['ask', 'if'] as const).map((kind) =>
    namesReaching(all, context, (step) => step.kind === kind),
  );
  const found: Finding[] = [];
  for (const { workflow, report } of all) {
    found.push(...findInFinally(workflow, tools), ...findUnreadChoices(workflow, tools));
    if (workflow.internal && callers.has(workflow.name)) continue;
    const [replies, tests] = [trackReplies(tools), trackTests(tools)];
    if (!guarding.has(workflow.name) || followPaths(workflow, named, replies)) found.push(...replies.findings());
    else {
      const message = 'This has too many paths to check that a no stops each write. Split it, or nest it less deeply.';
      report.warning({ line: 1, column: 1 }, 'too-many-paths', message);
    }
    if (asking?.has(workflow.name) && testing?.has(workflow.name)) followPaths(workflow, named, tests);
    found.push(...tests.findings());
  }
  const reported = new Set<string>();
  for (const { workflow, at, severity, code, message } of found.sort((a, b) => a.severity.localeCompare(b.severity))) {
    const key = `${workflow.name} ${at.line} ${code}`;
    if (!reported.has(key)) subjects.get(workflow.name)?.report[severity](at, code, message);
    reported.add(key);
  }
}
