/** The outcomes differ in lightness as well as hue, for readers who do not tell red from green. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --ink: #1a2130; --faint: #5d6779; --rule: #e3e6ec;
  --sound: #4a86d8; --repaired: #f2b63c; --retry: #cf3f3a; --text: #c9cfda; --time: #6d63c9;
}
@media (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202a; --ink: #e8ebf1; --faint: #9aa4b5; --rule: #2c3442; --text: #4b5567 }
}
* { box-sizing: border-box; margin: 0; print-color-adjust: exact }
body {
  max-width: 1200px; margin: auto; padding: 28px 24px; background: var(--page); color: var(--ink);
  font: 14px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums;
}
header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 6px 16px; margin-bottom: 18px }
h1 { font-size: 22px; letter-spacing: -0.02em }
h2 { font-size: 15px }
h3 { margin: 14px 0 4px; font-size: 13px }
h3 span { float: right }
p, h3 span, .estimate span, .axis, thead th { color: var(--faint); font-size: 13px; font-weight: 400 }
.note { padding: 1px 10px; border-radius: 12px; color: var(--ink); background: #f2b63c40 }
.empty { padding: 20px 0 }

main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px }
main > * { grid-column: 1 / -1 }
@media (min-width: 800px) { #success, #latency { grid-column: auto } }
section, #headline > div { padding: 16px 20px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card) }
.scroll { overflow-x: auto }
#headline { display: grid; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); gap: 14px }
#headline > div { padding-right: 8px }
#headline h2 { font-size: 13px; font-weight: 500 }
#headline b { font-size: 28px; letter-spacing: -0.02em }
#headline p { font-size: 12px }

.sound { --tone: var(--sound) } .repaired { --tone: var(--repaired) } .retry { --tone: var(--retry) }
.text { --tone: var(--text) } .time { --tone: var(--time) }
i { display: block; height: 12px; border-radius: 3px; background: var(--tone) }
.legend { display: flex; flex-wrap: wrap; gap: 4px 22px; margin: 10px 0; padding: 0; font-size: 13px }
.legend li { display: flex; align-items: center; gap: 6px }
.legend i { width: 12px }
svg { display: block; width: 100% }
#outcomes svg { min-width: 720px }
svg rect { fill: var(--tone) }
svg g:hover { opacity: 0.75 }
svg line { stroke: var(--rule) }
svg text { fill: var(--faint); font-size: 12px }
.interval { height: 12px; margin-top: 2px; overflow: visible }
.interval .range { stroke: var(--sound); stroke-width: 4; stroke-linecap: round }
.interval circle { fill: var(--ink); stroke: var(--card); stroke-width: 1.5 }

table { width: 100%; border-collapse: collapse }
th, td { text-align: right; white-space: nowrap }
th { max-width: 240px; overflow: hidden; text-overflow: ellipsis; font-weight: 500 }
th:first-child { padding-left: 0; text-align: left }
.bars { table-layout: fixed; font-size: 13px }
.bars th { width: 160px; padding: 2px 8px 2px 0; font-weight: 400 }
#latency .bars th { width: 44px }
.bars td:last-child { width: 72px }
.grid { margin-top: 8px }
.grid th, .grid td { padding-block: 6px; padding-right: 10px }
.grid td, .grid th + th { padding-left: 10px }
.grid tbody tr { border-top: 1px solid var(--rule) }
.grid thead th { font-size: 12px }
.grid .plot { width: 33%; padding-left: 28px; text-align: left }
.grid tfoot td { padding-block: 0 }
.estimate, .axis { display: flex; align-items: baseline; gap: 8px }
.estimate :last-child, .axis :last-child { margin-left: auto }
.axis { font-size: 11px }
.heat { width: 15%; background: rgb(232 122 52 / calc(var(--heat) * 0.6)) }
`
