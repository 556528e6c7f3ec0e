import { HeddleError } from '../errors.ts';
import type { Place } from './place.ts';
import type { Diagnostic } from './tree.ts';

const SHOWN = 20;

/** One line, as editors link it: `workflows/refund.md:14:9 message`. */
export function formatDiagnostic({ file, line, column, severity, message }: Diagnostic): string {
  return `${file === undefined ? '' : `${file}:`}${line}:${column} ${severity === 'warning' ? 'warning: ' : ''}${message}`;
}

/** Workflows that cannot be used. The message lists the errors; `diagnostics` holds the warnings too. */
export class WorkflowError extends HeddleError {
  override readonly name: string = 'WorkflowError';
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    const more = errors.length > SHOWN ? [`… and ${errors.length - SHOWN} more. \`heddle check\` lists them all.`] : [];
    super([...errors.slice(0, SHOWN).map(formatDiagnostic), ...more].join('\n'));
    this.diagnostics = diagnostics;
  }
}

/** Takes what is found in one file. */
export type Report = Record<Diagnostic['severity'], (at: Place, code: string, message: string) => void>;

/** A report that adds to `found`. */
export function reportTo(found: Diagnostic[], file: string | undefined): Report {
  const add =
    (severity: Diagnostic['severity']) =>
    ({ line, column }: Place, code: string, message: string) => {
      found.push({ ...(file !== undefined && { file }), line, column, severity, code, message });
    };
  return { error: add('error'), warning: add('warning') };
}

/** Orders diagnostics by file, line and column. */
export function byPlace(a: Diagnostic, b: Diagnostic): number {
  const [first, second] = [a.file ?? '', b.file ?? ''];
  return first === second ? a.line - b.line || a.column - b.column : first < second ? -1 : 1;
}

/** The place of an offset in text that begins at `at` and may be wrapped over lines. */
export function placeIn(at: Place, offset: number): Place {
  const from = at.wraps?.findLast((wrap) => wrap.offset <= offset) ?? { ...at, offset: 0 };
  return { line: from.line, column: from.column + offset - from.offset };
}

/** A fault that ends the reading of one list item, or of the file. */
export class Fault extends Error {
  readonly at: Place;
  readonly code: string;

  constructor(at: Place, code: string, message: string) {
    super(message);
    this.at = at;
    this.code = code;
  }
}

/** What `read` returns, or `undefined` once its fault is reported. */
export function attempt<T>(report: Report, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    report.error(error.at, error.code, error.message);
    return undefined;
  }
}
