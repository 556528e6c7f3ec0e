// What a model is told of the workflow format. `reference.test.ts` holds it to the parser and to `check`.

/** Every step form, type and function, briefly. */
export const FORMAT = `A workflow is Markdown: YAML front matter, then list items that code runs from top to bottom. One step a line. Use "-" markers, and nest by two spaces.

Steps:
- Say "Text with {expr}."
- Ask "Question?" as \`name\` (type), where \`expr\` else "Why not."   (where is optional)
- Ask "Question?" for:   (nested under it: - \`name\` (type) "Its own question?"). With for, until \`expr\`: it stops once that holds, and the rest are null
- Confirm "Shall I?"   (a no ends the workflow)
- Call \`tool(a: expr, b)\` as \`result\`.   (b is short for b: b)
- Set \`name\` to \`expr\`.
- If \`expr\`:  /  Otherwise, if \`expr\`:  /  Otherwise:   (siblings)
- For each \`item\` in \`expr\`:  /  Repeat up to 3 times:  /  Stop repeating.
- Go to [Heading](#heading).   (forward only)
- Run \`workflow(a: expr)\` as \`result\`.   (only one that the project already has)
- Ask \`team\` "May I?" as \`approved\` (yes/no).   (staff; test the answer)
- Hand off to \`team\` "Reason."
- Stop.  /  Stop with \`expr\`.  /  Do nothing.  /  Mark as verified.
Handlers nest under their step, and then the next step runs: "If it fails:" (Call, Run, Ask; the step's result is then null, and error.message is bound), "If declined:" (Confirm), "If nobody answers in 2 hours:" (Ask a team). Steps under the headings "On failure" and "Finally" run after an unhandled failure, and at the end.
Any other item is an open step, left to a model. Use one only for judgement that no question or expression can give.

Types: text, yes/no, number, integer, money, currency, date (YYYY-MM-DD), time, email, phone, code, card, secret (these three can only be passed to tools), address (has the texts street, line2, city, state, zip_code and country, as the customer or their records give them; line2 may be empty), one of "a", "b" (likewise some of), one of \`list\`, shown as "{it.field}" (gives the element; some of gives a list). An empty list, or "none of these", fails the Ask. Two elements that are alike are two options. An answer that a where refuses is asked for again.

Expressions are CEL over JSON: a.b, a[0], a[key], [1], {"k": 1}, ! - * / % + < <= > >= == != in && || ?:. Write texts in 'single quotes'. + joins two lists or two texts, never a text and a number. Variables are visible in the whole workflow. An unset variable or absent field is null, which only == and != accept. customer_id is the verified customer. In a text, {"\\n"} breaks the line.
Functions: size(x), sum(list), min(list), max(a, b), round(x, 2), join(list, ', '), values(object), keys(object), has(a.b), list.map(x, expr), list.filter(x, test), list.exists(x, test), list.all(x, test), list.sortBy(x, key), sort(list), reverse(list), flatten(list), distinct(list), range(n) (0 to n-1), x.contains(y), text.startsWith(t), text.endsWith(t), text.split(t), text.replace(a, b), lower(text), upper(text), today(), now(), days_between(a, b), hours_between(a, b), and for showing, money(x), date(x) and time(x), which give text.`;

/** What makes a workflow serve customers well. */
export const CRAFT = `At run time a model reads the customer's messages with their records in view. It starts one task for each record concerned, picking workflows by description, and answers your questions from what the customer has said, so a well-served customer sees little but the Confirm. It answers questions about their data at any step, lets them edit a Confirm, and takes up their fallback after a refusal. Write none of that yourself: no greeting, menu, "anything else?" or loop over several requests.

- Front matter: title (starts with a verb), description (at most 240 characters: what it does, to which records, its hard limits, and what it would block, so that tasks are put in a good order), and four or five examples of what customers say. Put these in double quotes.
- Never ask the customer to type an id. Fetch their own records from customer_id, and have them pick with one of: that is the check of ownership. Offer all of them, then test the one picked, so that a refusal can give its reason.
- Options are whole records that have their id as a top-level field. A label has, briefly, all that one may choose by: name, attributes, status, price, id. Never show a whole object; use join(values(x), ', ').
- Tools may check nothing. Enforce each rule by an If, a where or a filter of the options, as early as its facts are known. Test that a list is not empty before you offer it.
- To refuse, Say why and Stop. Hand off only where the policy calls for a person.
- Ask only for what a tool or rule needs and no record holds. Where a list has one element, take it without asking. Where an argument has an enum, offer exactly its values. Compute amounts yourself, and round them.
- For several items, ask once with some of. Get each one's details or replacement in a For each whose question names the item, and collect them in a list that starts as []. Leave out an item that has no replacement or whose Ask fails, say so, and stop only if none is left. For new records, loop over range(count) with an Ask … for:. Then write once.
- Put one Confirm just before each write. It shows every value that is written, by name and id, the totals, who pays or gets what and how, and any reminder that the policy demands. Give each item of a list its own line.
- After the write, Say what was done and what happens next, with the amounts. Give the write an "If it fails:" that says why and stops.
- Speak as a person would, and never name a tool.`;

