import { defineConfig } from 'heddle';
import * as tools from './tools.ts';

export default defineConfig({
  tools,
  phrases: { greeting: 'Welcome to Fellside Outdoors. I can track, return or exchange an order.' },
  server: { anonymous: true, origins: ['http://localhost:8000'] },

  samples: [
    {
      customerId: '1',
      note: 'ada@example.com, code 246810. Has a rain jacket, a tent that needs a supervisor, and a torch on its way.',
      says: ['I want to return something', '246810', 'The rain jacket', 'It leaks', 'yes'],
    },
    {
      customerId: '2',
      note: 'ben@example.com, code 135790. Has new boots, and socks that are too old to return.',
      says: ['I need a different size', '135790', 'The boots', '11', 'yes'],
    },
  ],
});
