import { execFileSync } from 'node:child_process';
import { describeIf } from './needs.ts';

const python = process.env.HEDDLE_TEST_PYTHON;

/** A suite that compares against Python's libraries. It gets a function that runs a script on `data` for its `result`. */
export function describeWithPython(title, suite) {
  const run = (script, data) => {
    const program = `import json, sys\ndata = json.load(sys.stdin)\n${script}\njson.dump(result, sys.stdout)`;
    const options = { input: JSON.stringify(data), maxBuffer: 2 ** 26, env: { ...process.env, OMP_NUM_THREADS: '1' } };
    return JSON.parse(execFileSync(python, ['-c', program], options).toString());
  };
  describeIf(python, 'set HEDDLE_TEST_PYTHON to a Python with networkx, scipy and xgboost', title, () => suite(run));
}
