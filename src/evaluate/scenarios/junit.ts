import type { ScenarioResult } from './suite.ts';

/** XML 1.0 has no way to write most control characters, or half a surrogate pair. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escaped = (text: string) => text.replace(UNWRITABLE, '').replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function totals(results: readonly ScenarioResult[]): string {
  const seconds = results.reduce((sum, { ms }) => sum + ms, 0) / 1000;
  return `tests="${results.length}" failures="${results.filter(({ passed }) => !passed).length}" time="${seconds}"`;
}

function testCase({ name, file, line, ms, differences, transcript }: ScenarioResult): string {
  const open = `    <testcase name="${escaped(name)}" classname="${escaped(file)}" file="${escaped(file)}" line="${line}" time="${ms / 1000}"`;
  const [first] = differences;
  if (!first) return `${open}/>`;
  const details = [...differences.map((each) => `${file}:${each.line} ${each.message}`), '', ...transcript].join('\n');
  const summary = escaped(first.message.replace(/\n.*/s, ''));
  return `${open}>\n      <failure message="${summary}">${escaped(details)}</failure>\n    </testcase>`;
}

/** Results as JUnit XML, with a suite for each file. */
export function junitOf(results: readonly ScenarioResult[]): string {
  const files = new Map<string, ScenarioResult[]>(results.map(({ file }) => [file, []]));
  for (const result of results) files.get(result.file)?.push(result);
  const suites = [...files].flatMap(([file, own]) => [
    `  <testsuite name="${escaped(file)}" ${totals(own)}>`,
    ...own.map(testCase),
    '  </testsuite>',
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="heddle" ${totals(results)}>`,
    ...suites,
    '</testsuites>',
    '',
  ].join('\n');
}
