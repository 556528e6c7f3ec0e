import type { Overview } from './schemas.ts';

type Cell = string | number | null;

/** A spreadsheet takes text that begins like a formula for one, unless an apostrophe comes first. */
function cellOf(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return `"${cell.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

/** An overview as one table, with a row for each number. The byte order mark tells Excel that it is UTF-8. */
export function csvOf({ period, previous, figures, days, workflows, handOffs, leftAt }: Overview): string {
  const { from, to } = period;
  const rows: Cell[][] = [
    ['section', 'name', 'measure', 'from', 'to', 'value'],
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
  return `\uFEFF${rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('')}`;
}