/** A task of an invented language school. */
export const TASK_EXAMPLE = `---
title: "Move lessons"
description: "Moves lessons of one active course to other free slots with the same teacher. Not within 24 hours of a lesson, and never to another course."
examples:
  - "I can't make my Tuesday class"
---

- Call \`get_student(student_id: customer_id)\` as \`student\`.
- Set \`courses\` to \`[]\`.
- For each \`id\` in \`student.course_ids\`:
  - Call \`get_course(course_id: id)\` as \`found\`.
  - Set \`courses\` to \`courses + [found]\`.
- If \`size(courses) == 0\`:
  - Say "You have no course with us."
  - Stop.
- Ask "Which course is it?" as \`course\` (one of \`courses\`, shown as "{it.course_id}: {it.subject}, {it.status}").
- If \`course.status != 'active'\`: <!-- rule 2 -->
  - Say "That course is {course.status}, and only an active course's lessons can be moved."
  - Stop.
- Ask "Which lessons shall I move?" as \`lessons\` (some of \`course.lessons\`, shown as "{it.topic}, {date(it.starts)}"), where \`lessons.all(l, hours_between(now(), l.starts) >= 24)\` else "A lesson can't be moved in its last 24 hours." <!-- rule 3 -->
- Set \`moves\` to \`[]\`.
- For each \`lesson\` in \`lessons\`:
  - Call \`get_timetable(teacher_id: lesson.teacher_id)\` as \`timetable\`.
  - Set \`free\` to \`values(timetable.slots).filter(s, s.free)\`. <!-- rule 4, 5 -->
  - Ask "When would you like {lesson.topic} instead?" as \`slot\` (one of \`free\`, shown as "{it.label}, {money(it.fee)}").
    - If it fails:
      - Say "Its teacher has no other free slot, so {lesson.topic} stays where it is."
  - If \`slot != null\`:
    - Set \`moves\` to \`moves + [{"lesson": lesson, "slot": slot}]\`.
- If \`size(moves) == 0\`:
  - Stop.
- Set \`fee\` to \`round(sum(moves.map(m, m.slot.fee)), 2)\`.
- Set \`summary\` to \`join(moves.map(m, m.lesson.topic + ' (' + m.lesson.id + ') to ' + m.slot.label + ' (' + m.slot.id + ')'), '; ')\`.
- Confirm "In course {course.course_id}, I will move {summary}. {fee > 0 ? money(fee) + ' goes on your next invoice' : 'There is no fee'}. Shall I go ahead?" <!-- rule 1 -->
- Call \`move_lessons(course_id: course.course_id, lesson_ids: moves.map(m, m.lesson.id), slot_ids: moves.map(m, m.slot.id))\`.
  - If it fails:
    - Say "I couldn't move them: {error.message}"
    - Stop.
- Say "Done: I have moved {summary}, for {money(fee)}."`;

/** That school's verification. */
export const VERIFICATION_EXAMPLE = `---
description: "Finds the student by phone number, or by surname and date of birth"
role: verify
---

- Repeat up to 3 times:
  - Ask "To find you, may I have your phone number, or your surname and date of birth?" for, until \`phone != null || (surname != null && born != null)\`:
    - \`phone\` (phone) "What is your phone number?"
    - \`surname\` (text) "What is your surname?"
    - \`born\` (date) "What is your date of birth?"
  - If \`phone != null\`:
    - Call \`find_by_phone(phone)\` as \`customer_id\`.
      - If it fails:
        - Do nothing.
  - Otherwise:
    - Call \`find_by_birth(surname, born)\` as \`customer_id\`.
      - If it fails:
        - Do nothing.
  - If \`customer_id != null\`:
    - Mark as verified. <!-- rule 6 -->
    - Stop.
  - Say "I can't find anyone with those details."
- Hand off to \`support\` "Not identified in three tries."`;
