import { expect } from 'vitest';
import { writeWorkflows } from '../../src/learn/files.ts';
import { learnWorkflows } from '../../src/learn/learn.ts';
import { seeded } from '../../src/monitor/random.ts';
import { folderWith } from '../folders.ts';
import { customersOf, misfits, runsOf, transcriptsOf } from './transcripts.ts';

/** Customers made by a function of a whole-number generator. */
export const customersBy = (make) => (id) => {
  const random = seeded(id * 31);
  const whole = (least, most) => least + Math.floor(random() * (most - least + 1));
  return { id: `C${id}`, request: 'I need help with my order', results: {}, answers: {}, ...make(whole, id) };
};

/** The workflows that are learned from simulated runs of a procedure, and the folder that holds them. */
export async function learned({ play, customer }, { count = 80, noise = 0.1, ...options } = {}) {
  const runs = runsOf(transcriptsOf(play, customersOf(customer, count), { noise }));
  const { workflows } = await learnWorkflows(runs, { holdOut: 0, ...options });
  const folder = folderWith();
  writeWorkflows(workflows, folder);
  return { workflows, folder, ...workflows[0] };
}

/** Learns a procedure, expects its calls for new customers, and gives the workflow's text. */
export async function relearned(known, { fresh = 12, ...options } = {}) {
  const { folder, name, text, workflows } = await learned(known, options);
  expect(workflows).toHaveLength(1);
  expect(await misfits(folder, known, customersOf(known.customer, fresh, 9000), name), text).toEqual([]);
  return text;
}
