/// A text, and what it cites as `act unit`, with `?` for an unknown act.
const CASES: &[(&str, &[&str])] = &[
    (
        "art. 160 § 5 w zw. z art. 160 § 3 i 1 k.k.",
        &["DU/1997/553 art. 160 § 5", "DU/1997/553 art. 160 § 3", "DU/1997/553 art. 160 § 1"],
    ),
    ("art. 22 § 2 i 3 pkt 1 k.k.s.", &["DU/1999/930 art. 22 § 2", "DU/1999/930 art. 22 § 3 pkt 1"]),
    ("art. 98 § 1 i 108 § 1 kpc", &["DU/1964/296 art. 98 § 1", "DU/1964/296 art. 108 § 1"]),
    ("art. 25 § 2^3 w zw. z § 2^2 pkt 1 k.p.", &["DU/1974/141 art. 25 § 2^3", "DU/1974/141 art. 25 § 2^2 pkt 1"]),
    // The w is a word, not the end of k.k.w.
    ("art. 10 § 2 k.k. w zw. z art. 5 k.c.", &["DU/1997/553 art. 10 § 2", "DU/1964/93 art. 5"]),
    ("art. 4 k. k. w.", &["DU/1997/557 art. 4"]),
    ("art. 54 § 1 k.r. i o", &["DU/1964/59 art. 54 § 1"]),
    ("art. 5–7 Kodeksu karnego skarbowego", &["DU/1999/930 art. 5", "DU/1999/930 art. 6", "DU/1999/930 art. 7"]),
    ("art. 3 ust. 1 lit. a i b TFUE", &["EU/TFUE art. 3 ust. 1 lit. a", "EU/TFUE art. 3 ust. 1 lit. b"]),
    ("Art. 18³ᵃ §1 zdanie drugie KP", &["DU/1974/141 art. 18^3a § 1"]),
    ("artykułu 385<sup>1</sup> Kodeksem cywilnym", &["DU/1964/93 art. 385^1"]),
    ("art. 95ł ust. 1 Prawa o adwokaturze", &["DU/1982/124 art. 95ł ust. 1"]),
    ("art. 43 Konstytucji RP", &["DU/1997/483 art. 43"]),
    ("art. 3 rozporządzenia Parlamentu Europejskiego i Rady (UE) nr 650/2012", &["EU/2012/650 art. 3"]),
    ("art. 6 rozporządzenia (UE) 2016/679", &["EU/2016/679 art. 6"]),
    // Two acts of one date.
    ("art. 15 ustawy z dnia 5 czerwca 1998 r. o samorządzie powiatowym", &["DU/1998/578 art. 15"]),
    ("art. 15 ustawy z dnia 5 czerwca 1998 r.", &["? art. 15"]),
    // Slips in a key: the title, then the date.
    ("art. 2 ustawy z dnia 24 czerwca 1994 r o własnosci lokali", &["DU/1994/388 art. 2"]),
    ("art. 2 ustawy z dnia 25 czerwca 1994 r. o własności lokali", &["DU/1994/388 art. 2"]),
    // Other acts, whose titles begin like a listed one's.
    ("art. 1 ustawy z dnia 23 listopada 2002 r. o Sądzie Najwyższym", &["? art. 1"]),
    ("art. 1 ustawy o podatku dochodowym od osób prawnych", &["? art. 1"]),
    ("art. 1 ustawy z dnia 6 czerwca 1997 r. – Przepisy wprowadzające Kodeks karny", &["? art. 1"]),
    ("art. 5, 14 dni później", &["? art. 5"]),
    ("art. 43zd § 1 k.k.w.", &["DU/1997/557 art. 43zd § 1"]),
    // As courts type them.
    ("art. 98 § 1zd. 2 k.p.c.", &["DU/1964/296 art. 98 § 1"]),
    ("(1art. 5 kp)", &["DU/1974/141 art. 5"]),
    ("art14§1kk", &["DU/1997/553 art. 14 § 1"]),
    (
        "art. 4,5,7 i 424kpk",
        &["DU/1997/555 art. 4", "DU/1997/555 art. 5", "DU/1997/555 art. 7", "DU/1997/555 art. 424"],
    ),
    ("art. 618§1pkt 1k.p.k.", &["DU/1997/555 art. 618 § 1 pkt 1"]),
    ("art.401^1k.p.c.", &["DU/1964/296 art. 401^1"]),
    ("art. 92 a kw", &["DU/1971/114 art. 92a"]),
    ("art. 5 a nie art. 6 kc", &["? art. 5", "DU/1964/93 art. 6"]),
    ("art. 398 3 § 3 k.p.c.", &["DU/1964/296 art. 398^3 § 3"]),
    ("art.477.14§2 kpc", &["DU/1964/296 art. 477^14 § 2"]),
    ("z powołanego 442( 1)§ 1 k.c.", &["DU/1964/93 art. 442^1 § 1"]),
    ("art.70§l pkt l kk", &["DU/1997/553 art. 70 § 1 pkt 1"]),
    ("art. 233 § 1 i 328 k. p. c i już", &["DU/1964/296 art. 233 § 1", "DU/1964/296 art. 328"]),
    ("art. 23 k.c. i 24 k.c.", &["DU/1964/93 art. 23", "DU/1964/93 art. 24"]),
    ("art. 135 § 1 k. r i op.", &["DU/1964/59 art. 135 § 1"]),
    ("art. 2 ustawy z dnia 24. VI. 1994 r. o własności lokali", &["DU/1994/388 art. 2"]),
    ("art. 2 ustawy z 1994 r. o własności lokali", &["DU/1994/388 art. 2"]),
    ("art. 2 ustawy z 1961 r. o własności lokali", &["? art. 2"]),
    ("art, 64 kc", &["DU/1964/93 art. 64"]),
    ("Kodeks cywilny w art. 415 stanowi", &["DU/1964/93 art. 415"]),
    ("art. 1-296 k.p.k.", &["DU/1997/555 art. 1", "DU/1997/555 art. 296"]),
    ("art. 148 k.k. z 1969 r. i art. 2 k.k. z 1997 r.", &["? art. 148", "DU/1997/553 art. 2"]),
    ("art. 184 d.k.k. i art. 131 Pr.u.n. w zw. z art. 5 kc", &["? art. 184", "? art. 131", "DU/1964/93 art. 5"]),
    // What follows is another instrument's.
    ("art. 98 k.p.c. w zw. z § 6 pkt 5 rozporządzenia Ministra", &["DU/1964/296 art. 98"]),
    ("art. 5 k.c. w zw. z § 6 i § 7 umowy", &["DU/1964/93 art. 5"]),
    ("art. 6 Konwencji i art. 45 Konstytucji", &["? art. 6", "DU/1997/483 art. 45"]),
    ("art. 298 k.h. w zw. z art. 5 k.c.", &["? art. 298", "DU/1964/93 art. 5"]),
    ("§ 5 umowy, karta 12, artysta 7", &[]),
    // Markup changes nothing.
    ("__art. 385^1^ § 2__ `k.c.`", &["DU/1964/93 art. 385^1 § 2"]),
    (r"art.~385\textsuperscript{1}~\S~2 \textit{k.c.}", &["DU/1964/93 art. 385^1 § 2"]),
    (r"art. \(385^{1}\) § 2 k.c.", &["DU/1964/93 art. 385^1 § 2"]),
    ("<i>art.</i>&nbsp;385<sup class=x>1</sup> &sect; 2 k.c.", &["DU/1964/93 art. 385^1 § 2"]),
    ("[art. 385¹ § 2](https://example.org/art-7) k.c.", &["DU/1964/93 art. 385^1 § 2"]),
    ("ar\u{ad}t.\u{200b} 477\u{a0}14\u{202f}§ 1 k.p.c.", &["DU/1964/296 art. 477^14 § 1"]),
    ("art. 385**¹**<!-- x --> <span\nclass=a>§\t2</span> ==k.c.==", &["DU/1964/93 art. 385^1 § 2"]),
    (r"\textcolor{red}{art. ３８５<sup>[1]</sup>} \href{http://example.org}{k.c.}", &["DU/1964/93 art. 385^1"]),
    ("| [art. 385][1] | k.c. |", &["DU/1964/93 art. 385"]),
    // The next word is not the abbreviation's.
    ("art. 4 k.k. W tym", &["DU/1997/553 art. 4"]),
    ("art. 4 k.k.W tym", &["DU/1997/553 art. 4"]),
    ("art. 4 k.k. w 2010 r.", &["DU/1997/553 art. 4"]),
    ("art. 4 k.k. S. Nowak", &["DU/1997/553 art. 4"]),
    ("art. 4 KK W tym", &["DU/1997/553 art. 4"]),
    ("art. 4 k.k.w zw. z tym", &["DU/1997/553 art. 4"]),
    ("art. 4 k.p. A zatem", &["DU/1974/141 art. 4"]),
    ("art. 4 u.f.p.", &["? art. 4"]),
    // Another country's act, or an earlier one.
    ("art. 9 niemieckiego k.c.", &["? art. 9"]),
    ("art. 9 k.c. włoskiego", &["? art. 9"]),
    ("art. 9 Kodeksu karnego Republiki Czeskiej", &["? art. 9"]),
    ("art. 9 Konstytucji USA", &["? art. 9"]),
    ("Francuski kodeks cywilny w art. 9", &["? art. 9"]),
    ("art. 9 dawnego k.k.", &["? art. 9"]),
    ("art. 9 Kodeksu karnego z dnia 19 kwietnia 1969 r.", &["? art. 9"]),
    ("art. 9 Konstytucji PRL", &["? art. 9"]),
    ("art. 9 polskiego k.c. Niemiecki sąd", &["DU/1964/93 art. 9"]),
    ("art. 9 Kodeksu Cywilnego Francuskiego", &["? art. 9"]),
    ("art. 9 kodeksu cywilnego obowiązującego w Niemczech", &["? art. 9"]),
    ("art. 9 k.c. (Francja)", &["? art. 9"]),
    ("Zgodnie z art. 9 k.c. niemiecki przewoźnik", &["DU/1964/93 art. 9"]),
    // Other orders, asides and slips.
    ("pkt 2 § 1 art. 9 k.c.", &["DU/1964/93 art. 9 § 1 pkt 2"]),
    ("§ 1 i 2 art. 9 k.c.", &["DU/1964/93 art. 9 § 1", "DU/1964/93 art. 9 § 2"]),
    ("art. 9 § 1 i 438 pkt 2 k.c.", &["DU/1964/93 art. 9 § 1", "DU/1964/93 art. 438 pkt 2"]),
    ("art. 9 (a contrario) k.c.", &["DU/1964/93 art. 9"]),
    ("art. 9 per analogiam k.c.", &["DU/1964/93 art. 9"]),
    ("art., 9 k.c.", &["DU/1964/93 art. 9"]),
    ("art . 9 (zd. 2) k.c.", &["DU/1964/93 art. 9"]),
    ("art. 9 ustawy o ochronie praw lokatorow", &["DU/2001/733 art. 9"]),
    ("art. 98 k.p.c. i § 6 pkt 6 i § 12 ust. 1 pkt 2 cyt. rozp.", &["DU/1964/296 art. 98"]),
    ("art. 98 k.p.c. w zw. z § 6 stosownego rozporządzenia", &["DU/1964/296 art. 98"]),
    ("§ 2 tego art. 9 k.c.", &["DU/1964/93 art. 9 § 2"]),
    ("art. 98 k.p.c. § 6 rozporządzenia", &["DU/1964/296 art. 98"]),
    ("art. 98 k.p.c. oraz § 2 ust. 1 i 2", &["DU/1964/296 art. 98"]),
];

#[test]
fn each_form_of_citation_is_read() {
    for (text, expected) in CASES {
        let cited: Vec<String> =
            aplikant::citations(text).iter().map(|it| format!("{} {}", it.act().unwrap_or("?"), it.unit())).collect();
        assert_eq!(cited, *expected, "{text}");
    }
}
