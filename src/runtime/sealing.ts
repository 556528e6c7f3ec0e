import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { TAG_LETTERS } from '../secrets/handles.ts';

/** AES-256-GCM, bound to the record's name so that a sealed secret cannot be moved to another conversation. */
export function createSealer(passphrase: string) {
  const key = Buffer.from(hkdfSync('sha256', passphrase, 'heddle', 'secrets', 32));
  return {
    seal(name: string, secret: string): string {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(name));
      const body = Buffer.concat([cipher.update(secret), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
    },
    open(name: string, sealed: unknown): string | undefined {
      try {
        const bytes = Buffer.from(String(sealed), 'base64');
        const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12), { authTagLength: 16 });
        decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(12, 28));
        return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
      } catch {
        // Absent, or sealed under another key: the customer is asked again.
        return undefined;
      }
    },
  };
}

/**
 * Makes the tags of handles. One secret has one tag within a stream, so that two can be compared, and without the key a
 * tag tells nothing of its secret. With no passphrase, the key is this process's own.
 */
export function createTagger(passphrase: string | undefined): (stream: string, secret: string) => string {
  const key = passphrase ? Buffer.from(hkdfSync('sha256', passphrase, 'heddle', 'handles', 32)) : randomBytes(32);
  const lettersFor = (text: string, count: number) => {
    const digest = createHmac('sha256', key).update(text).digest();
    return String.fromCharCode(...digest.subarray(0, count).map((byte) => 97 + (byte % 26)));
  };
  const keyName = lettersFor('', TAG_LETTERS.key);
  return (stream, secret) => keyName + lettersFor(`${stream} ${secret}`, TAG_LETTERS.secret);
}
