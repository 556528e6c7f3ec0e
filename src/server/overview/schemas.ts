import { z } from 'zod';

const day = z.iso.date().refine((text) => text >= '1970', 'Give a day from 1970 on');

/** Days in the project's time zone. */
export const PeriodQuery = z.object({
  days: z.coerce.number().int().min(1).max(366).default(7).describe('The length of the period, unless `from` is given'),
  from: day.optional().describe('The first day'),
  to: day.optional().describe('The last day. Today unless given'),
});

/** Days, both included. */
export const Period = z.object({ from: z.string(), to: z.string() });
export type Period = z.infer<typeof Period>;

/** Whether every conversation has been counted. */
export const upToDate = z.boolean().describe('False while older conversations are still being counted');

const measure = z.number().nullable().describe('Null when there is nothing to take a mean or a share of');
const counts = z.record(z.string(), z.number());
const ranking = z.array(z.object({ label: z.string(), count: z.number() }));

/** One headline number, beside that of the period before. */
export const Figure = z.object({
  counted: z.string().describe('Give it to `GET /v1/conversations` for the conversations behind the figure'),
  name: z.string(),
  how: z.string().describe('How it is counted'),
  unit: z.enum(['count', 'mean', 'ms', 'share']),
  value: measure,
  previous: measure,
});
export type Figure = z.infer<typeof Figure>;

/** How a period went. */
export const Overview = z.object({
  period: Period,
  previous: Period,
  timeZone: z.string(),
  upToDate,
  figures: z.array(Figure),
  days: z.array(z.object({ label: z.string(), counts })).describe('Conversations, and tasks by outcome'),
  workflows: z.array(z.object({ label: z.string(), counts })).describe('Tasks by outcome'),
  handOffs: ranking.describe('The commonest reasons. Their `counted` is `hand-off`'),
  leftAt: ranking.describe('The steps where most tasks were abandoned. Their `counted` is `left`'),
});
export type Overview = z.infer<typeof Overview>;
