import { InvalidArgumentError, Option } from 'commander';
import type { Capabilities } from '../../monitor/indicators/capability.ts';

/** `--judge`, with or without a model. */
export const JUDGE = ['--judge [spec]', "ask a model, such as openai/gpt-4o (default: the project's judge)"] as const;

/** A parser for an option or argument that takes any number. */
export function anyNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 0.5.');
}

/** `--capability MODEL=GRADE`, which may be repeated. */
export function capabilityOption(): Option {
  const add = (text: string, known: Capabilities | undefined) => {
    const [, model, grade] = /^(.+)=([^=]+)$/.exec(text) ?? [];
    if (model === undefined || grade === undefined) throw new InvalidArgumentError('Write it as in gpt-4o=4.');
    return { ...known, [model]: anyNumber(grade) };
  };
  return new Option('--capability <model=grade>', "a model's capability; may be repeated").argParser(add);
}
