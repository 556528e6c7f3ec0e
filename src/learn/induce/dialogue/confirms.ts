// Where a learned workflow asks for consent.
import { own } from '../../../json.ts';
import { secretKindOf } from '../../../secrets/fields.ts';
import { sentencesOf } from '../../said.ts';
import type { Sources } from '../../sources.ts';
import { allOf, bindsOf, type Call, type Draft, type Drafts, isRead, readsOf } from '../draft.ts';
import type { Trace } from '../trace.ts';
import { isMoney } from './answers.ts';
import { type Detail, findTerms, listDetails, wordConfirm } from './confirm-words.ts';
import { CONSENT } from './wording.ts';

/** The sources and terms that the customer has agreed to; `undefined` while they have agreed to nothing. */
type Agreed = readonly string[] | undefined;

/** What a customer can be told of a write. */
type Told = { readonly tool: string; readonly details: readonly Detail[]; readonly terms: readonly string[] };

const readsAny = (names: readonly string[], source: string) => names.some((name) => isRead(name, source));
const shownBy = (text: string) => [...(text.match(/(?<=\{)[\w.]+(?=\})|\d+(?:\.\d+)?/g) ?? []), ...sentencesOf(text)];
const boundIn = (steps: Drafts) => allOf(steps).flatMap(bindsOf);
const holds = (step: Draft, ...kinds: Draft['kind'][]) => allOf([step]).some(({ kind }) => kinds.includes(kind));

/**
 * The steps with consent for their writes. All that is to be written between two questions is agreed to before the first
 * of it, so that a no leaves nothing half done, and each `Confirm` shows the values that its writes use.
 */
