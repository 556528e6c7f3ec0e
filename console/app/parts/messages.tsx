import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Keyboard } from '../../client/controls.ts';
import { valueText } from '../format.ts';
import { numbered } from './layout.tsx';

/** Something that somebody said. */
export interface Said {
  readonly from: string;
  readonly text: string;
}

/** One message. The customer's stand on the right, unless `own` names somebody else. */
export function Bubble({ from, text, own = 'customer' }: Said & { own?: string }) {
  const plain = from === own || from === 'heddle';
  return (
    <p className={`bubble ${from === own ? 'own' : plain ? '' : 'named'}`}>
      <b className={plain ? 'unseen' : undefined}>{from.replace(/^expert:/, '')}: </b>
      <span dir="auto">{valueText(text)}</span>
    </p>
  );
}

interface MessagesProps {
  readonly label: string;
  readonly messages: readonly Said[];
  readonly own?: string;
  readonly children?: ReactNode;
}

/** A chat that keeps its newest message in view. The children follow that message. */
export function Messages({ label, messages, own, children }: MessagesProps) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    const observer = new ResizeObserver(() => box.scrollTo({ top: box.scrollHeight }));
    observer.observe(box.firstElementChild);
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return (
    <div className="messages" ref={scroller}>
      <div>
        <div role="log" aria-label={label}>
          {numbered(messages).map(([key, { from, text }]) => (
            <Bubble key={key} from={from} text={text} own={own} />
          ))}
        </div>
        {children}
      </div>
    </div>
  );
}

interface ComposerProps {
  readonly label: string;
  readonly action?: string;
  readonly busy: boolean;
  readonly keyboard?: Keyboard;
  /** Resolves to false when the text should come back into the box. */
  onSend(text: string): Promise<boolean>;
}

/** A text box and its button. */
export function Composer({ label, action = 'Send', busy, keyboard, onSend }: ComposerProps) {
  const [text, setText] = useState('');
  return (
    <form
      className="composer"
      onSubmit={async (event) => {
        event.preventDefault();
        if (busy || text.trim() === '') return;
        setText('');
        if (!(await onSend(text))) setText((since) => since || text);
      }}
    >
      <input
        aria-label={label}
        placeholder={label}
        dir="auto"
        autoComplete="off"
        {...keyboard}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <button type="submit" className="primary" aria-disabled={busy}>
        {action}
      </button>
    </form>
  );
}
