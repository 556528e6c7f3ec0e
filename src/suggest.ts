/** Edits between two words, where swapping neighbours counts as one. */
export function editDistance(a: string, b: string): number {
  let before: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swap =
        i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (before[j - 2] ?? 0) + 1 : replace;
      row.push(Math.min(replace, swap, (previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    [before, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}

/** The known name that a misspelt one most likely meant. */
export function closest(name: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.min(4, Math.max(1, Math.floor(name.length / 3))) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) >= least) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < least) [best, least] = [candidate, distance];
  }
  return best;
}

/** The remedy for an unknown name: the likely one, or else what there is to choose from. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known];
  const likely = closest(name, names);
  if (likely !== undefined) return `Did you mean \`${likely}\`?`;
  if (names.length === 0) return 'None is defined.';
  const shown = names.slice(0, 12).map((each) => `\`${each}\``);
  return `Use one of ${shown.join(', ')}${names.length > shown.length ? ', …' : '.'}`;
}
