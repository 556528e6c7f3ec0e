import { readFileSync } from 'node:fs';
import { defineConfig } from 'heddle';
import { Database } from './records.ts';
import { toolsFor } from './tools.ts';

const db = Database.parse(JSON.parse(readFileSync(new URL('data.json', import.meta.url), 'utf8')));

export default defineConfig({
  tools: toolsFor(db),
  timeZone: 'America/New_York',
  phrases: { greeting: 'Welcome to Larkspur Goods. How can I help?' },
});
