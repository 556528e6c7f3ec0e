import type { Decision } from '../../../src/personalize/decision.ts';
import type { Pass } from './progress.ts';

/** A line of a workflow's file. `parent` is the list item that it is nested in. */
export interface Line {
  readonly number: number;
  readonly kind: 'settings' | 'heading' | 'item' | 'text';
  readonly depth: number;
  readonly marker: string;
  readonly text: string;
  readonly parent?: number;
}

/** What a conversation has made of a line. A `settled` condition was known to hold before it was reached. */
export type LineState = 'current' | 'taken' | 'cut' | 'settled';

/** The lines of a workflow's file that are not blank. */
export function linesOf(markdown: string): Line[] {
  const texts = markdown.replace(/^\uFEFF/, '').split(/\r\n|\r|\n/);
  const first = texts.findIndex((text) => text.trim() !== '');
  const isFence = (text: string | undefined) => text?.trim() === '---';
  const body = isFence(texts[first]) ? texts.findIndex((text, index) => index > first && isFence(text)) + 1 : 0;
  let open: { readonly indent: number; readonly number: number }[] = [];

  return texts.flatMap((whole, index): Line[] => {
    const [number, text] = [index + 1, whole.trim()];
    if (text === '') return [];
    if (index < body) return [{ number, kind: 'settings', depth: 0, marker: '', text: whole }];
    const indent = whole.replaceAll('\t', '    ').search(/\S/);
    open = open.filter((item) => item.indent < indent);
    const place = { number, depth: open.length, parent: open.at(-1)?.number };
    const [lead = '', marker = ''] = /^(#{1,6}|\d+[.)]|[-*+])\s+/.exec(text) ?? [];
    const rest = text.slice(lead.length);
    if (marker.startsWith('#')) return [{ ...place, kind: 'heading', marker: '', text: rest }];
    if (marker) open.push({ indent, number });
    return [{ ...place, kind: marker ? 'item' : 'text', marker: /\d/.test(marker) ? marker : '', text: rest }];
  });
}

/** The decision that pruned a line, or the nearest item that it is nested in. */
export function prunedBy(lines: readonly Line[], decisions: readonly Decision[], line: number): Decision | undefined {
  const found = decisions.find(({ kind, removed }) => kind !== 'look-up' && removed.includes(line));
  const parent = lines.find(({ number }) => number === line)?.parent;
  return found ?? (parent === undefined ? undefined : prunedBy(lines, decisions, parent));
}

/**
 * Each line's state in a pass. A line that was cut and then ran, because a fact changed, counts as taken. A condition
 * that was known to be false stays cut, although the engine passes over its line.
 */
export function statesOf(lines: readonly Line[], { taken, decisions, current }: Pass): Map<number, LineState> {
  const states = new Map<number, LineState>();
  const cuts = decisions.filter(({ kind }) => kind !== 'look-up');
  for (const { removed } of cuts) for (const line of removed) states.set(line, 'cut');
  for (const { line, outcome } of cuts) if (outcome === true) states.set(line, 'settled');
  for (const { number, parent = 0 } of lines) if (states.get(parent) === 'cut') states.set(number, 'cut');

  const parents = new Map(lines.map(({ number, parent }) => [number, parent]));
  const passedOver = new Set(
    cuts.flatMap(({ line, outcome }) => (outcome === false || outcome === 'empty' ? line : [])),
  );
  for (const ran of taken) {
    if (passedOver.has(ran)) continue;
    for (let line: number | undefined = ran; line !== undefined; line = parents.get(line)) states.set(line, 'taken');
  }
  if (current !== undefined) states.set(current, 'current');
  return states;
}
