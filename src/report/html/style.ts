const COLOURS = `
:root {
  --page: #f4f5f7; --card: #fff; --ink: #1a1f29; --quiet: #596273; --line: #dfe3ea; --well: #f4f5f7;
  --accent: #2f55d4; --accent-soft: #bccaf7; --earlier: #6b7486; --earlier-soft: #d0d5de;
  --good: #116b37; --good-soft: #dcf5e4; --bad: #b3261e; --bad-soft: #fde5e2; --unsure: #825400; --unsure-soft: #fdf0cf;
  --heat1: #fcdcae; --heat2: #f7a863; --heat3: #c4471b; --heat4: #801c10; --on-cool: #1a1f29; --on-hot: #fff;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #181c25; --ink: #e6e9ef; --quiet: #9ba4b5; --line: #2c3341; --well: #212734;
    --accent: #8fabff; --accent-soft: #34487f; --earlier: #9ba4b5; --earlier-soft: #3b4354;
    --good: #74dc9b; --good-soft: #153523; --bad: #ff9d94; --bad-soft: #45201e; --unsure: #f2c861; --unsure-soft: #3b3012;
    --heat1: #5a3a1c; --heat2: #94501a; --heat3: #f0913c; --heat4: #ffd08a; --on-cool: #fff; --on-hot: #14171e;
  }
}
.good { --tone: var(--good); --tone-soft: var(--good-soft); }
.bad { --tone: var(--bad); --tone-soft: var(--bad-soft); }
.unsure { --tone: var(--unsure); --tone-soft: var(--unsure-soft); }
.plain { --tone: var(--quiet); --tone-soft: var(--well); }
`;

