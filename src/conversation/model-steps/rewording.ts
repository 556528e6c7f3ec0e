/** The numbers in a text, without grouping or a zero fraction. */
export function figuresOf(text: string): Set<string> {
  const figures = text.match(/\d+(?:[.,]\d+)*/g) ?? [];
  return new Set(figures.map((figure) => figure.replace(/[.,]00?$/, '').replace(/[.,](?=\d{3}\b)/g, '')));
}

/** What stands beside a figure and gives it another meaning: its sign, a percentage or the half of the day. */
const MARKS = /(?<![\p{L}\d])[-−](?=\p{Sc}?\d)|%|(?<=\d ?)[ap](?=\.?m\b)/giu;

function marksOf(text: string): string {
  return [...new Set(text.toLowerCase().match(MARKS))].sort().join(' ');
}

/** A currency's sign may give way to its name, but not to another sign. */
function swapsCurrency(text: string, script: string): boolean {
  return /\p{Sc}/u.test(script) && (text.match(/\p{Sc}/gu) ?? []).some((sign) => !script.includes(sign));
}

const ADDRESSES = /(?:https?:\/\/|www\.|[\w.+-]{1,64}@)\S*[\w/]/g;

/** The characters that a rewording may add for courtesy, beyond twice the length of the original. */
const ROOM = 120;

/** Links, e-mail addresses, and the words whose capital their place does not explain. */
function namesOf(text: string): string[] {
  return [...(text.match(ADDRESSES) ?? []), ...(text.match(/(?<=[\p{L}\d,] )\p{Lu}[\p{L}\d]+/gu) ?? [])];
}

/** How a model's wording departs from the workflow's own words, as far as code can tell. A second model judges the meaning. */
export function departure(text: string, script: string): string | undefined {
  const [own, given] = [figuresOf(text), figuresOf(script)];
  const invented = [...own].find((figure) => !given.has(figure));
  const dropped = [...given].find((figure) => !own.has(figure));
  if (invented !== undefined) return `It has the figure ${invented}, which the workflow does not give.`;
  if (dropped !== undefined) return `It leaves out the figure ${dropped}.`;
  const name = namesOf(script).find((each) => !text.toLowerCase().includes(each.toLowerCase()));
  if (name !== undefined) return `It leaves out ${name}.`;
  if (text.match(ADDRESSES)?.some((address) => !script.includes(address)))
    return 'It has an address that the workflow does not give.';
  if ([...own].join(' ') !== [...given].join(' ')) return 'It gives the figures in another order.';
  if (marksOf(text) !== marksOf(script) || swapsCurrency(text, script)) return "It changes a figure's sign or unit.";
  if (text.length > 2 * script.length + ROOM) return 'It says much more than the workflow does.';
  if (script.includes('?') && !text.includes('?')) return "It leaves out the workflow's question.";
  return text.trim() === '' ? 'It is empty.' : undefined;
}
