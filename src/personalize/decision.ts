import type { Json, JsonObject } from '../json.ts';
import type { Fact } from './known.ts';
import type { Read } from './value.ts';

/** The parts of one fact that settled a decision. An empty path is the whole result. */
export type Evidence = {
  readonly tool: string;
  readonly args: JsonObject;
  readonly read: readonly { readonly path: readonly string[]; readonly value: Json }[];
};

/** One thing that personalizing settled, and why. It is plain JSON, and its lines are those of the original file. */
export type Decision = {
  readonly line: number;
  readonly facts: readonly Evidence[];
  /** The lines of the steps and branches that it removed. No line is in two decisions. */
  readonly removed: readonly number[];
} & (
  | { readonly kind: 'branch'; readonly condition: string; readonly outcome: boolean }
  | { readonly kind: 'loop'; readonly condition: string; readonly outcome: 'empty' }
  | { readonly kind: 'look-up'; readonly condition?: never; readonly outcome: 'kept' | 'dropped' }
  | { readonly kind: 'unreachable'; readonly condition?: never; readonly outcome: 'removed' }
);

/** Reads, grouped by their fact. */
export function evidenceOf(reads: readonly Read[]): Evidence[] {
  const facts = new Set<Fact>(reads.map((read) => read.fact));
  return [...facts].map((fact) => ({
    tool: fact.tool,
    args: fact.args,
    read: reads.filter((read) => read.fact === fact).map(({ path, value }) => ({ path, value })),
  }));
}

const MAX_SHOWN_LENGTH = 60;
const MAX_SHOWN_LINES = 6;

function brief(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH).replace(/\p{Cs}$/u, '')}…` : text;
}

function callOf({ tool, args }: Evidence): string {
  const shown = Object.entries(args).map(([name, value]) => `${name}: ${brief(value)}`);
  return `${tool}(${shown.join(', ')})`;
}

function because(facts: readonly Evidence[]): string {
  const reasons = facts.map((fact) => {
    const values = fact.read.map(
      ({ path, value }) => `${path.length > 0 ? `${path.join('.')} = ` : ''}${brief(value)}`,
    );
    return `${callOf(fact)} gave ${values.join(', ')}`;
  });
  return reasons.length > 0 ? `, because ${reasons.join(' and ')}` : '';
}

function finding(decision: Decision): string {
  switch (decision.kind) {
    case 'branch':
      return `\`${decision.condition}\` is ${decision.outcome}${because(decision.facts)}`;
    case 'loop':
      return `\`${decision.condition}\` is empty${because(decision.facts)}`;
    case 'look-up': {
      const use = decision.outcome === 'kept' ? 'what is still read of it is kept' : 'no remaining step reads it';
      return `${decision.facts.map(callOf).join(', ')} was looked up early, and ${use}`;
    }
    case 'unreachable':
      return `this cannot be reached${because(decision.facts)}`;
  }
}

function removal(lines: readonly number[]): string {
  if (lines.length < 2) return lines.length === 0 ? '' : ` Removed line ${lines[0]}.`;
  if (lines.length > MAX_SHOWN_LINES) return ` Removed ${lines.length} lines, from ${lines[0]} to ${lines.at(-1)}.`;
  return ` Removed lines ${lines.slice(0, -1).join(', ')} and ${lines.at(-1)}.`;
}

/** A decision in words, on one line. */
export function explainDecision(decision: Decision): string {
  return `Line ${decision.line}: ${finding(decision)}.${removal(decision.removed)}`;
}
