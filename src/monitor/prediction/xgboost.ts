import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { parseJson } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import type { JsonObject } from '../../json.ts';
import type { Forest, TreeNode } from './boost.ts';

/** A column of a table as the trees see it. With `category`, it is 1 where the column holds that text, and else 0. */
export interface Feature {
  readonly column: string;
  readonly category?: string | undefined;
}

/** A trained model of `target`. */
export interface Predictor {
  readonly target: string;
  readonly features: readonly Feature[];
  readonly forest: Forest;
  /** Whether it did on held-out rows. Not known of a model that was trained elsewhere. */
  readonly beatsBaseline?: boolean | undefined;
}

const NO_PARENT = 2 ** 31 - 1;
const MAX_DEPTH = 64;

const About = z.object({
  target: z.string(),
  features: z.array(z.object({ column: z.string(), category: z.string().optional() })),
  beatsBaseline: z.boolean().optional(),
});
const numbers = z.array(z.number());
const Tree = z.object({
  left_children: numbers,
  right_children: numbers,
  split_indices: numbers,
  split_conditions: numbers,
  default_left: z.array(z.coerce.boolean()),
  loss_changes: numbers,
  sum_hessian: numbers,
  split_type: z.array(z.literal(0, 'categorical splits cannot be read')).optional(),
});
const Saved = z.object({
  learner: z.object({
    attributes: z.object({ heddle: z.string().optional() }).optional(),
    feature_names: z.array(z.string()).min(1, 'the model must be trained with feature names'),
    objective: z.object({ name: z.literal('reg:squarederror') }),
    learner_model_param: z.object({
      // XGBoost 3.1 began to write this as a list.
      base_score: z.preprocess((text) => Number(String(text).replace(/^\[|\]$/g, '')), z.number()),
    }),
    gradient_booster: z.object({ model: z.object({ trees: z.array(Tree) }) }),
  }),
});

/** The category that a text stands for, whatever its letter case. */
export function categoryOf(text: string): string {
  return text.normalize('NFC').toLowerCase();
}

/** A feature's name, as reports show it. */
export function featureName({ column, category }: Feature): string {
  return category === undefined ? column : `${column}=${category}`;
}

/** XGBoost's reader wants a float in a list of floats, and JavaScript writes 1.0 as 1. */
const float = (value: number) => `\u0000${value.toExponential(8)}`;

function treeJson(root: TreeNode, id: number, features: number): JsonObject {
  const nodes = [{ node: root, parent: NO_PARENT }];
  const left: number[] = [];
  for (const [at, { node }] of nodes.entries()) {
    left.push('value' in node ? -1 : nodes.length);
    if (!('value' in node)) nodes.push({ node: node.left, parent: at }, { node: node.right, parent: at });
  }
  const each = <T>(read: (node: TreeNode) => T) => nodes.map(({ node }) => read(node));
  return {
    id,
    parents: nodes.map(({ parent }) => parent),
    left_children: left,
    right_children: left.map((at) => (at < 0 ? -1 : at + 1)),
    split_indices: each((node) => ('value' in node ? 0 : node.feature)),
    split_conditions: each((node) => float('value' in node ? node.value : node.threshold)),
    split_type: each(() => 0),
    default_left: each((node) => Number(!('value' in node) && node.missingLeft)),
    base_weights: each((node) => float('value' in node ? node.value : 0)),
    loss_changes: each((node) => float('value' in node ? 0 : node.gain)),
    sum_hessian: each((node) => float(node.cover)),
    categories: [],
    categories_nodes: [],
    categories_segments: [],
    categories_sizes: [],
    tree_param: { num_deleted: '0', num_feature: `${features}`, num_nodes: `${nodes.length}`, size_leaf_vector: '1' },
  };
}

/** The predictor as the text of a model file that XGBoost 2 and later can load. */
export function printPredictor({ forest: { base, trees }, target, features, beatsBaseline }: Predictor): string {
  const used = new Set<string>();
  const names = features.map((feature) => {
    // XGBoost refuses these characters in a name, and a name given twice.
    let name = featureName(feature).replace(/[[\]<\p{Cc}]/gu, '_');
    while (used.has(name)) name += '_';
    used.add(name);
    return name;
  });
  const model = {
    gbtree_model_param: { num_parallel_tree: '1', num_trees: `${trees.length}` },
    iteration_indptr: [...trees.keys(), trees.length],
    tree_info: trees.map(() => 0),
    trees: trees.map((tree, id) => treeJson(tree, id, features.length)),
  };
  const learner = {
    attributes: { heddle: JSON.stringify({ target, features, beatsBaseline }) },
    feature_names: names,
    feature_types: [],
    gradient_booster: { name: 'gbtree', model },
    learner_model_param: {
      base_score: base.toExponential(8),
      boost_from_average: '1',
      num_class: '0',
      num_feature: `${features.length}`,
      num_target: '1',
    },
    objective: { name: 'reg:squarederror', reg_loss_param: { scale_pos_weight: '1' } },
  };
  return `${JSON.stringify({ learner, version: [2, 0, 0] }).replace(/"\\u0000([\d.e+-]+)"/g, '$1')}\n`;
}

function treeOf(tree: z.infer<typeof Tree>, features: number, place: string): TreeNode {
  const seen = new Set<number>();
  const read = (at: number, depth: number): TreeNode => {
    const [left, right, feature] = [tree.left_children[at], tree.right_children[at], tree.split_indices[at]];
    const whole = left !== undefined && right !== undefined && feature !== undefined;
    if (!whole || seen.has(at) || depth > MAX_DEPTH || (left >= 0 && feature >= features)) {
      throw new HeddleError(`${place} holds a damaged tree. Train the model again.`);
    }
    seen.add(at);
    const [condition, cover] = [Math.fround(tree.split_conditions[at] ?? 0), tree.sum_hessian[at] || 1];
    if (left < 0) return { value: condition, cover };
    return {
      feature,
      threshold: condition,
      missingLeft: tree.default_left[at] ?? false,
      gain: tree.loss_changes[at] ?? 0,
      cover,
      left: read(left, depth + 1),
      right: read(right, depth + 1),
    };
  };
  return read(0, 0);
}

/** Reads a regression model in XGBoost's JSON format, whether Heddle or XGBoost trained it. */
export function parsePredictor(text: string, place = 'The model'): Predictor {
  const { learner } = conform(Saved, parseJson(text, place), `${place} is not a model in XGBoost's JSON format`);
  const about = learner.attributes?.heddle;
  const { features, ...rest } = about
    ? conform(About, parseJson(about, place), place)
    : { target: 'target', features: learner.feature_names.map((column) => ({ column })) };
  const trees = learner.gradient_booster.model.trees.map((tree) => treeOf(tree, features.length, place));
  return { ...rest, features, forest: { base: Math.fround(learner.learner_model_param.base_score), trees } };
}
