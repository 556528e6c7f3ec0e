import { describe, expect, it } from 'vitest';
import { describeWithPython } from '../../../test/python.ts';
import { formatCsv, parseCsv } from '../../files/csv.ts';
import { seeded } from '../random.ts';
import { agreementOf } from './agreement.ts';
import { boost, predictRow, prepare } from './boost.ts';
import { search } from './search.ts';
import { predictTable, trainPredictor } from './train.ts';
import { parsePredictor, printPredictor } from './xgboost.ts';

const tableOf = (header, rows) => parseCsv(formatCsv(header, rows), 'runs.csv');
const features = ['a', 'b', 'c', 'd'].map((column) => ({ column }));

/** A curve, an interaction, a step, and a value whose absence matters. */
function sample(count, seed) {
  const random = seeded(seed);
  const rows = Array.from({ length: count }, () => {
    return [random(), random() * 100, Math.floor(random() * 4), random() < 0.3 ? Number.NaN : random()];
  });
  const targets = rows.map(([a, b, c, d]) => Math.sin(5 * a) + (b * c) / 200 + (Number.isNaN(d) ? -1 : d) + random());
  return { rows, targets };
}

describe('training on a table', () => {
  it('finds what matters, in numbers and in categories', () => {
    const random = seeded(1);
    const rows = Array.from({ length: 60 }, (_, at) => {
      const [skill, model] = [random(), at % 2 ? 'Large' : 'small'];
      return [`team ${at}`, skill, random(), model, skill + (model === 'Large' ? 1 : 0)];
    });
    const { predictor, report } = trainPredictor(tableOf(['config_name', 'skill', 'luck', 'model', 'Score'], rows), {
      target: 'score',
    });
    expect(report.spearman).toBeGreaterThan(0.95);
    expect(report.importance.luck).toBeLessThan(0.02);
    const { predicted, unknown } = predictTable(
      parsePredictor(printPredictor(predictor)),
      tableOf(['model'], [['large'], ['small']]),
    );
    expect(unknown).toEqual(['luck', 'skill']);
    expect(predicted[0] - predicted[1]).toBeCloseTo(1, 0);
  });

  it('is not fooled by rounds of one run when they are grouped', () => {
    const random = seeded(2);
    const rows = Array.from({ length: 40 }, (_, team) => [team, random(), random()]).flatMap((row) => [row, row, row]);
    const table = tableOf(['team', 'fingerprint', 'score'], rows);
    const { report } = trainPredictor(table, { target: 'score', group: 'team' });
    expect(new Set(report.heldOut.map(({ group, fold }) => `${group} ${fold}`)).size).toBe(40);
    expect(report.r2).toBeLessThan(0.1);
    expect(trainPredictor(table, { target: 'score' }).report.r2).toBeGreaterThan(0.7);
  });

  it('beats the baseline only by knowing more than the configuration', () => {
    const reportFor = (succeeds) => {
      const random = seeded(7);
      const rows = Array.from({ length: 80 }, (_, at) => [at % 2 ? 'pair' : 'solo', random(), random()]);
      const labelled = rows.map(([team, errors, luck]) => [
        team,
        errors,
        Number(succeeds(team === 'pair', errors, luck)),
      ]);
      return trainPredictor(tableOf(['configuration', 'errors', 'success'], labelled), { target: 'success' }).report;
    };
    const idle = reportFor((isPair, _, luck) => luck < (isPair ? 0.9 : 0.1));
    expect(idle).toMatchObject({ beatsBaseline: false, baseline: { columns: ['configuration'] } });
    expect(idle.auroc).toBeGreaterThan(0.75);
    expect(reportFor((isPair, errors) => errors < (isPair ? 0.7 : 0.3)).beatsBaseline).toBe(true);
  });

  it('keeps the rows of one run together unasked', () => {
    const rows = Array.from({ length: 24 }, (_, at) => [`run-${at % 12}`, at, at % 2]);
    expect(trainPredictor(tableOf(['run', 'steps', 'success'], rows), { target: 'success' }).report.groups).toBe(12);
  });

  it('predicts a fold the same whatever its own targets are', () => {
    const { rows, targets } = sample(60, 3);
    const { folds, heldOut } = search({ rows, targets });
    const changed = search({ rows, targets: targets.map((value, at) => (folds[at] === 0 ? -9 * value : value)) });
    const inFold = (values) => values.filter((_, at) => folds[at] === 0);
    expect(inFold(changed.heldOut)).toEqual(inFold(heldOut));
  });

  it('says what is wrong with a table that cannot be learned from', () => {
    const rows = Array.from({ length: 12 }, (_, at) => ['one', at, at % 3, 1]);
    const train =
      (options, some = rows) =>
      () =>
        trainPredictor(tableOf(['team', 'x', 'y', 'same'], some), options);
    expect(train({ target: 'y' }, rows.slice(0, 3))).toThrow('Give at least 10');
    expect(train({ target: 'team' })).toThrow('`team` is text');
    expect(train({ target: 'same' })).toThrow('is 1 in every row');
    expect(train({ target: 'y', group: 'team' })).toThrow('no group can be held out');
    expect(train({ target: 'y' }, [...rows, ['one', 'oops', 1, 1]])).toThrow('runs.csv:14 `oops` in `x`');
  });
});

