import { expect, it, onTestFinished, vi } from 'vitest';
import { project } from '../../../test/project.ts';
import { runtimeOf } from '../../runtime/heddle.ts';
import { startDigester } from './digester.ts';

it('looks for changed conversations a minute after a commit, and never while idle', async () => {
  const { heddle } = await project({ workflows: { hello: '1. Say "Hello."' } });
  const [runtime, closer] = [runtimeOf(heddle), new AbortController()];
  const stale = vi.spyOn(runtime.store.digests, 'stale');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  onTestFinished(() => {
    closer.abort();
    vi.useRealTimers();
  });
  const digester = startDigester(runtime, () => {}, closer.signal);
  await vi.advanceTimersByTimeAsync(600_000);
  expect(stale).not.toHaveBeenCalled();

  await heddle.start({ workflow: 'hello' });
  await vi.advanceTimersByTimeAsync(600_000);
  await digester.settled();
  expect(stale).toHaveBeenCalledTimes(1);
});
