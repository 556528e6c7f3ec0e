/** The conversation that the cases are worked out in. */
export const SETTING = {
  locale: 'en-US',
  timeZone: 'America/New_York',
  currency: 'USD',
  now: Date.parse('2026-04-01T02:30:00.250Z'),
};

/** Expressions with their values, which the evaluator and the exported JavaScript both have to give. */
export const FUNCTION_CASES: [string, unknown][] = [
  ['sort([10, 9, 100]) + sort(["b", "B", "a"]) + sort([])', [9, 10, 100, 'B', 'a', 'b']],
  ['["bb", "c", "aa", "a"].sortBy(t, size(t))', ['c', 'a', 'bb', 'aa']],
  ['["aa", "c", "bb", "a"].sortBy(t, [-size(t), t])', ['aa', 'bb', 'a', 'c']],
  ['sort([[1, 2], [1], [0, 5]])', [[0, 5], [1], [1, 2]]],
  ['[[1, 2]].map(list, reverse(list) + list)', [[2, 1, 1, 2]]],
  ['flatten([[1, 2], [], 3, [[4]]])', [1, 2, 3, [4]]],
  ['distinct([2, "2", 2, null, {"a": 1, "b": 2}, {"b": 2, "a": 1}, null])', [2, '2', null, { a: 1, b: 2 }]],
  ['range(3) + range(0)', [0, 1, 2]],
  ['keys({"gold": 0, "basic": 2})', ['gold', 'basic']],
  ['["01:00+1".endsWith("+1"), "a".endsWith("A")]', [true, false]],
  ['"a,,b".split(",") + "c😀".split("")', ['a', '', 'b', 'c', '😀']],
  ['["a.b.c".replace(".", "$&"), "a😀".replace("", "-")]', ['a$&b$&c', '-a-😀-']],
  ['[lower("ÉCOLE"), upper("école")]', ['école', 'ÉCOLE']],
  ['now()', '2026-03-31T22:30:00-04:00'],
  ['hours_between("2026-03-31T21:00:00", now())', 1.5],
  ['hours_between(now(), "2026-04-01T05:30:00+05:30")', -2.5],
  ['hours_between("2026-03-31T12:00:00Z", "2026-03-31T12:00:36Z")', 0.01],
  ['[hours_between("2026-03-08", "2026-03-09"), hours_between("2026-11-01", "2026-11-02")]', [23, 25]],
  ['[hours_between("2026-03-08", "2026-03-08T02:30"), hours_between("2026-11-01", "2026-11-01T01:30")]', [2.5, 1.5]],
  [
    '["14:30", "00:05:00", "2026-03-31T09:00", "2026-03-31T09:00Z"].map(t, time(t))',
    ['2:30 PM', '12:05 AM', '9:00 AM', '5:00 AM'],
  ],
];
