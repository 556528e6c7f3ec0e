/** Reports how far long work has come. */
export type Progress = (done: number, total: number, note?: string) => void;

/** A progress bar on standard error; away from a terminal, a line every few seconds. Quick work shows nothing. */
export function showProgress(label: string): Progress {
  const { stderr } = process;
  let last = performance.now();
  let shown = false;
  return (done, total, note = '') => {
    const finished = done >= total;
    if (finished ? !shown : performance.now() - last < (stderr.isTTY ? 150 : 5000)) return;
    last = performance.now();
    shown = !finished;
    const share = total > 0 ? Math.min(1, done / total) : 1;
    const bar = stderr.isTTY ? ` ${'█'.repeat(Math.round(share * 24)).padEnd(24, '░')}` : '';
    const line = `${label}${bar} ${Math.floor(share * 100)}% ${note}`.trimEnd();
    stderr.write(stderr.isTTY ? `\r\x1b[2K${line.slice(0, stderr.columns - 1)}${finished ? '\n' : ''}` : `${line}\n`);
  };
}
