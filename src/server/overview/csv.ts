import { type CsvCell, formatCsv } from '../../files/csv.ts';
import type { Overview } from './schemas.ts';

/** An overview as one table, with a row for each number. The byte order mark tells Excel that it is UTF-8. */
export function csvOf({ period, previous, figures, days, workflows, handOffs, leftAt }: Overview): string {
  const { from, to } = period;
  const rows: CsvCell[][] = [
    ...figures.flatMap(({ name, unit, ...figure }) => [
      ['figure', name, unit, from, to, figure.value],
      ['figure before', name, unit, previous.from, previous.to, figure.previous],
    ]),
    ...days.flatMap(({ label, counts }) =>
      Object.entries(counts).map(([kind, count]) => ['day', label, kind, label, label, count]),
    ),
    ...workflows.flatMap(({ label, counts }) =>
      Object.entries(counts).map(([kind, count]) => ['workflow', label, kind, from, to, count]),
    ),
    ...handOffs.map(({ label, count }) => ['hand-off reason', label, 'count', from, to, count]),
    ...leftAt.map(({ label, count }) => ['step left at', label, 'count', from, to, count]),
  ];
  return `\uFEFF${formatCsv(['section', 'name', 'measure', 'from', 'to', 'value'], rows)}`;
}
