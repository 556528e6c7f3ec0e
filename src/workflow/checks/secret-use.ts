import { secretInName } from '../../secrets/fields.ts';
import { placeIn, type Report } from '../diagnostic.ts';
import { type Node, type NodeOf, partsOf } from '../expression/node.ts';
import type { Expression } from '../expression.ts';
import type { Step } from '../tree.ts';
import { SECRETS } from './inference.ts';
import type { Shape, Shapes } from './shapes.ts';

const SECRET_SHAPES = new Set([SECRETS.typed, SECRETS.worded].flatMap((kinds) => Object.values(kinds).flat()));
const CARD_SHAPES = new Set([...SECRETS.typed.card, ...SECRETS.worded.card]);

type SecretOf = (name: string) => Shape | undefined;

/** Whether a secret can be compared with this: null, another secret, or a field that a tool's result holds as one. */
function isComparable(node: Node, secretOf: SecretOf): boolean {
  if (node.kind === 'value') return node.value === null;
  if (node.kind === 'field') return secretInName(node.name) !== undefined;
  return node.kind === 'variable' && secretOf(node.name) !== undefined;
}

/** The reads of a secret that would fail, or show nothing. `passed` says that the node goes, as it is, to a tool. */
function misuses(node: Node, passed: boolean, secretOf: SecretOf): NodeOf<'variable'>[] {
  if (node.kind === 'variable') return !passed && secretOf(node.name) ? [node] : [];
  const measured = node.kind === 'call' && node.name === 'size';
  const compared =
    node.kind === 'binary' &&
    (node.operator === '==' || node.operator === '!=') &&
    [node.left, node.right].every((side) => isComparable(side, secretOf));
  const carries = (part: Node) =>
    node.kind === 'list' || node.kind === 'object' || (node.kind === 'choice' && part !== node.condition);
  return partsOf(node).flatMap((part) => misuses(part, measured || compared || (passed && carries(part)), secretOf));
}

/** Reports each secret that an expression shows or computes with. A card may be shown, since its last digits are. */
export function checkSecretUse(
  expression: Expression,
  step: Step,
  known: ReadonlyMap<string, Shapes>,
  report: Report,
): void {
  const secretOf: SecretOf = (name) => {
    const shapes = known.get(name) ?? [];
    return shapes.every((shape) => SECRET_SHAPES.has(shape)) ? shapes[0] : undefined;
  };
  for (const node of misuses(expression.node, step.kind === 'call' || step.kind === 'run', secretOf)) {
    const shape = secretOf(node.name);
    if (shape?.kind !== 'plain' || (node === expression.node && CARD_SHAPES.has(shape))) continue;
    const remedy = `Pass it to a tool, compare it with another secret, or measure it with \`size(${node.name})\`.`;
    report.error(
      placeIn(expression.at, node.offset),
      'secret-use',
      `\`${node.name}\` is ${shape.what}, and stays secret. ${remedy}`,
    );
  }
}
