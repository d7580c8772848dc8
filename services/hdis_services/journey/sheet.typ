// One page for an agent or a lawyer. Every word comes from the data, and sheets.py keeps it short enough to fit.
#let data = json(bytes(sys.inputs.data))
#let (ink, soft, accent, rule) = (rgb("#1f2933"), rgb("#52606d"), rgb("#2f4f6b"), 0.5pt + rgb("#cbd2d9"))
#set document(title: data.title, date: none)
#set page(paper: "us-letter", margin: (x: 0.7in, top: 0.6in, bottom: 0.8in), footer: text(8.5pt, soft, data.footer))
#set text(font: "Libertinus Serif", size: 10pt, fill: ink, lang: "en")
#set par(leading: 0.5em, spacing: 0.7em)
#show heading: it => block(above: 1.15em, below: 0.5em, text(if it.level == 1 { 20pt } else { 11.5pt }, accent, it.body))

#if data.warning != "" { text(weight: "bold", fill: rgb("#a23f36"), data.warning) }
#heading(data.title)
#text(11pt, data.subtitle)

#block(above: 1em, stroke: (y: rule), inset: (y: 9pt), grid(
  columns: (1fr,) * data.figures.len(),
  column-gutter: 14pt,
  ..data.figures.map(((label, value, note)) => [
    #text(soft, label) \ #text(17pt, weight: "bold", value) \ #text(9pt, soft, note)
  ]),
))

#for part in data.parts {
  heading(level: 2, part.title)
  if part.rows != () {
    table(
      columns: (1fr,) + (auto,) * (part.rows.first().len() - 1),
      align: (x, _) => if x == 0 { left } else { right },
      inset: (x, _) => (y: 3pt, left: if x == 0 { 0pt } else { 14pt }, right: 0pt),
      stroke: (_, _) => (bottom: rule),
      ..part.rows.enumerate().map(((n, row)) => row.map(if n in part.strong { strong } else { text })).flatten(),
    )
  }
  if part.lines != () { list(spacing: 0.55em, ..part.lines) }
}
