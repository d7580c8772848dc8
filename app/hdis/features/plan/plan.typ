// The plan on two pages, in one pass. Strings are shown, never evaluated.
#let plan = json(bytes(sys.inputs.data))
#let (ink, soft, accent, rule) = (rgb("#1f2933"), rgb("#52606d"), rgb("#2f4f6b"), 0.5pt + rgb("#cbd2d9"))
#set document(title: plan.title, date: none)
#set text(10pt, ink, font: "Libertinus Serif", lang: "en", region: "CA")
#set par(leading: 0.5em, spacing: 0.75em)
#set page(paper: "us-letter", margin: (x: 0.7in, y: 0.55in))
#set list(marker: text(soft)[•], body-indent: 0.45em, spacing: 0.6em)
#set enum(spacing: 0.6em)
#set strong(delta: 200)
#set table(stroke: (_, y) => if y > 0 { (top: rule) }, inset: (x, _) => (left: if x > 0 { 8pt } else { 0pt }, right: 0pt, y: 3.5pt))
#show heading.where(level: 2): it => block(
  width: 100%, inset: (bottom: 0.4em), above: 1.3em, below: 0.6em, stroke: (bottom: rule), sticky: true,
  text(11.5pt, accent, it.body),
)

#let paragraphs(lines) = for line in lines { par(line) }
#let figures((head, rows)) = if rows != () {
  table(
    columns: (1fr, ..head.slice(1).map(_ => auto)),
    align: (x, _) => if x == 0 { left } else { right },
    table.header(..head.map(label => text(8.5pt, soft, label))),
    ..rows.flatten(),
  )
}
#let beside(body, chart) = if chart == none { body } else {
  grid(columns: (1fr, 1.1fr), column-gutter: 20pt, body, {
    image(bytes(chart.svg), format: "svg", width: 100%, alt: chart.caption)
    block(above: 0.4em, text(8.5pt, soft, chart.caption))
  })
}

#heading(level: 1, text(17pt, plan.title))
#block(text(soft, plan.subject))
#for notice in plan.notices {
  block(width: 100%, inset: (x: 7pt, y: 4.5pt), spacing: 4pt, fill: rgb("#faf5e6"), stroke: (left: 2pt + rgb("#9a7b2e")), {
    text(9pt, notice)
  })
}
#block(width: 100%, inset: 11pt, above: 0.9em, radius: 4pt, fill: rgb("#e9f0f6"), text(11.5pt, paragraphs(plan.summary)))
#block(above: 1.1em, grid(
  columns: plan.facts.keys().map(_ => auto),
  column-gutter: 1fr,
  row-gutter: 0.55em,
  ..plan.facts.keys().map(label => text(8.5pt, soft, label)),
  ..plan.facts.values().map(value => text(14pt, weight: "semibold", value)),
))

#if plan.waiting != () [
  == Now or wait
  #figures(plan.waits)
  #beside(paragraphs(plan.waiting), plan.waiting_chart)
]
#if plan.lease != () [
  == When you must move
  #par(plan.lease.join(" "))
  #list(..plan.lease_choices)
]

== This month
#enum(..plan.to_do)

#block(above: 1.3em, breakable: false)[
  == Could you cope?
  #table(
    columns: (1.3fr, auto, 2.6fr),
    ..plan.tests.map(((passed, event, result, outcome, without)) => (
      event,
      strong(text(if passed == none { soft } else if passed { rgb("#1f6a4b") } else { rgb("#9c3329") }, result)),
      [#outcome #text(soft, without)],
    )).flatten(),
  )
]
#beside(figures(plan.month), plan.coping_chart)
#paragraphs(plan.coping)

== At renewal
#grid(columns: (1fr, 1.1fr), column-gutter: 20pt, paragraphs(plan.renewal), figures(plan.payments))

#v(1fr)
#block(width: 100%, above: 1em, inset: (top: 0.6em), stroke: (top: rule), text(8pt, soft, paragraphs(plan.fine_print)))
