import { showAnswer } from '../../values/show.ts';
import { type Draft, log, placeOf } from '../draft.ts';
import { refuseAction } from '../model-steps/open-steps.ts';
import { lines, phrase, tell } from '../speech/outbox.ts';
import { describeCall, fieldLine } from '../speech/showing.ts';
import { type Agreement, isUnderWay, type Task, type Write } from '../task.ts';
import { type Change, wordsNow } from '../writes/changes.ts';
import { canAsk, checkWrite } from '../writes/check.ts';
import { unconfirmedAmong } from '../writes/guesses.ts';
import type { Objection } from '../writes/rules.ts';
import { sourcesOf, testedBy, union } from '../writes/sources.ts';
import { askConsent } from './agreements.ts';
import { stepsFrom, toolsCalled } from './ending.ts';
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
  const listed = changes.map(({ field, value, was }) => {
    const shown = { value: showAnswer(field, value, draft.setting), old: showAnswer(field, was, draft.setting) };
    return fieldLine(field, phrase(draft, 'changedFrom', shown));
  });
  const text = consent ? wordsNow(draft, task, consent, changes) : phrase(draft, 'goAhead');
  const live = task.frames.find(({ id }) => id === consent?.step?.frame);
  const unchanged = changes.length === 0 && (!consent || text === consent.text);
  askConsent(draft, task, {
    purpose: { type: 'renewal', agreement: consent?.serial },
    text,
    lead:
      unchanged && approved
        ? phrase(draft, 'approved')
        : consent && listed.length === 0
          ? phrase(draft, 'checkAgain')
          : undefined,
    above: listed.length > 0 ? lines(phrase(draft, 'changedSince'), ...listed) : undefined,
    sources: union(
      changes.flatMap(({ serial }) => serial ?? []),
      live && sourcesOf(live, Object.keys(consent?.step?.values ?? {})),
    ),
    guesses: task.role === 'verify' ? [] : unconfirmedAmong(task, write.sources, testedBy(task)),
  });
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
        text: phrase(draft, 'isThatRight'),
        sources: [],
        guesses: objection.guesses,
      });
      break;
    case 'in-doubt':
      askAgain(
        draft,
        task,
        write,
        task.agreements.findLast(({ kind, standing }) => kind === 'consent' && standing === 'open'),
        [],
      );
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
