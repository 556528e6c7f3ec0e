import { defineConfig } from 'heddle';
import { TIME_ZONE } from './calendar.ts';
import { sampleData } from './sample-data.ts';
import { toolsFor } from './tools.ts';

export default defineConfig({
  tools: toolsFor(sampleData(new Date())),
  timeZone: TIME_ZONE,
  phrases: { greeting: 'Welcome to Kestrel Air. I can book, change or cancel a trip.' },

  samples: [
    {
      customerId: 'nora_quill_1001',
      note: 'A gold member. Has an insured trip for two, one whose return we cancelled, and a flight that is delayed today.',
      says: ['I want to upgrade my cabin', 'QX7M2A', 'business', 'yes'],
    },
    {
      customerId: 'omar_vance_1002',
      note: 'A regular member. Has a basic economy ticket, and a trip that he booked two hours ago.',
      says: ['I want to cancel my trip', 'RV8N1S', 'a change of plan', 'yes'],
    },
  ],
});
