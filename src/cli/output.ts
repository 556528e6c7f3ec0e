import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Text from customers, tools or models, without the control characters that could drive a terminal. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Colours text when standard output is a terminal that wants colour. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Prints a command's data for `--json`. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Rows in aligned columns under a header. Columns of numbers are aligned to the right. */
export function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => inert(String(cell)).replace(/\s+/g, ' ')));
  const widths = header.map((title, at) =>
    cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), title.length),
  );
  const numeric = header.map((_, at) => cells.length > 0 && cells.every((row) => /^[-–$\d.,%]*$/.test(row[at] ?? '')));
  const line = (row: readonly string[]) =>
    row
      .map((cell, at) => (numeric[at] ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0)))
      .join('  ')
      .trimEnd();
  return [paint('bold', line(header)), ...cells.map(line)].join('\n');
}