const PAGE = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1120px; margin: 0 auto; padding: 24px 20px 64px; }
article + article { margin-top: 56px; }
h1 { margin: 0; font-size: 2.3rem; line-height: 1.2; letter-spacing: -0.02em; color: var(--tone); }
.plain > h1 { color: var(--ink); }
h2 { margin: 0 0 12px; font-size: 1.2rem; }
h3 { margin: 18px 0 8px; font-size: 1rem; font-weight: 600; }
h2 + h3 { margin-top: 0; }
h4 { margin: 0 0 4px; font-size: 0.95rem; font-weight: 600; }
p { margin: 6px 0; }
a, .link { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 3px; }
.quiet { color: var(--quiet); font-size: 0.875rem; font-weight: 400; }
.card, .verdict { margin-bottom: 16px; padding: 20px 24px; background: var(--card); border: 1px solid var(--line); border-radius: 12px; scroll-margin-top: 12px; }
.verdict { border-top: 5px solid var(--tone); }
.eyebrow { margin: 0 0 2px; color: var(--quiet); font-weight: 600; }
.meaning { font-size: 1.1rem; }
.sections { display: flex; flex-wrap: wrap; gap: 4px 20px; margin: 0 24px 16px; font-size: 0.9rem; }
.sections a { padding: 2px 0; text-decoration: none; }
.sections a:hover, .link:hover { text-decoration: underline; }
.plain-list { margin: 0; padding: 0; list-style: none; display: grid; gap: 6px; }
.tag { display: inline-block; padding: 0 8px; border-radius: 10px; background: var(--tone-soft); color: var(--tone); font-size: 0.8rem; font-weight: 600; line-height: 1.6; overflow-wrap: normal; }
.preview { margin: 8px 0; padding: 6px 12px; border-radius: 8px; background: var(--unsure-soft); color: var(--unsure); font-weight: 600; }
.key-scores { margin-top: 12px; padding-top: 6px; border-top: 1px solid var(--line); }
.key-scores table { overflow-wrap: normal; }
.key-scores th { padding: 2px 0; text-align: left; font-weight: 400; }
.key-scores :is(thead th, td) { padding: 2px 0 2px 24px; text-align: right; font-variant-numeric: tabular-nums; }
.key-scores thead th { color: var(--quiet); font-size: 0.875rem; }
.key-scores td { font-size: 1.1rem; font-weight: 600; }
.block { margin: 8px 0 14px; }
.block-head { display: flex; align-items: center; gap: 12px; }
.block-head > :first-child { flex: 1 1 7rem; }
.text { padding: 10px 14px; background: var(--well); border-radius: 8px; line-height: 1.6; white-space: pre-wrap; }
.offered .text { box-shadow: inset 3px 0 var(--accent); }
.command { font-family: ui-monospace, monospace; font-size: 0.9rem; }
.copy { flex: none; }
summary { padding: 6px 0; cursor: pointer; }
details details { margin-left: 16px; }
button, input, select { font: inherit; color: inherit; }
button { cursor: pointer; }
.link { padding: 0; border: 0; background: none; text-align: left; }
.gate { display: grid; grid-template-columns: 4.6rem 1fr; align-items: baseline; justify-items: start; margin: 8px 0; }
.gate ul { margin: 4px 0; padding-left: 20px; }
.warning { padding-left: 12px; border-left: 3px solid var(--unsure); margin: 10px 0; font-size: 0.9rem; }
.facts { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 12px 24px; margin: 0; }
dt { color: var(--quiet); font-size: 0.875rem; }
dd { margin: 0; }
`;

const FIGURES = `
.metrics { display: grid; grid-template-columns: 1fr 1fr; gap: 14px 48px; margin-bottom: 12px; }
.measure { display: flex; align-items: center; gap: 12px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.measure > .quiet:first-child { width: 4.4rem; }
.measure b { width: 2.2rem; }
.range { width: 4.6rem; text-align: right; }
.earlier { --accent: var(--earlier); --accent-soft: var(--earlier-soft); }
.track { position: relative; flex: 1; min-width: 70px; height: 8px; background: var(--well); border-radius: 4px; }
.track i { position: absolute; height: 100%; background: var(--accent-soft); border-radius: 4px; }
.track u { position: absolute; top: -2px; width: 12px; height: 12px; margin-left: -6px; background: var(--accent); border-radius: 50%; }
figure { margin: 8px 0 12px; padding-left: 40px; }
svg { display: block; overflow: visible; }
svg text { fill: var(--quiet); font-size: 13px; }
.grid { stroke: var(--line); }
.best { stroke: var(--accent); stroke-width: 2; }
.kept { fill: var(--accent); background: var(--accent); }
.validation { fill: var(--earlier); background: var(--earlier); }
.train { fill: none; stroke: var(--earlier); stroke-width: 1.5; border: 1.5px solid var(--earlier); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; color: var(--quiet); font-size: 0.875rem; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 50%; }
.round { border-top: 1px solid var(--line); }
.candidate { margin: 4px 0 16px 16px; }
`;

const TABLES = `
table { border-collapse: separate; border-spacing: 0; }
/* Headings stay in place only in a box that scrolls by itself. */
.scroll { overflow: auto; max-height: min(80vh, 720px); margin: 8px 0; }
.scroll th { overflow-wrap: normal; }
.scroll thead { position: sticky; top: 0; z-index: 2; background: var(--card); }
.skills, .cases, .results { width: 100%; }
:is(.skills, .cases, .results) :is(th, td) { padding: 6px 14px 6px 0; border-bottom: 1px solid var(--line); text-align: left; font-weight: 400; }
:is(.skills, .cases, .results) thead th { color: var(--quiet); font-size: 0.85rem; font-weight: 600; white-space: nowrap; }
.results td { vertical-align: top; overflow-wrap: normal; font-variant-numeric: tabular-nums; }
.results td.long { min-width: 12rem; overflow-wrap: anywhere; }
.skills .number { text-align: right; font-variant-numeric: tabular-nums; }
.skills .link { overflow-wrap: normal; outline-offset: -2px; }
.skills td:nth-child(2) { width: 32%; }
.skills td.quiet { min-width: 9rem; }
.pairs { columns: 24rem; column-gap: 36px; margin: 0 0 12px; padding-left: 20px; }
.pairs .link { vertical-align: top; }
.heat { --cell: 24px; font-size: 11px; line-height: 1.1; }
.heat.roomy { --cell: 30px; font-size: 13px; }
.heat th { font-weight: 400; }
.heat th span { display: block; overflow-wrap: anywhere; }
.heat tbody th span { width: max-content; max-width: min(22rem, 34vw); margin: 2px 0 2px auto; }
.heat thead th { padding: 0 0 6px; vertical-align: bottom; }
.heat thead th span { height: max-content; max-height: min(11rem, 22vh); margin: 0 auto; padding: 0 2px; text-align: left; writing-mode: vertical-rl; rotate: 180deg; }
.heat :is(thead td, tbody th) { position: sticky; left: 0; padding: 0 8px 0 0; background: var(--card); text-align: right; }
.heat thead td { z-index: 1; padding-bottom: 6px; color: var(--quiet); line-height: 1.5; vertical-align: bottom; white-space: nowrap; }
.heat tbody td { width: var(--cell); min-width: var(--cell); height: var(--cell); padding: 0; border: 1px solid var(--card); border-radius: 3px; background: var(--well); color: var(--on-cool); text-align: center; font-weight: 600; overflow-wrap: normal; }
.heat tbody tr:is(:hover, :focus-within) th { color: var(--accent); }
.heat button { display: block; width: 100%; min-height: calc(var(--cell) - 2px); padding: 0; border: 0; background: none; }
.heat button:focus-visible { outline-color: currentColor; outline-offset: -2px; }
.heat td.heat1 { background: var(--heat1); }
.heat td.heat2 { background: var(--heat2); }
.heat td.heat3 { background: var(--heat3); color: var(--on-hot); }
.heat td.heat4 { background: var(--heat4); color: var(--on-hot); }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: 8px 12px; }
.filters label { display: grid; flex: 1 1 9rem; min-width: 0; color: var(--quiet); font-size: 0.85rem; }
.filters .wide { flex: 2 1 17rem; }
.filters select { width: 100%; }
.filters :is(input, select, button), .more, .copy { min-width: 0; height: 38px; padding: 0 12px; border: 1px solid var(--earlier); border-radius: 8px; background: var(--card); color: var(--ink); font-size: 0.95rem; }
.more { margin-top: 12px; }
.count:focus { outline: none; }
.cases { table-layout: fixed; }
.cases th:first-child { width: 52%; }
.cases tbody td { padding-block: 9px; vertical-align: top; }
.query { max-height: 12em; overflow-y: auto; }
.trials { margin: 2px 0 0; padding: 0; list-style: none; }
.trace { margin: 4px 0; padding-left: 8px; border-left: 2px solid var(--line); overflow-wrap: anywhere; }
.trials b { color: var(--ink); font-weight: 600; }
`;

const SCREENS = `
@media (min-width: 900px) {
  .heat.level thead th span { width: 6.4rem; padding: 0 4px; text-align: center; writing-mode: horizontal-tb; rotate: none; line-height: 1.3; }
}
@media screen and (max-width: 700px) {
  main { padding: 10px 8px 40px; }
  h1 { font-size: 1.8rem; }
  .card, .verdict { padding: 14px; }
  .sections { margin-inline: 14px; }
  .metrics { grid-template-columns: 1fr; }
  .measure { gap: 8px; }
  .track { margin-inline: 4px; }
  .candidate, details details { margin-left: 0; }
  .skills :is(.range, .track) { display: none; }
  :is(.skills, .skills thead) :is(th, td) { padding-right: 8px; font-size: 0.85rem; white-space: normal; overflow-wrap: normal; }
  .skills td:nth-child(2) { width: auto; }
  .meaning { font-size: 1rem; }
  .preview { font-size: 0.875rem; }
  .key-scores :is(thead th, td) { padding-left: 10px; }
  .key-scores th .quiet { display: block; }
  .cases thead { display: none; }
  .cases, .cases :is(tbody, tr, td) { display: block; }
  .cases tr { padding: 8px 0; border-bottom: 1px solid var(--line); }
  .cases tbody td { padding: 2px 0; border: 0; }
  .cases td[data-column]:not([data-column=""])::before { content: attr(data-column) " "; color: var(--quiet); font-size: 0.875rem; }
}
@media print {
  html, body { background: none; font-size: 12px; print-color-adjust: exact; }
  main { padding: 0; }
  .sections, .filters, .count, .more, .copy, .copied, .screen-only { display: none; }
  .scroll, .query { max-height: none; overflow: visible; }
  .cases tr[hidden] { display: table-row !important; }
  ::details-content { content-visibility: visible; }
  tr, .block, .metric, figure { break-inside: avoid; }
  h2, h3, summary { break-after: avoid; }
  .scroll thead, .heat :is(thead td, tbody th) { position: static; }
  :is(.skills, .results) thead th { white-space: normal; }
  .heat thead th span { max-height: none; }
  /* Paper does not scroll, so the grid shrinks to its width. */
  .heat { zoom: min(1, 640 / (var(--columns) * 28 + 250)); }
  .heat.roomy { zoom: min(1, 640 / (var(--columns) * 36 + 250)); }
}
`;

export const STYLE = COLOURS + PAGE + FIGURES + TABLES + SCREENS;
