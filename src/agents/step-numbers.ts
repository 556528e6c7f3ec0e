/** What procedures call a step, in the languages that are written with these words. */
const STEP = 'steps?|items?|points?|pasos?|passos?|étapes?|etapas?|schritte?|stap|steg|krok|шагу?';
const NUMBER = String.raw`\d+(?:\.\d+)*`;

/** The number that begins a step: "7.", "7.2)" or "**Step 7:**". */
const LABEL = new RegExp(String.raw`^[\s#*_]*(?:(?:${STEP})\s+(${NUMBER})[.):]?|(${NUMBER})[.):])[*_]*\s`, 'iu');

/** "Step 7", "#7", or "steps 3, 4 and 7". */
const REFERENCE = new RegExp(
  String.raw`(?:(?<!\p{L})(?:${STEP})\s+#?|#)(${NUMBER}(?:(?:\s*[,–-]\s*|\s\p{L}{1,7}\s)${NUMBER})*)`,
  'giu',
);

interface NumberedStep {
  readonly number: string | undefined;
  text: string;
}

function splitSteps(text: string): NumberedStep[] {
  const steps: NumberedStep[] = [];
  for (const line of text.split('\n')) {
    const [label = '', named, bare] = LABEL.exec(line) ?? [];
    const last = steps.at(-1);
    if (label === '' && last) last.text += `\n${line}`;
    else steps.push({ number: named ?? bare, text: line.slice(label.length) });
  }
  return steps;
}

/** Whether a step begins with its number. */
export function isNumbered(step: string): boolean {
  return LABEL.test(step);
}

const splitWords = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));

/** The share of two texts' words that are in both. */
function likeness(a: string, b: string): number {
  const [first, second] = [splitWords(a), splitWords(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / Math.max(1, first.size + second.size - shared);
}

/** The number of a step that a shortened procedure refers to, and that is gone or is now another step's. */
export function findBrokenReference(original: string, shortened: string): string | undefined {
  const [before, after] = [splitSteps(original), splitSteps(shortened)];
  const isKept = ({ number, text }: NumberedStep) => {
    const [closest] = before.toSorted((a, b) => likeness(b.text, text) - likeness(a.text, text));
    return closest?.number === number;
  };
  return after
    .flatMap(({ text }) => [...text.matchAll(REFERENCE)])
    .flatMap(([, numbers = '']) => numbers.match(new RegExp(NUMBER, 'g')) ?? [])
    .filter((number) => before.some((step) => step.number === number))
    .find((number) => !after.some((step) => step.number === number && isKept(step)));
}
