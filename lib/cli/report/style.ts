/** Colours differ in lightness as well as hue, and each comes with its name, for readers who do not tell them apart. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --ink: #1a2130; --faint: #5d6779; --rule: #e3e6ec;
  --text: #c9cfda; --good: #17733f; --bad: #b92d28;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202a; --ink: #e8ebf1; --faint: #9aa4b5; --rule: #2c3442;
    --text: #4b5567; --good: #62d193; --bad: #ff8f88;
  }
}
.sound { --tone: #4a86d8 } .repaired { --tone: #f2b63c } .retry { --tone: #cf3f3a }
.text { --tone: var(--text) } .time { --tone: #6d63c9 }
.cut { --tone: #d9622b } .missing_argument { --tone: #7a5bd0 } .invalid_value { --tone: #35b0a7 }
.unknown_name { --tone: #e58fbd } .markup { --tone: #2f6aa8 } .ambiguous_call { --tone: #a9bd45 }
.incomplete { --tone: #a8704e } .disabled { --tone: var(--text) } .other { --tone: #7d8796 }
.better { --tone: var(--good) } .worse { --tone: var(--bad) } .same, .too_few { --tone: var(--faint) }

* { box-sizing: border-box; margin: 0; print-color-adjust: exact }
body {
  max-width: 1200px; margin: auto; padding: 28px 24px; background: var(--page); color: var(--ink);
  font: 14px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 14px }
body > header { margin-bottom: 18px }
h1 { font-size: 22px; letter-spacing: -0.02em }
h2 { font-size: 16px }
h3 { font-size: 14px; font-weight: 600; overflow-wrap: anywhere }
section > h3 { margin: 14px 0 4px; font-size: 13px }
h3 span { float: right }
p, small, h3 span, thead th { color: var(--faint); font-size: 13px; font-weight: 400 }
b { font-weight: 600 }
.note { padding: 1px 10px; border-radius: 12px; color: var(--ink); background: #f2b63c40 }
.empty { padding-top: 12px; color: var(--ink) }
summary { padding-top: 10px; color: var(--faint); font-size: 13px; cursor: pointer }

main { display: grid; grid-template-columns: repeat(6, minmax(0, 1fr)); gap: 14px }
main > * { grid-column: 1 / -1 }
section, nav, #totals > div { padding: 16px 20px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card) }
nav { display: flex; flex-wrap: wrap; gap: 10px 56px }
nav a { color: inherit; font-size: 18px; font-weight: 600; text-decoration: none; overflow-wrap: anywhere }
nav a:hover small { text-decoration: underline }
nav small { display: block }
nav span span { display: inline-block; margin-right: 14px }
nav strong { font-size: 13px; vertical-align: 2px }
article { margin-top: 12px; padding-top: 10px; border-top: 1px solid var(--rule) }
article ~ p { margin-top: 10px }
:is(#models, #causes) header { flex-wrap: nowrap; justify-content: space-between }
#models header b { font-size: 20px; line-height: 1.2 }
#causes i { display: inline-block; width: 12px; margin-right: 7px; vertical-align: -1px }
#variants article { display: grid; gap: 8px 32px; align-items: center }
#variants header { margin-bottom: 3px }
strong { padding: 1px 10px; border: 1px solid; border-radius: 12px; color: var(--tone); font-weight: 600; white-space: nowrap }
#totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 14px }
#totals > div { padding-right: 8px }
#totals h2 { font-size: 13px; font-weight: 500 }
#totals b { font-size: 24px; letter-spacing: -0.02em }
#totals p { font-size: 12px }

i { display: block; height: 12px; border-radius: 3px; background: var(--tone) }
.stack { display: flex; gap: 2px; margin-top: 8px }
.stack i { min-width: 2px }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 8px 0; padding: 0; font-size: 13px }
.legend li { display: flex; align-items: center; gap: 6px }
.legend i { width: 12px }
.timeline { padding-left: 38px }
svg { display: block; width: 100%; overflow: visible }
svg rect { fill: var(--tone) }
svg g:hover { opacity: 0.75 }
svg line { stroke: var(--rule) }
svg text { fill: var(--faint); font-size: 12px }
.interval .zero { stroke: var(--faint) }
.interval .range { stroke: var(--tone); stroke-width: 4; stroke-linecap: round }
.interval circle { fill: var(--tone); stroke: var(--card); stroke-width: 1.5 }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { text-align: right }
th { font-weight: 500 }
th:first-child { text-align: left; overflow-wrap: anywhere }
.bars { table-layout: fixed; font-size: 13px }
.bars th { width: 160px; padding: 2px 8px 2px 0; font-weight: 400 }
#latency .bars th { width: 44px }
.bars td:last-child { width: 72px }
.grid { margin-top: 8px }
.grid :is(th, td) { padding: 6px 10px }
.grid th:first-child { min-width: 140px; padding-left: 0 }
.grid tbody tr { border-top: 1px solid var(--rule) }
.grid thead th { font-size: 12px }
.heat { background: rgb(232 122 52 / calc(var(--heat) * 0.6)) }
.cold { color: var(--faint) }

@media (min-width: 800px) {
  #models { grid-column: span 4 }
  #causes { grid-column: span 2 }
  #success, #latency { grid-column: span 3 }
  #variants article { grid-template-columns: 2fr 1fr }
}
@media (max-width: 799px) {
  body { padding: 16px 12px }
  main { column-gap: 0 }
  section, nav, #totals > div { padding: 14px }
  #totals > :last-child { grid-column: 1 / -1 }
  .minor, .grid thead, .grid .cold { display: none }
  .grid, .grid :is(tbody, tr, th) { display: block }
  .grid tr { padding-bottom: 8px }
  .grid td { display: flex; justify-content: space-between; gap: 12px; padding-block: 2px }
  .grid td::before { content: attr(data-column); text-align: left; overflow-wrap: anywhere }
  .grid small { display: block; font-size: 12px; white-space: nowrap }
}
`
