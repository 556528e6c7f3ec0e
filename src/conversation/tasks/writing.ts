import { showAnswer } from '../../values/show.ts';
import { stepsFrom } from '../../workflow/flow.ts';
import { type Draft, log, placeOf, workflowOf } from '../draft.ts';
import { refuseAction } from '../model-steps/open-steps.ts';
import { lines, phrase, tell } from '../speech/outbox.ts';
import { describeCall, fieldLine, titleOf } from '../speech/showing.ts';
import { type Agreement, isUnderWay, type Task, type Write } from '../task.ts';
import { type Change, restated, wordsNow } from '../writes/changes.ts';
import { canAsk, checkWrite } from '../writes/check.ts';
import { unconfirmedAmong } from '../writes/guesses.ts';
import type { Objection } from '../writes/rules.ts';
import { testedBy, union } from '../writes/sources.ts';
import { askConsent, sourcesAt } from './agreements.ts';
import { toolsCalled } from './ending.ts';
import { askTeamAgain } from './experts.ts';
import { markOld, outdateFacts } from './facts.ts';
import { handOff } from './hand-off.ts';
import { settleRetyped } from './secrets.ts';

/** Asks the customer for a consent again, or with none to go by, whether to go on. */
function askAgain(
  draft: Draft,
  task: Task,
  write: Write,
  consent: Agreement | undefined,
  changes: readonly Change[],
): void {
  const approved = task.agreements.some(({ kind, standing }) => kind === 'approval' && standing === 'open');
  const listed = changes.flatMap(({ field, value, old }) => {
    if (old.value === undefined) return [];
    const shown = { value: showAnswer(field, value, draft.setting), old: showAnswer(field, old.value, draft.setting) };
    return fieldLine(field, phrase(draft, 'changedFrom', shown));
  });
  const changed = consent !== undefined && changes.length > 0;
  const lead = approved && !changed ? 'approved' : consent && listed.length === 0 ? 'checkAgain' : undefined;
  askConsent(draft, task, {
    purpose: { type: 'renewal', agreement: consent?.serial },
    text: changed ? wordsNow(draft, task, consent, changes) : (consent?.text ?? phrase(draft, 'goAhead')),
    lead: lead && phrase(draft, lead),
    above: listed.length > 0 ? lines(phrase(draft, 'changedSince'), ...listed) : undefined,
    sources: union(
      changes.map(({ serial }) => serial),
      consent && sourcesAt(restated(task, consent, changes)),
    ),
    guesses: task.role === 'verify' ? [] : unconfirmedAmong(task, write.sources, testedBy(task)),
  });
}

/** The consent that a write rests on: the last that showed something of it, or else the first that is still open. */
function consentFor(task: Task, { sources }: Write): Agreement | undefined {
  const open = task.agreements.filter(({ kind, standing }) => kind === 'consent' && standing === 'open');
  return (
    open.findLast(({ basis, call }) => call || basis.some(({ shown, serial }) => shown && sources.includes(serial))) ??
    open[0]
  );
}

function askAboutChoice(draft: Draft, task: Task, write: Write): void {
  const { tool, args } = write.call;
  if (canAsk(task)) {
    askConsent(draft, task, {
      purpose: { type: 'call', tool, args },
      text: lines(describeCall(draft, write.call), phrase(draft, 'shallI')),
      sources: write.sources,
      guesses: unconfirmedAmong(task, write.sources, testedBy(task)),
    });
    return;
  }
  task.wait = undefined;
  const need = refuseAction(
    draft,
    task,
    { type: 'call', tool, args },
    `${tool} needs the customer's yes, and they can no longer be asked.`,
  );
  if (need?.kind === 'hand-off') handOff(draft, need);
}

function answerObjection(draft: Draft, task: Task, write: Write, objection: Objection): void {
  switch (objection.rule) {
    case 'changed': {
      const { agreement, changes } = objection;
      if (agreement.kind === 'approval') askTeamAgain(draft, task, write, agreement, changes);
      else askAgain(draft, task, write, agreement, changes);
      break;
    }
    case 'retyped':
      settleRetyped(draft, task, objection.answer, objection.same);
      break;
    case 'guessed':
      askConsent(draft, task, {
        purpose: { type: 'guesses' },
        above: task.guessed ? phrase(draft, 'youAsked', { task: titleOf(workflowOf(draft.context, task)) }) : undefined,
        text: phrase(draft, 'isThatRight'),
        sources: [],
        guesses: objection.guesses,
      });
      break;
    case 'in-doubt':
      askAgain(draft, task, write, consentFor(task, write), []);
      break;
    case 'model-chose':
      askAboutChoice(draft, task, write);
  }
}

/** A tool that the task's pinned workflows still call and that no longer exists. Half of a change is worse than none. */
function missingTool({ context }: Draft, task: Task): string | undefined {
  if (task.lastWrite !== undefined || !isUnderWay(task)) return undefined;
  // The current versions have passed `check` against the current tools.
  const current = context.workflows.pins(task.workflow);
  if (Object.entries(task.pins).every(([name, hash]) => current[name] === hash)) return undefined;
  const steps = task.frames.flatMap(({ hash, line }) => stepsFrom(context.workflows.pinned(hash), line));
  return toolsCalled(context, task, steps).find((tool) => !Object.hasOwn(context.tools, tool));
}

/** The one way to a write. If the check lets it, its intent is recorded, and is committed before the call is made. */
export function startWrite(draft: Draft, task: Task, write: Write): void {
  const { call } = write;
  const { tool, args, key } = call;
  const missing = missingTool(draft, task);
  if (missing !== undefined) {
    tell(draft, 'failed');
    handOff(draft, {
      reason: `${task.workflow} needs the tool ${missing}, which no longer exists, so nothing was changed.`,
    });
    return;
  }
  const objection = checkWrite(draft, task, write);
  if (objection) {
    log(draft, 'write.held', { ...placeOf(draft, task), tool, reason: objection.rule });
    task.wait = { kind: 'write', ...write, factsReread: false };
    answerObjection(draft, task, write, objection);
  } else if (!write.factsReread && isUnderWay(task) && markOld(draft, task)) {
    task.wait = { kind: 'write', ...write, factsReread: true };
  } else {
    log(draft, 'tool.intent', { ...placeOf(draft, task), tool, args, key }, 'heddle', `tool:${tool}`);
    if (task.role === 'request') outdateFacts(draft, task);
    draft.state.pending = { type: 'call', call };
  }
}
