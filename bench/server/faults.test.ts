import { expect, it } from 'vitest';
import { findPooler } from '../../test/cluster.ts';
import { describeWithCluster } from '../../test/stores.ts';
import { audit } from './audit.ts';
import { runFaults } from './faults.ts';

describeWithCluster('two workers on PostgreSQL', () => {
  it('lose and repeat nothing when one is killed, one is paused past its lease and the database restarts', async () => {
    const faults = ['kill', 'pause', 'database'];
    // Through PgBouncer where there is one, which is the harder case.
    const pooled = findPooler() !== undefined;
    const result = await runFaults({
      conversations: 48,
      faults,
      pooled,
      leaseMs: 1000,
      signal: AbortSignal.timeout(150_000),
    });
    expect(result.broken).toEqual([]);
    expect(result.paid + result.handedOff).toBe(48);
    expect(result.paid).toBeGreaterThan(0);
    expect(result.retries).toBeGreaterThan(0);
  }, 180_000);
});

it('the audit notices a lost message, a second payment and a conversation left waiting', () => {
  const account = { customer: 'u1', amount: 5, sent: [{ id: 'm0', text: 'yes' }] };
  const payment = { customer: 'u1', amount: 5, pid: 1 };
  expect(audit(account, { events: [], status: 'waiting' }, [payment, payment])).toEqual([
    'u1: a message was lost, or handled twice',
    'u1: a message has no reply, or two',
    'u1: the write was repeated',
    'u1: it is waiting, neither paid nor handed off with its unknown outcome',
  ]);
});
