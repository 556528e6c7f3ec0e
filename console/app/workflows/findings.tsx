import type { Diagnostic } from '../../../src/server/schemas.ts';
import { counted } from '../format.ts';
import { Badge } from '../parts/labels.tsx';
import { numbered } from '../parts/layout.tsx';

/** The verdict of `check` in a word or two. */
export function Verdict({ diagnostics }: { diagnostics: readonly Diagnostic[] }) {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) return <Badge tone="bad">{counted(errors, 'error')}</Badge>;
  if (diagnostics.length > 0) return <Badge tone="warm">{counted(diagnostics.length, 'warning')}</Badge>;
  return <Badge tone="good">Passes</Badge>;
}

/** What `check` found, each with its place. */
export function Findings({ diagnostics }: { diagnostics: readonly Diagnostic[] }) {
  return numbered(diagnostics).map(([key, { file = '', line, column, severity, message }]) => (
    <p key={key} className={`notice ${severity === 'error' ? 'bad' : 'warm'}`}>
      <span>
        <code>{`${file}:${line}:${column}`}</code> {message}
      </span>
    </p>
  ));
}
