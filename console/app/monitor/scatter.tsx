import type { RunScore } from '../../../src/server/monitor-schemas.ts';
import { counted, figure } from '../format.ts';
import { hrefOf } from '../route.ts';

const [LEFT, RIGHT, TOP, BOTTOM] = [52, 400, 12, 180];

/** The last prediction for each run that has ended, against how it did end. */
export function Scatter({ scores }: { scores: readonly RunScore[] }) {
  const points = scores.flatMap(({ actual, ...score }) => (actual === undefined ? [] : { ...score, actual }));
  const values = points.flatMap(({ predicted, actual }) => [predicted, actual]);
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const x = (value: number) => LEFT + ((value - low) / (high - low)) * (RIGHT - LEFT);
  const y = (value: number) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const error = points.reduce((sum, { predicted, actual }) => sum + Math.abs(predicted - actual), 0) / points.length;
  return (
    <section className="card padded stack" aria-label="Predicted against actual">
      <h2>Predicted against actual</h2>
      {points.length === 0 ? (
        <p className="quiet">A scored run appears here once it has ended with an outcome.</p>
      ) : (
        <>
          <svg className="scatter" viewBox="0 0 420 220">
            <title>Each run’s prediction, across, and its outcome, upwards</title>
            {[low, (low + high) / 2, high].map((tick) => (
              <g key={tick}>
                <path d={`M${LEFT} ${y(tick)}H${RIGHT}M${x(tick)} ${TOP}V${BOTTOM}`} />
                <text x={LEFT - 20} y={y(tick) + 4}>
                  {figure(tick)}
                </text>
                <text x={x(tick)} y={BOTTOM + 20}>
                  {figure(tick)}
                </text>
              </g>
            ))}
            <path className="ideal" d={`M${LEFT} ${BOTTOM}L${RIGHT} ${TOP}`} />
            <text x={(LEFT + RIGHT) / 2} y={BOTTOM + 36}>
              Predicted
            </text>
            <text transform={`translate(10 ${(TOP + BOTTOM) / 2}) rotate(-90)`}>Actual</text>
            {points.map(({ run, predicted, actual, atRisk }) => (
              <a key={run} href={hrefOf('monitor', run)} tabIndex={-1}>
                <circle cx={x(predicted)} cy={y(actual)} r={5} className={atRisk ? 'risky' : undefined} />
                <title>{`${run}: predicted ${figure(predicted)}, actual ${figure(actual)}`}</title>
              </a>
            ))}
          </svg>
          <small>
            {counted(points.length, 'ended run')}; the mean error is {figure(error)}. Red ones were at risk when last
            scored.
          </small>
        </>
      )}
    </section>
  );
}
