// The made-up question sheet. `make sample-pdfs` compiles it.
#import "exam.typ": exam, paper
#show: paper
#set page(footer: context text(10pt)[EGZAMIN WSTĘPNY DLA KANDYDATÓW NA APLIKANTÓW NOTARIALNYCH #h(1fr) #counter(page).display()])

#align(center)[
  PRZYKŁAD ZMYŚLONY

  *EGZAMIN WSTĘPNY \ DLA KANDYDATÓW NA APLIKANTÓW \ NOTARIALNYCH*

  26 WRZEŚNIA 2099 r.

  *ZESTAW PYTAŃ TESTOWYCH*
]

Pouczenie:
+ Ten egzamin nigdy się nie odbył, a ustawa, o którą pyta, nie istnieje.
+ Zestaw składa się z #exam.len() pytań.
+ Obowiązuje prawo według stanu prawnego na dzień 26 września 2099 r.

#pagebreak()
#for (index, (stem, options, ..)) in exam.enumerate() {
  block(breakable: false, below: 18pt)[
    *#(index + 1). Zgodnie z ustawą o hodowli smoków, #stem*
    #enum(numbering: "A.", indent: 18pt, ..options)
  ]
}
