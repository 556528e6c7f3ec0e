import type { ReactNode } from 'react';
import type { Listed } from '../api.ts';
import { hrefOf, type Route } from '../route.ts';
import { Empty, ShowList } from './states.tsx';

interface SplitProps<Item> {
  readonly route: Route;
  readonly list: Listed<Item>;
  /** What the items are, in the plural and with a capital. */
  readonly label: string;
  readonly empty: ReactNode;
  cardOf(item: Item, link: (text: string) => ReactNode): ReactNode;
  /** Draws the item that the address names. */
  children(id: string): ReactNode;
}

/** A list of cards beside the one that is open. A narrow screen shows one or the other. */
export function Split<Item extends { id: string }>({ route, list, label, empty, cardOf, children }: SplitProps<Item>) {
  const { page, id, query } = route;
  const noun = label.toLowerCase();
  const linkTo = (item: Item) => (text: string) => (
    <a href={hrefOf(page, item.id, query)} aria-current={item.id === id || undefined}>
      {text}
    </a>
  );
  return (
    <div className="split" data-open={id !== undefined}>
      <div className="stack">
        <ShowList list={list} empty={id ? <p className="quiet">There are no other {noun} here.</p> : empty}>
          {(items) => (
            <ul className="cards" aria-label={label}>
              {items.map((item) => (
                <li key={item.id} className="card">
                  {cardOf(item, linkTo(item))}
                </li>
              ))}
            </ul>
          )}
        </ShowList>
      </div>
      {id ? (
        <div className="stack">
          <a className="narrow-only" href={hrefOf(page, undefined, query)}>
            ← All {noun}
          </a>
          {children(id)}
        </div>
      ) : (
        Boolean(list.data?.length) && <Empty title={`Pick one of the ${noun}`}>It opens here.</Empty>
      )}
    </div>
  );
}