export function withConfirms(steps: Drafts, traces: readonly Trace[], sources: Sources, isConfirmed = false): Drafts {
  const asks = allOf(steps).filter((step) => step.kind === 'ask');
  const asked = asks.map(({ name }) => name);
  const secrets = asks.filter((step) => secretKindOf({ ...step, question: step.text })).map(({ name }) => name);
  const unbound = new Set(boundIn(steps));
  const isWrite = (step: Draft): step is Call =>
    step.kind === 'call' && (own(sources.tools, step.tool)?.effect ?? 'write') === 'write';

  /** What can be told of a write while some variables are `unknown`. */
  function tell(write: Call, unknown: readonly string[]): Told {
    const details = listDetails(write, asked, traces).filter(
      ({ source }) => !readsAny([...secrets, ...unknown], source),
    );
    const said = findTerms(write.tool, traces, sources);
    const isSayable = said && !readsAny([...unbound, ...unknown], readsOf({ kind: 'say', text: said }));
    return { tool: write.tool, details, terms: isSayable ? [said] : [] };
  }

  const isPriced = ({ details, terms }: Told) => terms.length > 0 || details.some(({ name }) => isMoney(name));

  /** Whether a write has a price, an answer or terms that no consent covers. */
  function needsMore({ details, terms }: Told, agreed: readonly string[]): boolean {
    const weighty = details.filter(({ name, source }) => isMoney(name) || readsAny(asked, source));
    return [...weighty.map(({ source }) => source), ...terms].some((each) => !agreed.includes(each));
  }

  /** The steps that get consent for a stretch with no question in it, and the `Set` steps that they take out of it. */
  function confirmAhead(stretch: Drafts, start: Agreed): { steps: Drafts; moved: Drafts; agreed: Agreed } {
    const agreed = [...(start ?? [])];
    const confirm = (writes: readonly Told[], known: readonly string[]): Draft => {
      const terms = [...new Set(writes.flatMap((write) => write.terms))].filter((each) => !known.includes(each));
      agreed.push(...terms, ...writes.flatMap(({ details }) => details.map(({ source }) => source)));
      return { kind: 'confirm', text: wordConfirm(writes, terms) };
    };
    const [unknown, moved, forks]: [string[], Draft[], Draft[]] = [[], [], []];
    const certain: Told[] = [];
    for (const [at, step] of stretch.entries()) {
      const isKnown = !readsAny(unknown, readsOf(step));
      const earlier = allOf(stretch.slice(0, at));
      if (step.kind === 'set' && isKnown && !earlier.some((each) => isRead(step.name, readsOf(each)))) moved.push(step);
      else {
        if (isWrite(step)) certain.push(tell(step, unknown));
        if (step.kind === 'if' && isKnown && typeof step.condition !== 'string' && (at > 0 || !holds(step, 'stop'))) {
          const known = [...agreed];
          const arm = (block: Drafts): Drafts => {
            const writes = block.filter(isWrite).map((write) => tell(write, [...unknown, ...boundIn(block)]));
            return writes.some((write) => needsMore(write, known)) ? [confirm(writes, known)] : [];
          };
          // After a way out, the steps that follow are the other arm.
          const following = step.steps.at(-1)?.kind === 'stop' ? stretch.slice(at + 1) : [];
          const exit = following.findIndex((each) => holds(each, 'stop'));
          const others = [...step.otherwise, ...following.slice(0, exit < 0 ? undefined : exit)];
          const fork = { ...step, steps: arm(step.steps), otherwise: arm(others) };
          if (fork.steps.length + fork.otherwise.length > 0) forks.push(fork);
        }
        unknown.push(...boundIn([step]));
      }
      // What follows a way out is not sure to be done.
      if (holds(step, 'stop')) break;
    }
    const main = certain.some((write) => !start || needsMore(write, start)) ? [confirm(certain, [...agreed])] : [];
    // With no write that is certain and no consent yet, each branch gets its own where it stands.
    if (main.length === 0 && (!start || forks.length === 0)) return { steps: [], moved: [], agreed: start };
    return { steps: [...moved, ...main, ...forks], moved, agreed };
  }

  function walk(block: Drafts, start: Agreed): { steps: Drafts; agreed: Agreed } {
    const result: Draft[] = [];
    let agreed = start;
    let rest = block;
    for (let [step] = rest; step; [step] = rest) {
      const writes = allOf([step]).filter(isWrite);
      if (writes.length > 0 && !holds(step, 'ask', 'confirm')) {
        const end = rest.findIndex((other) => holds(other, 'ask', 'confirm'));
        const ahead = confirmAhead(end < 0 ? rest : rest.slice(0, end), agreed);
        result.push(...ahead.steps);
        rest = rest.filter((each) => !ahead.moved.includes(each));
        agreed = ahead.agreed;
      } else if (!agreed && writes.some((write) => isPriced(tell(write, [])))) {
        // A branch that asks and then charges must not come before the consent to what the charge is for.
        const unknown = boundIn(rest);
        const ahead = confirmAhead(
          rest.filter((each) => isWrite(each) && !readsAny(unknown, readsOf(each))).slice(0, 1),
          agreed,
        );
        result.push(...ahead.steps);
        agreed = ahead.agreed;
      }
      rest = rest.slice(1);
      for (const name of bindsOf(step)) unbound.delete(name);
      const rebound = bindsOf(step);
      agreed &&= agreed.filter((source) => !readsAny(rebound, source));
      if (step.kind === 'confirm') agreed = [...(agreed ?? []), ...shownBy(step.text)];
      if (step.kind === 'ask' && step.type === 'yes/no' && CONSENT.test(step.text))
        agreed &&= [...agreed, ...shownBy(step.text)];
      if (step.kind === 'for-each') result.push({ ...step, steps: walk(step.steps, agreed).steps });
      else if (step.kind === 'if') {
        const [taken, otherwise] = [walk(step.steps, agreed), walk(step.otherwise, agreed)];
        const going = [taken, otherwise].filter((arm) => arm.steps.at(-1)?.kind !== 'stop');
        const [first, second] = [going[0]?.agreed, going.at(-1)?.agreed];
        agreed = first && second && first.filter((source) => second.includes(source));
        result.push({ ...step, steps: taken.steps, otherwise: otherwise.steps });
      } else result.push(step);
    }
    return { steps: result, agreed };
  }

  return walk(steps, isConfirmed ? [] : undefined).steps;
}
