package prose

// Stylesheet styles what only [Render] knows of: highlighted code, maths, heading
// anchors and references. Its colours follow the page's color-scheme.
const Stylesheet = `
.hl-comment { color: light-dark(#5d6570, #9aa4b0); font-style: italic; }
.hl-keyword { color: light-dark(#9a2a8a, #e3a1f0); }
.hl-string, .hl-added { color: light-dark(#17682f, #93d9a3); }
.hl-number { color: light-dark(#96480a, #f2b676); }
.hl-name { color: light-dark(#1856b0, #8fc0ff); }
.hl-removed { color: light-dark(#b3202c, #ff9d9d); }
math[display="block"] { margin-block: 1em; padding-block: 0.25em; overflow: auto hidden; }
.tex-boxed { border: 1px solid; padding: 0.25em; }
.tex-aligned > mtr > mtd { padding-inline: 0; }
.tex-aligned > mtr > mtd:nth-child(odd):not(:only-child) { text-align: right; text-align: -webkit-right; }
.tex-aligned > mtr > mtd:nth-child(even), .tex-cases > mtr > mtd { text-align: left; text-align: -webkit-left; }
.tex-aligned > mtr > mtd:nth-child(even):not(:last-child) { padding-right: 2em; }
a.anchor { margin-inline-start: 0.35em; text-decoration: none; opacity: 0; }
a.anchor::after { content: "#"; }
:hover > a.anchor, a.anchor:focus-visible { opacity: 0.7; }
.references > p { padding-inline-start: 2em; text-indent: -2em; overflow-wrap: anywhere; }
`
