import { type ReactNode, useEffect, useRef } from 'react';
import { numbered } from '../parts/layout.tsx';
import type { Line, LineState } from './lines.ts';

const VERB =
  /^(Ask|Call|Confirm|For each|Go to|Hand off|If it fails|If declined|If nobody answers|If|Mark as verified|Otherwise, if|Otherwise|Repeat|Run|Say|Set|Stop repeating|Stop)\b/;
const TOKEN = /(`[^`]+`|\[[^[\]]+\]\(#[^()]*\))/;

const SPOKEN: Record<LineState, string> = {
  current: 'Current step: ',
  taken: 'Taken: ',
  cut: 'Pruned: ',
  settled: 'Known to apply: ',
};

function Words({ line }: { line: Line }) {
  if (line.kind === 'settings') return line.text;
  const verb = (line.kind === 'item' && VERB.exec(line.text)?.[0]) || '';
  return (
    <>
      {verb && <b>{verb}</b>}
      {numbered(line.text.slice(verb.length).split(TOKEN)).map(([key, part]) => {
        if (key % 2 === 0) return part;
        if (part.startsWith('`')) return <code key={key}>{part.slice(1, -1)}</code>;
        return <em key={key}>{part.slice(1, part.indexOf(']'))}</em>;
      })}
    </>
  );
}

interface SourceProps {
  readonly lines: readonly Line[];
  readonly states?: ReadonlyMap<number, LineState>;
  /** The line to keep in view. */
  readonly focus?: number;
  /** What to show under a line, and beside it. */
  under?(line: number): ReactNode;
  beside?(line: number): ReactNode;
}

/** A workflow's text, strung on a thread that shows the way taken through it. */
export function Source({ lines, states, focus, under, beside }: SourceProps) {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    const box = scroller.current;
    const row = box?.querySelector<HTMLElement>(`[data-line="${focus}"]`);
    if (box && row) box.scrollTo({ top: row.offsetTop + row.offsetHeight - box.clientHeight * 0.8 });
  }, [focus]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <section className="source" ref={scroller} aria-label="Workflow text" tabIndex={0}>
      {lines.map((line) => {
        const { number, kind, depth, marker } = line;
        const state = states?.get(number);
        return (
          <div
            key={number}
            className="line"
            data-line={number}
            data-kind={kind}
            data-state={state}
            aria-current={state === 'current' ? 'step' : undefined}
          >
            <span className="number" aria-hidden="true">
              {number}
            </span>
            <span className="thread" />
            <span className="marker">{marker}</span>
            <div className="words" style={{ marginLeft: `${Math.min(depth, 8) * 1.25}em` }}>
              <p>
                {state && <span className="unseen">{SPOKEN[state]}</span>}
                <Words line={line} />
              </p>
              {under?.(number)}
            </div>
            {beside?.(number)}
          </div>
        );
      })}
    </section>
  );
}
