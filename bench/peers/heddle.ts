import { setTimeout as sleep } from 'node:timers/promises';
import { createHeddle } from '../../dist/index.js';
import { customerId, heddleConfig, toolsWith } from './scene.ts';

/** Heddle in exact mode. It has a model, and each call of it is counted and waited for like a peer's. */
export async function open({ file, modelMs = 0, seen, ...timing }) {
  const model = {
    specificationVersion: 'v3',
    provider: 'scripted',
    modelId: 'scripted',
    supportedUrls: {},
    async doGenerate({ prompt, responseFormat }) {
      seen?.push(JSON.stringify([prompt, responseFormat]));
      await sleep(modelMs);
      return {
        content: [{ type: 'text', text: '{}' }],
        finishReason: { unified: 'stop' },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  };
  const heddle = await createHeddle({ ...heddleConfig(toolsWith(timing)), model, store: file ?? ':memory:' });
  return {
    async start() {
      const chat = await heddle.start({ customerId });
      return async (text) => (await chat.send(text)).messages.map((message) => message.text).join(' ');
    },
    close: () => heddle.close(),
  };
}
