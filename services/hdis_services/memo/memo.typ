// The memo on one page, in one pass: its limit on words is what makes it fit. Strings are shown, never evaluated.
#let memo = json(bytes(sys.inputs.data))
#let (ink, soft, accent, rule) = (rgb("#1f2933"), rgb("#52606d"), rgb("#2f4f6b"), 0.5pt + rgb("#cbd2d9"))
#let (green, red, amber) = (rgb("#1f6a4b"), rgb("#9c3329"), rgb("#8a5106"))
#let (tone, wash) = if memo.action == "PREPARE" {
  (amber, rgb("#fbf1da"))
} else if memo.action != none and memo.action.starts-with("BUY") {
  (green, rgb("#e2f2e9"))
} else {
  (accent, rgb("#e9f0f6"))
}
#let gutter = 22pt
// A shorter memo gets larger type. Its letters are counted, with an allowance for each line that is left part empty.
#let letters(items) = items.map(item => item.lead.len() + item.text.len() + 35).sum(default: 0)
#let load = (..memo.notices, ..memo.summary, memo.subject).map(line => line.len() + 40).sum() * 1.5
#(load += memo.sections.map(part => letters(part.items)).sum(default: 0))
#let size = if load < 2350 { 11.25pt } else if load < 2750 { 10.5pt } else { 10pt }

// With no date, the same memo gives the same bytes.
#set document(title: memo.title, date: none)
#set text(size, ink, font: "Libertinus Serif", lang: "en", region: "CA")
#set par(leading: 0.5em, spacing: 0.85em)
#set page(paper: "us-letter", margin: (x: 0.7in, y: 0.55in), footer: text(8pt, soft, memo.footer), footer-descent: 8pt)
#set list(marker: text(soft)[•], body-indent: 0.45em, spacing: 0.7em)
#set strong(delta: 200)
#show heading: it => it.body

// Drawn, so that it differs by shape as well as by colour and needs no font.
#let mark(holds) = {
  let pen(paint) = (paint: paint, thickness: 1.3pt, cap: "round", join: "round")
  place(dy: 0.33em - 6pt, circle(radius: 6pt, fill: if holds { green }, stroke: 0.8pt + if holds { green } else { red }))
  place(dy: 0.33em - 6pt, if holds {
    curve(stroke: pen(white), curve.move((3.3pt, 6.2pt)), curve.line((5.3pt, 8.2pt)), curve.line((8.8pt, 4pt)))
  } else {
    curve(stroke: pen(red), curve.move((4pt, 4pt)), curve.line((8pt, 8pt)), curve.move((8pt, 4pt)), curve.line((4pt, 8pt)))
  })
}
#let ringed(sign) = place(dy: 0.33em - 6pt, circle(radius: 6pt, inset: 0pt, stroke: 0.8pt + amber, {
  align(center + horizon, text(9pt, amber, weight: "bold", sign))
}))

#let words(item) = if item.lead == "" { item.text } else [#strong(item.lead) #item.text]
#let entry(item) = {
  let sign = if item.mark != none { ringed(item.mark) } else if item.holds != none { mark(item.holds) }
  if sign == none { par(words(item)) } else { block(sign + pad(left: 19pt, words(item))) }
}

#let figures(labels, values) = block(below: 0.9em, grid(
  columns: labels.map(_ => 1fr),
  row-gutter: 0.55em,
  ..labels.map(label => text(9pt, soft, label)),
  ..values.map(value => text(15pt, weight: "semibold", value)),
))

#let section(part) = block(width: 100%, above: 1.45em, {
  block(width: 100%, inset: (bottom: 0.4em), below: 0.75em, stroke: (bottom: rule), sticky: true, {
    heading(level: 2, text(1.12em, accent, part.title))
  })
  if part.table != () { figures(..part.table) }
  let items = if part.wide { part.items.map(entry).join() } else { list(..part.items.map(words)) }
  if part.chart == none { items } else {
    grid(columns: (1.15fr, 1fr), column-gutter: gutter, items, {
      image(bytes(part.chart.svg), format: "svg", width: 100%, alt: part.chart.caption)
      block(above: 0.4em, text(8.5pt, soft, part.chart.caption))
    })
  }
})

// Split where the two columns come out most even, going by their letters.
#let two-columns(parts) = {
  let sizes = parts.map(part => letters(part.items) + 110)
  let taller(at) = calc.max(sizes.slice(0, at).sum(default: 0), sizes.slice(at).sum(default: 0))
  let at = range(parts.len(), 0, step: -1).sorted(key: taller).at(0, default: 0)
  let columns = (parts.slice(0, at), parts.slice(at)).map(column => column.map(section).join())
  block(above: 1.45em, grid(columns: (1fr, 1fr), column-gutter: gutter, ..columns))
}

#for notice in memo.notices {
  block(width: 100%, inset: (x: 7pt, y: 4.5pt), spacing: 3pt, fill: rgb("#faf5e6"), stroke: (left: 2pt + rgb("#9a7b2e")), {
    text(9.5pt, notice)
  })
}
#block(above: 1.2em, heading(level: 1, text(17pt, memo.title)))
#block(text(soft, memo.subject))
#block(width: 100%, inset: 11pt, above: 1em, radius: 4pt, fill: wash, grid(
  columns: (1fr, 2.5fr),
  column-gutter: gutter,
  align: horizon,
  {
    block(par(leading: 0.3em, text(if memo.call.len() > 12 { 17pt } else { 24pt }, tone, weight: "bold", memo.call)))
    block(above: 0.9em, text(9pt, soft, memo.basis.replace(". ", ".\n")))
  },
  text(1.1em, memo.summary.join(" ")),
))
#memo.sections.filter(part => part.wide).map(section).join()
#two-columns(memo.sections.filter(part => not part.wide))
#v(1fr)
#if memo.fine_print != () {
  block(width: 100%, above: 1em, inset: (top: 0.6em), stroke: (top: rule), {
    set text(8.5pt, soft)
    for part in memo.fine_print { par[#strong(part.title + ".") #part.items.map(item => item.text).join(" ")] }
  })
}
