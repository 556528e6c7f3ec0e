import type { Setting } from '../../values/field.ts';
import type { Node } from '../../workflow/expression/node.ts';

/** What expressions need beyond JavaScript's own operators, by name. A code node gets only those that it uses. */
function libraryFor({ locale, timeZone, currency }: Omit<Setting, 'now'>): Readonly<Record<string, string>> {
  const [where, zone, money] = [locale, timeZone, currency].map((text) => JSON.stringify(text));
  return {
    $parse: '(text) => { try { return JSON.parse(text); } catch { return text || null; } }',
    $need: '(fits, message) => { if (!fits) throw new Error(message); }',
    $get: "(of, key) => (of !== null && typeof of === 'object' && Object.hasOwn(of, key) ? of[key] : null)",
    $same:
      "(a, b) => (a && b && typeof a === 'object' && typeof b === 'object' ? $size(a) === $size(b) && Object.keys(a).every((key) => $same(a[key], b[key])) : a === b)",
    $truth: "(value) => { $need(typeof value === 'boolean', 'A condition is neither true nor false.'); return value; }",
    $some: "(value) => { $need(value !== null, 'A value is missing.'); return value; }",
    $exact:
      "(number) => { $need(Number.isFinite(number), 'A result is no number.'); return Number(number.toPrecision(15)); }",
    $add: "(a, b) => (Array.isArray(a) ? [...a, ...b] : typeof a === 'number' ? $exact(a + $some(b)) : $some(a) + $some(b))",
    $contains:
      "(of, part) => (Array.isArray(of) ? of.some((item) => $same(item, part)) : typeof of === 'string' ? of.includes(part) : Object.hasOwn(of, part))",
    $startsWith: '(text, start) => text.startsWith(start)',
    $endsWith: '(text, end) => text.endsWith(end)',
    $split: "(text, between) => (between === '' ? [...text] : text.split($some(between)))",
    $replace: "(text, old, next) => (old === '' ? ['', ...text, ''] : $split(text, old)).join($some(next))",
    $lower: '(text) => text.toLowerCase()',
    $upper: '(text) => text.toUpperCase()',
    $offset: `(at) => new Date(at).toLocaleString('en-US', { timeZone: ${zone}, timeZoneName: 'longOffset' }).split('GMT')[1] || '+00:00'`,
    $stamp: `(at) => new Date(at).toLocaleString('sv-SE', { timeZone: ${zone} }).replace(' ', 'T') + $offset(at)`,
    $zoned: '(text) => /:.*[Z+-]/i.test(text)',
    $instant:
      "(text) => { if ($zoned(text)) return Date.parse(text); const clock = text.length > 10 ? text : text + 'T00:00'; const offsets = [-864e5, 864e5].map((shift) => $offset(Date.parse(clock + 'Z') + shift)); return Date.parse(clock + (offsets.find((offset) => $offset(Date.parse(clock + offset)) === offset) ?? offsets[0])); }",
    $now: '() => $stamp(Date.now())',
    $hours_between: '(from, to) => $exact(($instant(to) - $instant(from)) / 3600000)',
    $time: `(text) => new Date('1970-01-01T' + ($zoned(text) ? $stamp(Date.parse(text)) : text).match(/\\d\\d:\\d\\d/)[0] + 'Z').toLocaleTimeString(${where}, { timeStyle: 'short', timeZone: 'UTC' }).replace('\\u202f', ' ')`,
    $today: `() => new Date().toLocaleDateString('en-CA', { timeZone: ${zone} })`,
    $days_between: '(from, to) => $exact((Date.parse(to.slice(0, 10)) - Date.parse(from.slice(0, 10))) / 86400000)',
    $size: "(of) => (typeof of === 'string' ? [...of] : Object.keys(of)).length",
    $sum: '(list) => list.reduce($add, 0)',
    $min: '(...all) => all.flat().reduce((a, b) => ($some(b) < $some(a) ? b : a))',
    $max: '(...all) => all.flat().reduce((a, b) => ($some(b) > $some(a) ? b : a))',
    $round:
      '(number, places = 0) => $exact((Math.sign(number) * Math.round($exact(Math.abs($some(number)) * 10 ** places))) / 10 ** places)',
    $join: "(list, between = ', ') => list.map($show).join(between)",
    $order:
      '(a, b) => (Array.isArray(a) ? a.slice(0, b.length).map((part, at) => $order(part, b[at])).find(Boolean) ?? a.length - b.length : $some(a) < $some(b) ? -1 : Number(a > b))',
    $sortBy: '(list, key) => [...list].sort((a, b) => $order(key(a), key(b)))',
    $sort: '(list) => [...list].sort($order)',
    $reverse: '(list) => [...list].reverse()',
    $flatten: '(list) => list.flat()',
    $distinct: '(list) => list.filter((item, at) => list.findIndex((other) => $same(item, other)) === at)',
    $range: '(count) => [...Array($exact(count)).keys()]',
    $keys: '(of) => Object.keys(of)',
    $values: '(of) => Object.values(of)',
    $money: `(amount, currency = ${money}) => $some(amount).toLocaleString(${where}, { style: 'currency', currency })`,
    $date: `(day) => new Date(day.slice(0, 10)).toLocaleDateString(${where}, { dateStyle: 'full', timeZone: 'UTC' })`,
    $show:
      "(value) => (value === null ? '' : typeof value === 'object' ? value.message ?? Object.values(value).map($show).join(', ') : String(value))",
  };
}

