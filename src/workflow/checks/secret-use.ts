import { secretInName } from '../../secrets/fields.ts';
import { placeIn, type Report } from '../diagnostic.ts';
import { type Node, type NodeOf, partsOf } from '../expression/node.ts';
import type { Expression } from '../expression.ts';
import type { Step } from '../tree.ts';
import { SECRETS } from './inference.ts';
import type { Shape, Shapes } from './shapes.ts';

const SECRET_SHAPES = new Set([SECRETS.typed, SECRETS.worded].flatMap((kinds) => Object.values(kinds).flat()));
const WORDED_SHAPES = new Set(Object.values(SECRETS.worded).flat());
/** The steps that keep a value or test it, and do not show it. */
const TAKES_WHOLE = new Set<Step['kind']>(['set', 'stop', 'if']);
const CARD_SHAPES = new Set([...SECRETS.typed.card, ...SECRETS.worded.card]);

type Read = NodeOf<'variable' | 'field'>;
type IsSecret = (node: Node) => node is Read;

const isNull = (node: Node) => node.kind === 'value' && node.value === null;

/** The reads of a secret that would fail, or show nothing. `passed` says that the node goes, as it is, to a tool. */
function misuses(node: Node, passed: boolean, isSecret: IsSecret): Read[] {
  if (isSecret(node)) return passed ? [] : [node];
  const measured = node.kind === 'call' && node.name === 'size';
  const compared =
    node.kind === 'binary' &&
    (node.operator === '==' || node.operator === '!=') &&
    // A tool's field may only say how a secret is doing, as in `user.pin == "blocked"`.
    ([node.left, node.right].every((side) => isNull(side) || isSecret(side)) ||
      [node.left, node.right].every((side) => side.kind === 'field' || side.kind === 'value'));
  const carries = (part: Node) =>
    node.kind === 'list' || node.kind === 'object' || (node.kind === 'choice' && part !== node.condition);
  return partsOf(node).flatMap((part) => misuses(part, measured || compared || (passed && carries(part)), isSecret));
}

/** Reports each secret that an expression shows or computes with. A card may be shown, since its last digits are. */
export function checkSecretUse(
  expression: Expression,
  step: Step,
  known: ReadonlyMap<string, Shapes>,
  report: Report,
): void {
  const secretOf = (name: string): Shape | undefined => {
    const shapes = known.get(name) ?? [];
    return shapes.every((shape) => SECRET_SHAPES.has(shape)) ? shapes[0] : undefined;
  };
  const isSecret = (node: Node): node is Read =>
    node.kind === 'variable' ? !!secretOf(node.name) : node.kind === 'field' && !!secretInName(node.name);
  for (const node of misuses(expression.node, step.kind === 'call' || step.kind === 'run', isSecret)) {
    const { name } = node;
    const at = placeIn(expression.at, node.offset);
    const isWhole = node === expression.node;
    const shape = node.kind === 'variable' ? secretOf(name) : undefined;
    if (shape?.kind === 'plain') {
      if (isWhole && CARD_SHAPES.has(shape)) continue;
      const remedy = `Pass it to a tool, compare it with another secret, or measure it with \`size(${name})\`.`;
      const orElse = WORDED_SHAPES.has(shape) ? ' If it is no secret, name it and ask for it as what it is.' : '';
      report.error(at, 'secret-use', `\`${name}\` is ${shape.what}, and stays secret. ${remedy}${orElse}`);
    } else if (!isWhole || (secretInName(name) !== 'cardNumber' && !TAKES_WHOLE.has(step.kind))) {
      const cause = `A secret in \`${name}\` shows as dots, and cannot be computed with.`;
      report.warning(at, 'secret-use', `${cause} Have the tool send it, or return what is needed in another field.`);
    }
  }
}
