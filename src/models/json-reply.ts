import type { Json } from '../json.ts';

/** How many places in a reply are tried as the start of its JSON. */
const MAX_STARTS = 20;

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** The object or list that opens at `start`, less trailing commas and raw line breaks; nothing if it never closes. */
function bracketed(text: string, start: number): { readonly json: string; readonly end: number } | undefined {
  const kept: string[] = [];
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') inString = !inString;
    else if (inString) {
      kept.push(char === '\\' ? char + text.charAt(++at) : (ESCAPES[char] ?? char));
      continue;
    } else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') {
      while (kept.at(-1)?.trim() === '') kept.pop();
      if (kept.at(-1) === ',') kept.pop();
      if (--depth === 0) return { json: kept.join('') + char, end: at + 1 };
    }
    kept.push(char);
  }
  return undefined;
}

function parsed(text: string): Json[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/**
 * The JSON values in a reply: the whole of it, or those among prose and fences. A value that was cut off is never
 * completed, and no part of one is taken for the whole.
 */
export function jsonIn(text: string): readonly Json[] {
  const whole = parsed(text);
  if (whole.length > 0) return whole;
  const values: Json[] = [];
  const opening = /\{\s*["}]|\[\s*[-\d"{[\]]/g;
  for (let tried = 0; tried < MAX_STARTS; tried++) {
    const start = opening.exec(text)?.index;
    const found = start === undefined ? undefined : bracketed(text, start);
    if (!found) break;
    values.push(...parsed(found.json));
    opening.lastIndex = found.end;
  }
  return values;
}