/** The name that a workflow's variable has in code, where it cannot clash with a word of JavaScript. */
export const variableName = (name: string) => `_${name}`;

function binary({ operator, left, right }: Extract<Node, { kind: 'binary' }>): string {
  const [a, b] = [javascriptOf(left), javascriptOf(right)];
  if (operator === '==' || operator === '!=') return `${operator === '!=' ? '!' : ''}$same(${a}, ${b})`;
  if (operator === 'in') return `$contains(${b}, ${a})`;
  if (operator === '+') return `$add(${a}, ${b})`;
  return `${'-*/%'.includes(operator) ? '$exact' : ''}($some(${a}) ${operator} $some(${b}))`;
}

/** An expression as JavaScript that fails where it would fail. */
export function javascriptOf(node: Node): string {
  const truth = (part: Node) => `$truth(${javascriptOf(part)})`;
  switch (node.kind) {
    case 'value':
      return `(${JSON.stringify(node.value)})`.replace(/^\(([^{-].*)\)$/s, '$1');
    case 'variable':
    case 'local':
      return variableName(node.name);
    case 'field':
      return `$get(${javascriptOf(node.of)}, ${JSON.stringify(node.name)})`;
    case 'has':
      return `Object.hasOwn(${javascriptOf(node.of)} ?? {}, ${JSON.stringify(node.name)})`;
    case 'index':
      return `$get(${javascriptOf(node.of)}, ${javascriptOf(node.index)})`;
    case 'list':
      return `[${node.items.map(javascriptOf).join(', ')}]`;
    case 'object':
      return `({ ${node.entries.map(([key, value]) => `[${javascriptOf(key)}]: ${javascriptOf(value)}`).join(', ')} })`;
    case 'unary':
      return node.operator === '!' ? `!${truth(node.of)}` : `(-$some(${javascriptOf(node.of)}))`;
    case 'binary':
      return binary(node);
    case 'logical':
      return `(${truth(node.left)} ${node.operator} ${truth(node.right)})`;
    case 'choice':
      return `(${truth(node.condition)} ? ${javascriptOf(node.yes)} : ${javascriptOf(node.no)})`;
    case 'call':
      return `$${node.name}(${node.args.map(javascriptOf).join(', ')})`;
    case 'each': {
      if (node.name === 'sortBy')
        return `$sortBy(${javascriptOf(node.of)}, (${variableName(node.local)}) => ${javascriptOf(node.body)})`;
      const method = { map: 'map', filter: 'filter', exists: 'some', all: 'every' }[node.name];
      return `${javascriptOf(node.of)}.${method}((${variableName(node.local)}) => ${node.name === 'map' ? javascriptOf(node.body) : truth(node.body)})`;
    }
  }
}

/** The text of a code node: a `main` with these statements, and below it the functions that they use. */
export function programOf(statements: readonly string[], setting: Omit<Setting, 'now'>): string {
  const library = libraryFor(setting);
  const used = new Set(statements.join().match(/\$\w+/g));
  for (const name of used) for (const other of library[name]?.match(/\$\w+/g) ?? []) used.add(other);
  const functions = Object.entries(library).flatMap(([name, source]) =>
    used.has(name) ? `const ${name} = ${source};` : [],
  );
  return ['function main(inputs) {', ...statements.map((line) => `  ${line}`), '}', '', ...functions, ''].join('\n');
}
