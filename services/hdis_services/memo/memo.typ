// Lays out the memo in the largest type at which it fits one page. Strings from the JSON are shown, never evaluated.
#let memo = json(bytes(sys.inputs.memo))
#let fits = (
  ..(10.5pt, 10pt, 9.5pt, 9.25pt, 9pt, 8.75pt, 8.5pt).map(size => (size: size, tight: false)),
  // Rather than shrink further, run each section's items together and let the chart's caption stand for it.
  ..(9pt, 8.75pt, 8.5pt, 8.25pt, 8pt).map(size => (size: size, tight: true)),
)
#let margin = (x: 0.5in, y: 0.45in)
#let (soft, accent, rule) = (rgb("#52606d"), rgb("#2f4f6b"), 0.5pt + rgb("#cbd2d9"))
#let gutter = 16pt

// With no date, the same memo gives the same bytes.
#set document(title: memo.title, date: none)
#set text(font: "Libertinus Serif", fill: rgb("#1f2933"), lang: "en", region: "CA")
#set page(paper: "us-letter", margin: margin, footer: text(7.5pt, soft, memo.footer), footer-descent: 5pt)
#set list(marker: text(soft)[•], body-indent: 0.4em, spacing: 0.62em)
#set strong(delta: 200)
#show heading: it => it.body
#show regex("-\\$[0-9,]+|--[a-z]{2,12}"): box // a line must not break after a loss's sign or a flag's dashes

#let line(item) = if item.lead == "" { item.text } else [#strong(item.lead + ":") #item.text]
#let title(words) = heading(level: 2, text(accent, words))

#let head = {
  for notice in memo.notices {
    block(width: 100%, inset: 0.5em, below: 0.3em, fill: rgb("#faf5e6"), stroke: (left: 2pt + rgb("#9a7b2e")), notice)
  }
  block(above: 0.9em, heading(level: 1, text(1.2em, memo.title)))
  block(text(soft, memo.subject))
  block(width: 100%, inset: 0.8em, above: 0.8em, fill: rgb("#eef2f6"), grid(
    columns: (2fr, 5.5fr),
    column-gutter: gutter,
    [#block(text(1.7em, accent, weight: "bold", memo.call)) #text(soft, if memo.action != none { memo.action + ". " } + memo.basis)],
    [#block(title("Summary")) #memo.summary.join(" ")],
  ))
}

#let section(part, tight) = block(width: 100%, above: 1.1em, {
  block(width: 100%, inset: (bottom: 0.35em), stroke: (bottom: rule), title(part.title))
  if part.table != () {
    let (top, ..rows) = part.table
    table(
      columns: (1fr, ..top.slice(1).map(_ => auto)),
      align: (x, _) => if x == 0 { left } else { right },
      inset: (x, _) => (y: if tight { 0.22em } else { 0.28em }, left: if x > 0 { 0.9em } else { 0em }, right: 0em),
      stroke: (_, y) => (bottom: if y in (0, rows.len()) { rule }),
      table.header(..top.map(strong)),
      ..rows.flatten(),
    )
  }
  if tight { par(part.items.map(line).join(" ")) } else { list(..part.items.map(line)) }
  if part.chart != none {
    if not tight { block(image(bytes(part.chart.svg), format: "svg", width: 100%, alt: part.chart.caption)) }
    text(soft, part.chart.caption)
  }
})

#let foot(size) = block(width: 100%, above: 0em, inset: (top: 0.6em), stroke: (top: rule), {
  set text(calc.max(size - 1.25pt, 7pt), soft)
  for part in memo.fine_print { par[#strong(text(accent, part.title + ".")) #part.items.map(line).join(" ")] }
})

// Two columns, split between the sections where they come out most even. A tight page may widen either column.
#let body(width, tight) = {
  let parts = memo.sections.map(part => section(part, tight))
  let splits = ()
  for share in if tight { (0.5, 0.56, 0.44) } else { (0.5,) } {
    let widths = (share, 1 - share).map(each => each * (width - gutter))
    let (first, second) = widths.map(w => parts.map(part => measure(part, width: w).height + 1.1em.to-absolute()))
    for at in range(1, parts.len()) {
      splits.push((at: at, widths: widths, height: calc.max(first.slice(0, at).sum(), second.slice(at).sum())))
    }
  }
  let (at, widths) = splits.sorted(key: split => split.height).first()
  grid(columns: widths, column-gutter: gutter, parts.slice(0, at).join(), parts.slice(at).join())
}

#let sheet(fit, width, gap) = {
  set text(fit.size)
  set par(leading: if fit.tight { 0.38em } else { 0.48em }, spacing: 0.6em)
  head
  block(above: 1.1em, below: 0em, inset: (bottom: 0.7em), context body(width, fit.tight))
  gap
  foot(fit.size)
}

#context {
  let (width, height) = (page.width - 2 * margin.x, page.height - 2 * margin.y)
  let (low, high) = (0, fits.len() - 1)
  while low < high {
    let middle = calc.quo(low + high, 2)
    let needed = measure(sheet(fits.at(middle), width, none), width: width).height
    if needed <= height { high = middle } else { low = middle + 1 }
  }
  // Were even the smallest too large, the memo would run on to a second page and lose nothing.
  sheet(fits.at(high), width, v(1fr))
}
