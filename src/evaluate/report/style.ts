import { Markup } from './markup.ts';

/** The report's style sheet. */
export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b2230; --soft: #5b6577; --line: #e1e5ec; --bad: #b3261e; --bad-fill: #fdecea; --good: #17693f; --good-fill: #e5f5ec;
  --react: #d0884a; --full: #c2a83e; --warpp: #5aa57c; --guided: #4f9bd1; --exact: #6f73dc; }
@media (prefers-color-scheme: dark) { :root { --page: #12151b; --card: #1b2029; --ink: #e6e9ef; --soft: #9ba5b7; --line: #2e3542; --bad: #ff9c94; --bad-fill: #3c2020; --good: #83d9a8; --good-fill: #173226; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 32px 20px 64px; max-width: 1180px; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0 0 4px; font-size: 26px; }
h2 { margin: 36px 0 4px; font-size: 19px; }
h3 { margin: 0 0 10px; font-size: 15px; overflow-wrap: anywhere; }
p { margin: 0 0 12px; }
code { font: 13px/1.45 ui-monospace, monospace; overflow-wrap: anywhere; }
.soft, small { color: var(--soft); font-weight: 400; }
.grid { display: grid; gap: 14px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); }
.card, .failure { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.card { padding: 16px; margin: 0; overflow-x: auto; }
.bars { display: grid; grid-template-columns: fit-content(40%) 1fr max-content; gap: 7px 10px; align-items: center; font-size: 13px; font-variant-numeric: tabular-nums; }
.bars b { text-align: right; }
.track { position: relative; height: 16px; background: var(--page); border-radius: 3px; }
.bar { position: absolute; height: 100%; border-radius: 3px; }
.whisker { position: absolute; top: 4px; height: 8px; border: solid var(--ink); border-width: 0 1px; background: linear-gradient(var(--ink), var(--ink)) center / 100% 1px no-repeat; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap; }
th:first-child { text-align: left; }
tbody th { font-weight: 400; }
tbody tr:last-child > * { border: 0; }
dt { font-weight: 600; }
dd { margin: 0 0 8px; color: var(--soft); }
summary { cursor: pointer; }
details.card { margin-top: 10px; }
.failure { margin-top: 8px; }
.failure > summary { padding: 10px 14px; }
.failure > div { padding: 0 14px 14px; }
.tag { display: inline-block; min-width: 58px; margin-right: 6px; padding: 0 8px; border-radius: 9px; color: #10131a; font-size: 12px; font-weight: 600; text-align: center; }
.pair { display: grid; gap: 10px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr)); margin-bottom: 10px; }
.pair > div { padding: 10px 12px; border-radius: 8px; }
.pair small { display: block; }
.wanted { background: var(--good-fill); }
.made, .log .wrong { background: var(--bad-fill); }
mark { background: none; color: var(--bad); font-weight: 700; text-decoration: underline; }
.wanted mark { color: var(--good); }
.log { list-style: none; margin: 6px 0; padding: 0; font-size: 14px; }
.log li { display: grid; grid-template-columns: 76px minmax(0, 1fr); gap: 8px; padding: 4px 8px; border-radius: 6px; }
.log li > span, pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.log .error { color: var(--bad); }
`);
