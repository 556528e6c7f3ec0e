import type { Config } from './config.ts';
import type { Heddle } from './heddle.ts';

/** Starts a project. It rejects if the config is wrong or any workflow fails `check`. */
export async function createHeddle(config?: Config): Promise<Heddle> {
  // Every config file imports the package, and commands such as `check` have no use for the engine.
  return (await import('./heddle.ts')).createHeddle(config);
}
