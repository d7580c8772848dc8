// Lays out the memo in the largest type at which it fits one page. Strings from the JSON are shown, never evaluated.
#let memo = json(bytes(sys.inputs.memo))
#let sizes = (10.5pt, 10pt, 9.5pt, 9.25pt, 9pt, 8.75pt, 8.5pt, 8.25pt, 8pt)
#let (soft, accent, rule) = (rgb("#52606d"), rgb("#2f4f6b"), 0.5pt + rgb("#cbd2d9"))
#let gutter = 16pt

// With no date, the same memo gives the same bytes.
#set document(title: memo.title, date: none)
#set page(paper: "us-letter", margin: (x: 0.55in, y: 0.5in))
#set text(font: "Libertinus Serif", fill: rgb("#1f2933"), lang: "en", region: "CA")
#set par(leading: 0.48em, spacing: 0.6em)
#set list(marker: text(soft)[•], body-indent: 0.4em, spacing: 0.62em)
#set strong(delta: 200)
#show heading: it => it.body

#let line(item) = if item.lead == "" { item.text } else [#strong(item.lead + ":") #item.text]
#let title(words) = heading(level: 2, text(accent, words))

#let head = {
  for notice in memo.notices {
    block(width: 100%, inset: 0.5em, below: 0.3em, fill: rgb("#faf5e6"), stroke: (left: 2pt + rgb("#9a7b2e")), notice)
  }
  block(above: 0.9em, heading(level: 1, text(1.2em, memo.title)))
  block(text(soft, memo.subject))
  block(width: 100%, inset: 0.8em, above: 0.8em, fill: rgb("#eef2f6"), grid(
    columns: (2fr, 5fr),
    column-gutter: gutter,
    [#block(text(1.7em, accent, weight: "bold", memo.call)) #text(soft, memo.basis)],
    [#block(title("Summary")) #memo.summary.join(" ")],
  ))
}

#let section(part) = block(width: 100%, above: 1.1em, {
  block(width: 100%, inset: (bottom: 0.35em), stroke: (bottom: rule), title(part.title))
  if part.table != () {
    let (top, ..rows) = part.table
    table(
      columns: (1fr, auto, auto),
      align: (left, right, right),
      inset: (x, _) => (y: 0.28em, left: if x > 0 { 0.7em } else { 0em }, right: 0em),
      stroke: (_, y) => (bottom: if y in (0, rows.len()) { rule }),
      table.header(..top.map(strong)),
      ..rows.flatten(),
    )
  }
  list(..part.items.map(line))
  if part.chart != none {
    block(image(bytes(part.chart.svg), format: "svg", width: 100%, alt: part.chart.caption))
    text(soft, part.chart.caption)
  }
})

#let foot(size) = block(width: 100%, inset: (top: 0.6em), stroke: (top: rule), {
  set text(calc.max(size - 1.5pt, 7.5pt), soft)
  for part in memo.fine_print { par[#strong(text(accent, part.title + ".")) #part.items.map(line).join(" ")] }
  par(memo.footer)
})

// Two columns, split between the sections where they come out most even.
#let body(width) = {
  let parts = memo.sections.map(section)
  let heights = parts.map(part => measure(part, width: (width - gutter) / 2).height + 1.1em.to-absolute())
  let tallest(at) = calc.max(heights.slice(0, at).sum(), heights.slice(at).sum())
  let at = range(1, parts.len()).sorted(key: tallest).first()
  grid(columns: (1fr, 1fr), column-gutter: gutter, parts.slice(0, at).join(), parts.slice(at).join())
}

#let sheet(size, width, gap) = {
  set text(size)
  head
  block(above: 1.1em, below: 1em, context body(width))
  gap
  foot(size)
}

#context {
  let (width, height) = (page.width - 1.1in, page.height - 1in)
  let fits(size) = measure(sheet(size, width, none), width: width).height <= height
  // Were even the smallest too large, the memo would run on to a second page and lose nothing.
  let size = sizes.find(fits)
  sheet(if size == none { sizes.last() } else { size }, width, v(1fr))
}
