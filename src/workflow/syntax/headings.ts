import type { Section } from '../tree.ts';

/** The titles of the two special sections. */
export const SPECIAL_HEADINGS = { 'on-failure': 'On failure', finally: 'Finally' } as const;

/** The anchor that GitHub gives a heading. */
export function anchorOf(heading: string): string {
  return heading
    .replace(/^_{1,2}([^_].*[^_])_{1,2}$/, '$1')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\s_-]/gu, '')
    .replace(/\s/g, '-');
}

/** Gives each heading of a file its anchor in turn, numbering repeats as GitHub does. */
export function anchorSequence(): (heading: string) => string {
  const repeats = new Map<string, number>();
  return (heading) => {
    const base = anchorOf(heading);
    let anchor = base;
    while (repeats.has(anchor)) {
      const count = (repeats.get(base) ?? 0) + 1;
      repeats.set(base, count);
      anchor = `${base}-${count}`;
    }
    repeats.set(anchor, 0);
    return anchor;
  };
}

/** What a section with this heading is for. */
export function roleOf(heading: string): Section['role'] {
  const anchor = anchorOf(heading).replace(/-+/g, '-');
  return anchor === 'on-failure' || anchor === 'finally' ? anchor : 'main';
}