it('counts a tie as half in the AUROC, and gives none for a target with more than two values', () => {
  expect(agreementOf([0.1, 0.5, 0.5, 0.9], [0, 0, 1, 1]).auroc).toBe(0.875);
  expect(agreementOf([1, 2, 3], [1, 2, 3]).auroc).toBeNull();
});

it('refuses a model file whose tree runs in a circle', () => {
  const { rows, targets } = sample(30, 4);
  const forest = boost(prepare(rows, targets), { trees: 1, rate: 1, depth: 2 });
  const saved = JSON.parse(printPredictor({ target: 'y', features, forest }));
  saved.learner.gradient_booster.model.trees[0].left_children[0] = 0;
  expect(() => parsePredictor(JSON.stringify(saved))).toThrow('damaged tree');
});

describeWithPython('against XGBoost and SciPy', (python) => {
  const [training, test] = [sample(400, 5), sample(1500, 6)];
  const XGBOOST = `import numpy as np, xgboost as xgb
matrix = lambda part: xgb.DMatrix(np.array(part['rows'], dtype=float), part['targets'], feature_names=list('abcd'))
training, test = matrix(data['training']), matrix(data['test'])
`;

  it('exchanges models in both directions, with the same predictions', () => {
    const forest = boost(prepare(training.rows, training.targets), { trees: 60, rate: 0.3, depth: 5 });
    const { loaded, own, saved } = python(
      `${XGBOOST}own = xgb.train({}, training, 30)
loaded = xgb.Booster(model_file=bytearray(data['model'], 'utf8'))
result = dict(loaded=loaded.predict(test).tolist(), own=own.predict(test).tolist(), saved=own.save_raw('json').decode())`,
      { training, test, model: printPredictor({ target: 'y', features, forest }) },
    );
    const gap = (trees, values) =>
      Math.max(...test.rows.map((row, at) => Math.abs(predictRow(trees, row) - values[at])));
    expect(gap(forest, loaded)).toBeLessThan(1e-5);
    expect(gap(parsePredictor(saved).forest, own)).toBeLessThan(1e-5);
  });

  it('errs within 5% of XGBoost on held-out rows, when each searches the grid', () => {
    const theirs = python(
      `${XGBOOST}grid = [dict(eta=rate, max_depth=depth) for rate in (0.01, 0.1, 1) for depth in (3, 5, 7)]
curves = [xgb.cv(point, training, 200, nfold=3, as_pandas=False)['test-rmse-mean'] for point in grid]
_, at, trees = min((curve[trees - 1], at, trees) for at, curve in enumerate(curves) for trees in (50, 100, 200))
result = xgb.train(grid[at], training, trees).predict(test).tolist()`,
      { training, test },
    );
    const { forest } = search(training);
    const ours = test.rows.map((row) => predictRow(forest, row));
    const ratio = agreementOf(ours, test.targets).rmse / agreementOf(theirs, test.targets).rmse;
    expect(Math.abs(ratio - 1)).toBeLessThan(0.05);
  }, 240_000);

  it('gives the correlations of SciPy, with ties', () => {
    const pair = [test.rows.map(([a, , c]) => c + Math.round(a * 3)), test.targets.map(Math.round)];
    const expected = python(
      'from scipy import stats\nresult = [f(*data).statistic for f in (stats.spearmanr, stats.pearsonr, stats.kendalltau)]',
      pair,
    );
    const { spearman, pearson, kendall } = agreementOf(...pair);
    expect([spearman, pearson, kendall]).toEqual(expected.map((value) => expect.closeTo(value, 10)));
  });
});
