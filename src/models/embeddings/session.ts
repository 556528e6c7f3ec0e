import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

/** A model's output for one sequence: `dims` is [1, tokens, width], or [1, width] if it pools by itself. */
export interface Output {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

/** An ONNX model on a thread of its own, which holds the process open only while it works. */
export interface Session {
  run(tokens: readonly number[]): Promise<Output>;
  close(): Promise<void>;
}

// Kept as text so that it starts alike from the source and from the build: Node 20 cannot run TypeScript in a worker.
const THREAD = `
const { parentPort, workerData } = require('node:worker_threads');
const ort = require(workerData.runtime);
ort.env.wasm.numThreads = 1;
ort.env.logLevel = 'fatal';
let queue = ort.InferenceSession.create(require('node:fs').readFileSync(workerData.weights), { logSeverityLevel: 4 });
parentPort.on('message', (tokens) => {
  queue = queue.then(async (session) => {
    const feeds = {};
    for (const name of session.inputNames) {
      const values = tokens.map((id) => (name === 'input_ids' ? id : name === 'attention_mask' ? 1 : 0));
      feeds[name] = new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, tokens.length]);
    }
    const outputs = await session.run(feeds);
    const { data, dims } = outputs.sentence_embedding ?? outputs[session.outputNames[0]];
    parentPort.postMessage({ data, dims });
    return session;
  });
});
process.on('unhandledRejection', (error) => {
  throw error;
});
`;

/** Starts a session. Runs are answered in order; once one fails, so do all that follow. */
export function startSession(weights: string): Session {
  const runtime = createRequire(import.meta.url).resolve('onnxruntime-web');
  const worker = new Worker(THREAD, { eval: true, execArgv: [], workerData: { runtime, weights } });
  const waiting: { resolve(output: Output): void; reject(error: unknown): void }[] = [];
  let fault: unknown;
  const fail = (error: unknown) => {
    fault ??= error;
    for (const run of waiting.splice(0)) run.reject(fault);
  };
  worker.on('message', (output: Output) => {
    waiting.shift()?.resolve(output);
    if (waiting.length === 0 && !fault) worker.unref();
  });
  worker.on('error', fail).on('exit', () => fail(new Error('its thread ended')));
  worker.unref();
  return {
    run: (tokens) =>
      new Promise((resolve, reject) => {
        if (fault) return reject(fault);
        waiting.push({ resolve, reject });
        worker.ref();
        worker.postMessage(tokens);
      }),
    async close() {
      fail(new Error('it was closed'));
      await worker.terminate();
    },
  };
}
