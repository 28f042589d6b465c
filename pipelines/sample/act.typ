// A made-up statute in the layout of ISAP's unified texts. `make sample-pdfs` compiles it twice:
// as printed before amendment.txt, and after it.
#let is-amended = sys.inputs.at("print", default: none) == "amended"
#set document(title: "Ustawa o hodowli smoków (przykład zmyślony)", date: none)
#set text(lang: "pl", size: 12pt, hyphenate: false)
#set super(typographic: false, size: 8pt, baseline: -4pt)
#set par(justify: true, leading: 11pt, spacing: 11pt, first-line-indent: (amount: 25pt, all: true))
#set page(
  margin: (left: 57pt, right: 127pt, top: 80pt, bottom: 70pt),
  header: context text(9pt, par(first-line-indent: 0pt)[©Kancelaria Sejmu #h(1fr) s. #counter(page).display("1/1", both: true)]),
  footer: align(right, text(10pt, if is-amended [2100-03-01] else [2099-06-01])),
)
#let title(body) = align(center, block(above: 20pt, below: 20pt, body))
#let art(number) = strong[Art. #number.]
#let item(label, body, depth: 0) = pad(left: depth * 25pt, par(first-line-indent: 0pt, hanging-indent: 25pt)[#box(width: 25pt, label)#body])
#let closing(body) = par(first-line-indent: 0pt, body)
#let note(body) = place(right, dx: 105pt, box(width: 80pt, text(10pt, {
  set par(leading: 4pt, first-line-indent: 0pt, justify: false)
  align(left, strong(body))
})))

#title[*Dz. U. 2099 poz. 1*]
#title[*USTAWA*]
#title[z dnia 1 kwietnia 2099 r.]
#title[*o hodowli smoków*#super[1)]]
#place(bottom, float: true, text(10pt, closing[#super[1)] Ta ustawa jest zmyślona i służy wyłącznie za przykład.]))

#title[Rozdział 1]
#title[*Przepisy ogólne*]

#art[1] Ustawa określa zasady hodowli smoków oraz odpowiedzialność za szkody wyrządzone ich ogniem.

#art[1#super[1]] Smokiem jest każdy skrzydlaty gad, który choćby raz w życiu zionął ogniem.

#art[2] 1. Hodowlę smoka zgłasza się staroście w terminie #if is-amended [siedmiu] else [czternastu] dni od dnia wyklucia.

2\. Zgłoszenie zawiera:
#item[1)][imię smoka oraz liczbę jego głów;]
#item[2)][opis pieczary, a w szczególności:]
#item(depth: 1)[a)][grubość jej ścian,]
#item(depth: 1)[b)][odległość od najbliższej stodoły#if is-amended [;] else [.]]
#if is-amended { item[3)][adres najbliższej remizy.] }

#art[3] (uchylony)

#title[Rozdział 2]
#title[*Obowiązki hodowcy*]

#if is-amended [
  #art[4] 1. Smoka wyprowadza się na spacer w kagańcu ogniotrwałym.
] else [
  #art[4] _\[1. Smoka wyprowadza się na spacer w kagańcu żelaznym.\]_

  #note[Nowe brzmienie ust. 1 w art. 4 wejdzie w życie z dn. 1.09.2099 r.]
  *\<1. Smoka wyprowadza się na spacer w kagańcu ogniotrwałym.\>*
]

2\. Loty nad miastem są dozwolone wyłącznie między wschodem a zachodem słońca.

#art[5] Hodowca, który:
#item[1)][karmi smoka siarką bez zezwolenia,]
#item[2)][pozostawia smoka bez dozoru w bibliotece]
#closing[– podlega karze grzywny do stu dukatów.]

#art[6] Za szkodę wyrządzoną ogniem smoka odpowiada hodowca, chyba że poszkodowany pociągnął smoka za ogon.

#art[7] Roszczenie o naprawienie szkody, o której mowa w art. 6, przedawnia się z upływem trzech lat od dnia ugaszenia pożaru.

#art[8–10] (pominięte)

#art[11] Ustawa wchodzi w życie z dniem 1 maja 2099 r.
