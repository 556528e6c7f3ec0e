import type { Miss } from '../../learn/drafts.ts';
import type { LearnedWorkflow } from '../../learn/learn.ts';
import type { Judgement } from '../../learn/model/judge.ts';
import { groupBy } from '../../learn/run.ts';
import { inert, table } from '../output.ts';

export type Row = ReturnType<typeof rowOf>;

const SHOWN_PLACES = 20;

/** How a workflow did, and where it is `kept`. */
export function rowOf(
  { name, runs, reproduced, reproducedOwn, missed, leftOut, openConditions }: LearnedWorkflow,
  kept: string,
  judgement?: Judgement,
) {
  return {
    name,
    kept,
    learnedFrom: runs.learnedFrom.length,
    heldOut: runs.heldOut.length,
    reproduced,
    reproducedOwn,
    missed,
    leftOut,
    openConditions,
    judgement,
  };
}

function printMisses(title: string, misses: readonly Miss[]): void {
  if (misses.length === 0) return;
  console.log(`\n${title}`);
  for (const [reason, alike] of [...groupBy(misses, (miss) => miss.reason)].sort(
    ([, a], [, b]) => b.length - a.length,
  )) {
    const more = alike.length > SHOWN_PLACES ? `, and ${alike.length - SHOWN_PLACES} more that --json lists` : '';
    console.log(
      inert(
        `  ${reason}: ${alike
          .slice(0, SHOWN_PLACES)
          .map(({ place }) => place)
          .join(', ')}${more}`,
      ),
    );
  }
}

/** Prints how the workflows did, and what they and learning left out. */
export function printReport(rows: readonly Row[], unused: readonly Miss[], keptAs: string): void {
  const cells = rows.map((row) => [
    row.name,
    row.learnedFrom,
    row.heldOut,
    row.heldOut > 0 ? row.reproduced : `${row.reproducedOwn} of its own`,
    row.kept,
  ]);
  console.log(table(['Workflow', 'Learned from', 'Held out', 'Reproduced', keptAs], cells));
  const marks = rows.flatMap(({ name, judgement: by }) =>
    by ? [[name, by.consistency, by.accuracy, by.orderAccuracy, by.readability, by.reusability]] : [],
  );
  if (marks.length > 0)
    console.log(`\n${table(['Judged', 'Consistency', 'Accuracy', 'Order', 'Readability', 'Reusability'], marks)}`);
  for (const { name, leftOut } of rows)
    if (leftOut.length > 0) console.log(inert(`\nLeft out of ${name}:\n  ${leftOut.join('\n  ')}`));
  for (const { name, missed } of rows) printMisses(`Not reproduced by ${name}:`, missed);
  printMisses('In no workflow:', unused);
  for (const { name, openConditions } of rows) {
    for (const line of openConditions)
      console.log(
        `\n${name}, line ${line}: nothing in the runs explains this fork. Write its condition, or a model will have to decide.`,
      );
  }
}
