import { dotsFor, hideHandles } from '../../src/secrets/handles.ts';
import { controlFor, keyboardFor } from '../client/controls.ts';
import { button, controlElements, element } from './elements.ts';
import { labelsOf } from './labels.ts';
import { type ChatState, createSession } from './session.ts';
import css from './widget.css?inline';

function mount(script: HTMLScriptElement): void {
  const { conversation: id, token, customer, workflow, locale, theme = 'auto', open } = script.dataset;
  const labels = labelsOf(script);
  const ticket = id && token ? { id, token } : undefined;
  const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const start = { customerId: customer || undefined, workflow: workflow || undefined, locale, timeZone };
  const session = createSession({ base: new URL('.', script.src).href, ticket, start, onChange: show });

  const welcome = element('p', { class: 'welcome' }, labels.welcome);
  const log = element('div', { role: 'log', 'aria-label': labels.messages });
  const pendingRow = element('p', { class: 'customer pending', dir: 'auto', hidden: '' });
  const controls = element('div', { class: 'controls' });
  const note = element('p', { class: 'note', role: 'status' });
  const scroller = element('div', { class: 'scroller', tabindex: '0' }, welcome, log, pendingRow, controls, note);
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

  function toggle(opened: boolean, focus = true): void {
    panel.hidden = !opened;
    launcher.hidden = opened;
    unread.hidden = true;
    session.setOpen(opened);
    scroller.scrollTop = scroller.scrollHeight;
    if (focus) (opened ? input : launcher).focus();
  }

  function send(text: string): boolean {
    // The button that was pressed is about to go.
    input.focus();
    return text.trim() !== '' && session.send(text);
  }

  function noteFor({ fault, status, pending, offline }: ChatState): (string | Node)[] {
    // Only the site's own server can replace a conversation that it started.
    const restart = ticket ? [] : [button(labels.restart, session.restart)];
    if (fault === 'ended' || status === 'closed') return [labels.ended, ...restart];
    if (fault === 'refused') return [labels.refused];
    if (fault) return [labels[fault], button(labels.retry, session.retry)];
    if (pending) return [labels.sending];
    if (offline) return [labels.offline];
    return status === 'waiting-for-expert' ? [labels.waiting] : [];
  }

  function show(state: ChatState): void {
    const { messages, pending, asking, fault, status } = state;
    if (messages.length < log.childElementCount) log.replaceChildren();
    const fresh = messages.slice(log.childElementCount);
    // Rows are only ever added, so that a screen reader reads each once.
    for (const { from, text } of fresh) {
      const kind = from === 'customer' || from === 'expert' ? from : 'assistant';
      const name = element('b', {}, `${kind === 'customer' ? labels.you : labels[kind]}: `);
      log.append(element('p', { class: kind }, name, element('span', { dir: 'auto' }, hideHandles(text))));
    }
    if (panel.hidden && fresh.length > 0 && last?.sequence) unread.hidden = false;
    if (fault && !pending && last?.pending) input.value ||= last.pending.text;
    welcome.hidden = messages.length > 0 || pending !== undefined || Boolean(workflow);
    pendingRow.hidden = !pending || messages.some((message) => message.id === pending.id);
    const { inputMode, autoComplete, type = 'text' } = keyboardFor(asking);
    pendingRow.textContent = pending && type === 'password' ? dotsFor('secret') : (pending?.text ?? '');
    form.hidden = fault === 'ended' || status === 'closed';

    const control = pending || form.hidden ? undefined : controlFor(asking);
    const offering = JSON.stringify(control ?? null);
    if (offering !== offered) controls.replaceChildren(...(control ? controlElements(control, labels, send) : []));
    offered = offering;
    input.type = type;
    input.inputMode = inputMode;
    input.setAttribute('autocomplete', autoComplete);
    note.replaceChildren(...noteFor(state));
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
