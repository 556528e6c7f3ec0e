import { spawnSync } from 'node:child_process';
import { describeIf, findProgram } from './needs.ts';

const works = () =>
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

/** A suite that runs real code in bubblewrap. */
export function describeWithSandbox(title, suite) {
  describeIf(findProgram('python3') && works(), 'it needs Python and a working bubblewrap', title, suite);
}

/** Code as a model would send it. */
export const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;
