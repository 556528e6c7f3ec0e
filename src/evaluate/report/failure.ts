import type { Entry } from '../experiments/transcript.ts';
import type { SequenceEntry } from '../metrics/sequence.ts';
import { html, type Markup } from './markup.ts';
import type { ScoredTrial } from './summary.ts';

const MAX_RESULT_LENGTH = 400;

const ENDINGS = {
  agent: 'The agent ended the conversation.',
  customer: 'The customer left.',
  turns: 'The conversation reached its limit of turns.',
};

const agentIn = (entry: string) => entry.replace(/^agent: /, '');

/** A call, with the arguments marked in which it differs from another call of the same tool. */
function callOf(entry: SequenceEntry, other?: SequenceEntry): Markup {
  if (typeof entry === 'string') return html`a hand-over to <code>${agentIn(entry)}</code>`;
  const rival =
    typeof other === 'object' && other.tool === entry.tool ? new Map(Object.entries(other.args ?? {})) : undefined;
  const args = Object.entries(entry.args ?? {}).map(([name, value], at) => {
    const pair = `${name}: ${JSON.stringify(value)}`;
    const differs = rival && JSON.stringify(rival.get(name)) !== JSON.stringify(value);
    return html`${at > 0 && ', '}${differs ? html`<mark>${pair}</mark>` : pair}`;
  });
  return html`<code>${entry.tool}(${args})</code>`;
}

function headline(made: SequenceEntry | undefined, wanted: SequenceEntry | undefined): string {
  const name = (entry: SequenceEntry) =>
    typeof entry === 'string' ? `the hand-over to ${agentIn(entry)}` : entry.tool;
  if (made === undefined) return `stopped before ${name(wanted ?? '')}`;
  if (wanted === undefined) return `went on to ${name(made)} after the end`;
  return name(made) === name(wanted) ? `wrong arguments to ${name(made)}` : `${name(made)} in place of ${name(wanted)}`;
}

function lineOf(entry: Entry, wrong: boolean): Markup {
  const line = (who: string, what: Markup | string) =>
    html`<li class="${wrong ? 'wrong' : entry.type}"><small>${who}</small><span>${what}</span></li>`;
  switch (entry.type) {
    case 'agent':
      return line('Now with', entry.name);
    case 'customer':
      return line('Customer', entry.text);
    case 'said':
      return line('Agent', entry.text);
    case 'error':
      return line('Error', entry.text);
    case 'call': {
      const result = JSON.stringify(entry.result ?? null);
      const shown = result.length > MAX_RESULT_LENGTH ? `${result.slice(0, MAX_RESULT_LENGTH)}…` : result;
      return line('Call', html`${callOf(entry)}${result !== 'null' && html` <code class="soft">→ ${shown}</code>`}`);
    }
  }
}

/** A failed conversation. It opens on its first wrong call, with what came before that folded away. */
export function failureOf(run: ScoredTrial, open: boolean): Markup {
  const { entries, firstWrong = 0, personalized, verdict } = run;
  const [made, wanted] = [run.generated[firstWrong], run.ground_truth[firstWrong]];
  const wrong = entries.filter(({ type }) => type === 'agent' || type === 'call')[firstWrong];
  const at = wrong ? entries.indexOf(wrong) : entries.length;
  const from = Math.max(0, at - 3);
  const log = (some: readonly Entry[]) =>
    html`<ol class="log">${some.map((entry) => lineOf(entry, entry === wrong))}</ol>`;
  const fold = (title: string, body: Markup) =>
    html`<details><summary class="soft">${title}</summary>${body}</details>`;
  return html`<details class="failure"${open && html` open`}>
<summary><span class="tag" style="background: var(--${run.method})">${run.method}</span> <b>${headline(made, wanted)}</b>
<small>${run.workflow} · ${run.profile} · ${run.model}${run.trial > 1 && ` · try ${run.trial}`}</small></summary>
<div><div class="pair">
<div class="wanted"><small>The workflow calls for</small>${wanted === undefined ? 'nothing more' : callOf(wanted, made)}</div>
<div class="made"><small>The agent made</small>${made === undefined ? `no further call. ${ENDINGS[run.ending]}` : callOf(made, wanted)}</div>
</div>
${from > 0 && fold('Earlier in the conversation', log(entries.slice(0, from)))}
${log(entries.slice(from))}
${fold('All that the workflow calls for', html`<ol>${run.ground_truth.map((entry) => html`<li>${callOf(entry)}</li>`)}</ol>`)}
${personalized && fold('The personalized workflow', html`<p>${personalized.doubt && `The whole one was used: ${personalized.doubt}`} ${verdict?.reason}</p><pre><code>${personalized.text}</code></pre>`)}
</div></details>`;
}
