import { type ReactNode, useEffect, useRef, useState } from 'react';

interface HeadingProps {
  readonly title: string;
  readonly about?: ReactNode;
  readonly back?: readonly [href: string, name: string];
  readonly children?: ReactNode;
}

/** A page's title, with its actions as children. It takes the focus when the link that led here has gone. */
export function Heading({ title, about, back, children }: HeadingProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  return (
    <header className="heading">
      <div>
        {back && <a href={back[0]}>← {back[1]}</a>}
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {about && <p className="quiet">{about}</p>}
      </div>
      {children && <div className="row">{children}</div>}
    </header>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly value: string | undefined;
  readonly options: readonly (readonly [value: string, text: string])[];
  onChange(value: string): void;
}

/** A row of buttons, of which one is pressed. */
export function Switch({ label, value, options, onChange }: ChoiceProps) {
  return (
    <fieldset className="switch" aria-label={label}>
      {options.map(([each, text]) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onChange(each)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** A drop-down that narrows a list. */
export function Filter({ label, value = '', options, onChange }: ChoiceProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {!options.some(([each]) => each === value) && <option>{value}</option>}
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

const TYPING_MS = 250;

/** A search box that reports once the typing pauses. */
export function Search({ label, value = '', onChange }: Omit<ChoiceProps, 'options'>) {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === value) return setTyped(undefined);
    const timer = setTimeout(() => onChange(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, value, onChange]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
}

interface TableProps {
  readonly label: string;
  readonly columns: readonly string[];
  /** Whether its cells speak for themselves, and so may wrap without their headings on a narrow screen. */
  readonly wraps?: boolean;
  readonly children: ReactNode;
}

/** A table that scrolls sideways when it must. The children are its rows. */
export function Table({ label, columns, wraps, children }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <div className="table card" data-wraps={wraps} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** Gives each item of a list that is never reordered a key. */
export function numbered<Item>(items: readonly Item[]): (readonly [number, Item])[] {
  return [...items.entries()];
}

/** Text that keeps its lines, such as JSON or a diff. */
export function Block({ className, children }: { className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <pre className={className} tabIndex={0}>
      {children}
    </pre>
  );
}
