import { ToolFailure } from 'heddle';
import { z } from 'zod';

const text = z.string();
const lesson = z.object({ id: text, topic: text, starts: text, teacher_id: text });
const slot = z.object({ id: text, label: text, free: z.boolean(), fee: z.number().describe('In dollars') });
const read = (input, outputSchema, execute, customer = false) => ({
  effect: 'read',
  customer,
  inputSchema: z.object(input),
  outputSchema,
  execute,
});
const found = (matches) => {
  if (!matches) throw new ToolFailure('No such student.');
  return 's1';
};

/** The tools of the language school in the importer's examples. Its one student's phone number is 212 555 0142. */
export const schoolTools = {
  find_by_phone: read({ phone: text }, text, ({ phone }) => found(phone.endsWith('0142'))),
  find_by_birth: read({ surname: text, born: text }, text, ({ surname }) => found(surname === 'Okafor')),
  get_student: read(
    { student_id: text },
    z.object({ course_ids: z.array(text) }),
    () => ({ course_ids: ['C1', 'C2'] }),
    'student_id',
  ),
  get_course: read(
    { course_id: text },
    z.object({ course_id: text, subject: text, status: z.enum(['active', 'finished']), lessons: z.array(lesson) }),
    ({ course_id }) => ({
      course_id,
      ...(course_id === 'C1' ? { subject: 'Greek', status: 'active' } : { subject: 'Welsh', status: 'finished' }),
      lessons: ['Verbs', 'Numbers'].map((topic, at) => ({
        id: `L${at}`,
        topic,
        starts: `2999-01-0${at + 1}T10:00:00Z`,
        teacher_id: 't',
      })),
    }),
  ),
  get_timetable: read({ teacher_id: text }, z.object({ slots: z.record(text, slot) }), () => ({
    slots: {
      a: { id: 'a', label: 'Morning', free: true, fee: 0 },
      b: { id: 'b', label: 'Evening', free: true, fee: 5 },
    },
  })),
  move_lessons: {
    description: 'Moves lessons to other slots',
    customer: false,
    inputSchema: z.object({ course_id: text, lesson_ids: z.array(text), slot_ids: z.array(text) }),
    execute: () => ({}),
  },
};
