// A made-up exam, shared by questions.typ and key.typ: stem, options, letter and legal basis.
#let exam = (
  (
    [smokiem jest:],
    ([każdy gad dłuższy niż wóz drabiniasty,], [skrzydlaty gad, który choćby raz zionął ogniem,], [wyłącznie gad trójgłowy.]),
    "B", [art. 1#super[1]],
  ),
  (
    [hodowlę smoka zgłasza się staroście w terminie:],
    ([trzech dni od dnia zakupu jaja,], [roku od pierwszego lotu,], [czternastu dni od dnia wyklucia.]),
    "C", [art. 2 ust. 1],
  ),
  (
    [zgłoszenie hodowli zawiera:],
    ([imię smoka oraz liczbę jego głów,], [wykaz pożartych rycerzy,], [próbkę łuski.]),
    "A", [art. 2 ust. 2 pkt 1],
  ),
  (
    [smoka wyprowadza się na spacer:],
    ([w kagańcu żelaznym,], [w kagańcu ogniotrwałym,], [bez kagańca.]),
    "B", [art. 4 ust. 1],
  ),
  (
    [loty nad miastem są dozwolone:],
    ([wyłącznie między wschodem a zachodem słońca,], [wyłącznie podczas pełni księżyca,], [o każdej porze.]),
    "A", [art. 4 ust. 2],
  ),
  (
    [hodowca, który pozostawia smoka bez dozoru w bibliotece:],
    ([nie ponosi odpowiedzialności,], [traci kartę biblioteczną,], [podlega karze grzywny.]),
    "C", [art. 5],
  ),
  (
    [hodowca nie odpowiada za szkodę wyrządzoną ogniem smoka, jeżeli:],
    ([smok był przeziębiony,], [poszkodowany pociągnął smoka za ogon,], [szkoda powstała w niedzielę.]),
    "B", [art. 6],
  ),
  (
    [roszczenie o naprawienie szkody wyrządzonej ogniem smoka przedawnia się z upływem:],
    ([trzech lat od dnia ugaszenia pożaru,], [stu lat,], [miesiąca od dnia wybuchu pożaru.]),
    "A", [art. 7 w zw. z art. 6],
  ),
)

#let paper(body) = {
  set document(date: none)
  set text(lang: "pl", size: 12pt, hyphenate: false)
  set super(typographic: false, size: 8pt, baseline: -4pt)
  body
}
