// The made-up answer key. `make sample-pdfs` compiles it.
#import "exam.typ": exam, paper
#show: paper
#set page(numbering: "1")

#align(center)[
  PRZYKŁAD ZMYŚLONY

  *WYKAZ PRAWIDŁOWYCH ODPOWIEDZI DO ZESTAWU PYTAŃ TESTOWYCH \ NA EGZAMIN WSTĘPNY NA APLIKACJĘ NOTARIALNĄ \ 26 WRZEŚNIA 2099 r.*
]

#table(
  columns: (60pt, 80pt, 1fr),
  align: (center + horizon, center + horizon, left + horizon),
  [nr pytania], [prawidłowa odpowiedź], [podstawa prawna],
  ..exam.enumerate().map(((index, (_, _, letter, basis))) => (
    [#(index + 1).], letter, [#basis ustawy z dnia 1 kwietnia 2099 r. o hodowli smoków],
  )).flatten(),
)
