import { dotsFor, hideHandles } from '../../src/secrets/handles.ts';
import { controlFor, keyboardFor } from '../client/controls.ts';
import { button, controlElements, element, offer } from './elements.ts';
import { labelsOf } from './labels.ts';
import { ratingElement } from './rating.ts';
import { type ChatState, createSession } from './session.ts';
import css from './widget.css?inline';

function mount(script: HTMLScriptElement): void {
  const { conversation: id, token, sessionUrl, customer, workflow, locale, theme = 'auto', open } = script.dataset;
  const labels = labelsOf(script);
  const ticket = id && token ? { id, token } : undefined;
  const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const start = { customerId: customer || undefined, workflow: workflow || undefined, locale, timeZone };
  const session = createSession({ base: new URL('.', script.src).href, ticket, sessionUrl, start, onChange: show });

  const welcome = element('p', { class: 'welcome' }, labels.welcome);
  const log = element('div', { role: 'log', 'aria-label': labels.messages });
  const pendingRow = element('p', { class: 'customer pending', dir: 'auto', hidden: '' });
  const controls = element('div', { class: 'controls' });
  const rating = element('div');
  const note = element('p', { class: 'note', role: 'status' });
  const scroller = element(
    'div',
    { class: 'scroller', tabindex: '0' },
    welcome,
    log,
    pendingRow,
    controls,
    rating,
    note,
  );
  const input = element('input', { 'aria-label': labels.message, placeholder: labels.message, dir: 'auto' });
  const form = element('form', {}, input, element('button', {}, labels.send));
  const close = button('×', () => toggle(false), { 'aria-label': labels.close });
  const header = element('header', {}, element('h2', {}, labels.title), close);
  const panel = element('section', { role: 'dialog', 'aria-label': labels.title, hidden: '' }, header, scroller, form);
  const launcher = button(labels.open, () => toggle(true), { class: 'launcher', 'aria-haspopup': 'dialog' });
  const unread = element('span', { class: 'unread', hidden: '' }, labels.unread);
  launcher.append(unread);

  let last: ChatState | undefined;
  let offered = '';
  let rated: string | undefined;

  function toggle(opened: boolean, focus = true): void {
    panel.hidden = !opened;
    launcher.hidden = opened;
    unread.hidden = !session.hasNews(opened);
    session.setOpen(opened);
    scroller.scrollTop = scroller.scrollHeight;
    if (focus) (opened ? input : launcher).focus();
  }

  function send(text: string): boolean {
    // The button that was pressed is about to go.
    input.focus();
    return text.trim() !== '' && session.send(text);
  }

  function restart(): void {
    session.restart();
    input.focus();
  }

  /** The question goes when the customer moves on, and is not put twice for one task. */
  function showRating({ unrated: task, status, pending }: ChatState): void {
    if (pending || status !== 'done' || log.childElementCount === 0) rating.replaceChildren();
    else if (task && task !== rated) {
      rated = task;
      const rate = (score: number, comment?: string) => session.rate({ task, score, comment });
      offer(rating, [ratingElement(labels, rate, () => input.focus())]);
      scroller.scrollTop = scroller.scrollHeight;
    }
  }

  function noteFor({ fault, status, pending, offline, messages }: ChatState): (string | Node)[] {
    if (fault === 'ended' || status === 'closed') return [labels.ended, button(labels.restart, restart)];
    if (fault === 'refused') return [labels.refused];
    if (fault) return [labels[fault], button(labels.retry, session.retry)];
    if (pending) return [messages.some(({ id }) => id === pending.id) ? labels.replying : labels.sending];
    if (offline) return [labels.offline];
    return status === 'waiting-for-expert' ? [labels.waiting] : [];
  }

  function show(state: ChatState): void {
    const { messages, pending, asking, fault, status } = state;
    if (messages.length < log.childElementCount) {
      log.replaceChildren();
      rated = undefined;
    }
    const fresh = messages.slice(log.childElementCount);
    // Rows are only ever added, so that a screen reader reads each once.
    for (const { from, text } of fresh) {
      const kind = from === 'customer' || from === 'expert' ? from : 'assistant';
      const name = element('b', {}, `${kind === 'customer' ? labels.you : labels[kind]}: `);
      log.append(element('p', { class: kind }, name, element('span', { dir: 'auto' }, hideHandles(text))));
    }
    // A customer who opens with "hi" is greeted again.
    const [opening, , reply] = messages;
    const isRepeated = opening?.from === 'heddle' && reply?.from === 'heddle' && opening.text === reply.text;
    log.firstElementChild?.toggleAttribute('hidden', isRepeated);
    unread.hidden = !session.hasNews(!panel.hidden);
    if (fault && !pending && last?.pending) input.value ||= last.pending.text;
    welcome.hidden = messages.length > 0 || pending !== undefined || Boolean(workflow);
    pendingRow.hidden = !pending || messages.some((message) => message.id === pending.id);
    const { inputMode, autoComplete, type = 'text' } = keyboardFor(asking);
    pendingRow.textContent = pending && type === 'password' ? dotsFor('secret') : (pending?.text ?? '');
    form.hidden = fault === 'ended' || status === 'closed';

    const control = pending || form.hidden ? undefined : controlFor(asking);
    const offering = JSON.stringify(control ? [control, messages.length] : null);
    if (offering !== offered) offer(controls, control ? controlElements(control, labels, send) : []);
    offered = offering;
    input.type = type;
    input.inputMode = inputMode;
    input.setAttribute('autocomplete', autoComplete);
    showRating(state);
    const parts = noteFor(state);
    // Replacing the same words would have them read out again, and take the focus from their button.
    if (parts[0] !== note.firstChild?.textContent) note.replaceChildren(...parts);
    if (fresh.length > 0 || pending !== last?.pending || fault !== last?.fault || asking !== last?.asking)
      scroller.scrollTop = scroller.scrollHeight;
    last = state;
  }

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (send(input.value)) input.value = '';
  });
  panel.addEventListener('keydown', (event) => {
    // The site's shortcuts cannot see that a text box has the focus.
    event.stopPropagation();
    if (event.key === 'Escape') toggle(false);
  });

  const host = element('div', { id: 'heddle-chat', 'data-theme': theme });
  const root = host.attachShadow({ mode: 'open' });
  // A constructed sheet needs no allowance in the site's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  root.append(launcher, panel);
  document.body.append(host);
  session.begin();
  if (session.wasOpen ?? open !== undefined) toggle(true, false);
}

const script = document.currentScript;
if (!(script instanceof HTMLScriptElement)) console.error('Heddle: load widget.js with a plain <script src> tag.');
else if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', () => mount(script));
else mount(script);
