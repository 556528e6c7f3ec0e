import { expect, it } from 'vitest';
import { checkExposure, serverSettingsOf } from './settings.ts';

it('refuses a key that can be guessed, unless only this machine reaches the server', () => {
  const [weak, strong] = ['changeme', 'k'.repeat(64)].map((key) => serverSettingsOf({}, key));
  for (const host of ['0.0.0.0', '::', 'support.example']) {
    expect(() => checkExposure(weak, host)).toThrow(/HEDDLE_API_KEY has under \d+ characters.*openssl rand/);
    expect(() => checkExposure(strong, host)).not.toThrow();
  }
  for (const host of ['127.0.0.1', 'localhost', '::1']) expect(() => checkExposure(weak, host)).not.toThrow();
});
