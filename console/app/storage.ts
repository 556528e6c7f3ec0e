type Area = 'localStorage' | 'sessionStorage';

/** A setting that the browser keeps. Where storage is blocked there is none. */
export function recall(area: Area, name: string): string | undefined {
  try {
    return window[area].getItem(`heddle:${location.pathname}:${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a setting, or with no value, forgets it. */
export function keep(area: Area, name: string, value?: string): void {
  const key = `heddle:${location.pathname}:${name}`;
  try {
    if (value === undefined) window[area].removeItem(key);
    else window[area].setItem(key, value);
  } catch {
    // The setting then lasts as long as the page.
  }
}
