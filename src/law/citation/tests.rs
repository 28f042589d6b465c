//! A case for each rule and threshold. `tests/it/citations.rs` has the long table of spellings.

use super::*;
use crate::law::made_up::{print, provision, registry};
use crate::law::statutes::Statutes;

fn spelled(citation: &CitedProvision) -> String {
    citation.to_string().replace("DU/1964/93", "kc").replace("DU/1997/553", "kk").replace("DU/2001/7", "uhs")
}

fn cited(text: &str) -> Vec<String> {
    parse(text, &registry()).iter().map(spelled).collect()
}

/// The last citation of a text, when the civil code has only art. 1 and art. 2.
fn last_in_prose(text: &str) -> String {
    let provisions = vec![provision("art. 1", "tekst"), provision("art. 2", "tekst")];
    let statutes = Statutes::new(vec![print("2020-01-01", provisions)]);
    let mentions = in_prose(text, &registry(), &statutes, MOST_CITATIONS).unwrap();
    spelled(&mentions.last().unwrap().citation)
}

#[test]
fn a_bare_number_is_a_sibling_unless_it_is_too_far_off() {
    assert_eq!(cited("art. 5 § 1 i 16 k.c."), ["art. 5 § 1 kc", "art. 5 § 16 kc"]);
    assert_eq!(cited("art. 5 § 1 i 17 k.c."), ["art. 5 § 1 kc", "art. 17 kc"]);
    assert_eq!(cited("art. 5 pkt 1 i 61 k.c."), ["art. 5 pkt 1 kc", "art. 5 pkt 61 kc"]);
    assert_eq!(cited("art. 5 pkt 1 i 62 k.c."), ["art. 5 pkt 1 kc", "art. 62 kc"]);
    assert_eq!(cited("art. 5 § 1 i 6 § 2 k.c."), ["art. 5 § 1 kc", "art. 6 § 2 kc"]);
}

#[test]
fn a_leap_in_a_rising_list_of_articles_is_an_article() {
    assert_eq!(cited("art. 5 § 2, 7, 410 k.k."), ["art. 5 § 2 kk", "art. 7 kk", "art. 410 kk"]);
    assert_eq!(cited("art. 4, 5 § 2 i 7 k.k."), ["art. 4 kk", "art. 5 § 2 kk", "art. 7 kk"]);
    assert_eq!(cited("art. 98 § 1, 4 i 108 k.k."), ["art. 98 § 1 kk", "art. 98 § 4 kk", "art. 108 kk"]);
    assert_eq!(cited("art. 2 § 1, 3 i 108 k.k."), ["art. 2 § 1 kk", "art. 2 § 3 kk", "art. 108 kk"]);
}

#[test]
fn a_regulations_paragraph_is_not_the_articles() {
    for rest in [
        "w zw. z § 2 pkt 6 obowiązującego w dacie wniesienia pozwu rozporządzenia Ministra",
        "i § 6 pkt 5 (w brzmieniu z 2015 r.) rozporządzenia",
        "i § 6 pkt 5, w brzmieniu z 2015 r., rozporządzenia",
        "w zw. z § 2 pkt 5 taksy adwokackiej",
    ] {
        assert_eq!(cited(&format!("art. 108 § 1 k.c. {rest}")), ["art. 108 § 1 kc"], "{rest}");
    }
    for rest in ["powołanego przepisu oraz rozporządzenia", "stosowanego wprost. Rozporządzenia nie wydano"] {
        assert_eq!(cited(&format!("art. 108 § 1 k.c. i § 2 {rest}")), ["art. 108 § 1 kc", "art. 108 § 2 kc"], "{rest}");
    }
}

#[test]
fn a_code_is_foreign_where_the_words_around_it_say_so() {
    let kinds = |text: &str| -> Vec<OutsideKind> {
        let mentions = scan(text, &registry(), MOST_CITATIONS).mentions;
        outside_citations(text, &mentions).iter().map(|citation| citation.kind).collect()
    };
    for text in [
        "W prawie francuskim art. 1240 kodeksu cywilnego przewiduje",
        "Według prawa ukraińskiego (art. 185 Kodeksu karnego)",
        "W niemieckim prawie kwestię tę reguluje art. 5",
        "We Francji art. 1240 kodeksu cywilnego",
        "art. 1240 k.c. fr.",
        "art. 185 ukr. k.k.",
    ] {
        assert_eq!(kinds(text), [OutsideKind::ForeignAct], "{text}");
    }
    for text in [
        "Zgodnie z art. 415 k.c. Ukraina odpowiada za szkodę.",
        "Inaczej niż w prawie francuskim, art. 415 k.c. wymaga winy.",
        "W prawie francuskim odpowiednikiem art. 415 k.c. jest",
        "W prawie francuskim jest inaczej. Zob. art. 415 k.c.",
        "Według prawa ukraińskiego art. 415 polskiego k.c. jest obcy.",
    ] {
        assert_eq!(cited(text), ["art. 415 kc"], "{text}");
    }
}

#[test]
fn an_act_named_since_the_last_citation_takes_a_bare_article() {
    for (text, expected) in [
        ("Naruszono art. 233 § 1 k.k. oraz przepisy Kodeksu cywilnego, tj. art. 2.", "art. 2 kc"),
        ("Naruszono art. 2 k.k. oraz przepisy Kodeksu cywilnego, tj. art. 2.", "art. 2 kc"),
        ("Naruszono art. 233 § 1 k.k. oraz przepisy Kodeksu cywilnego, tj. art. 9.", "art. 9 (no act named)"),
        ("Zob. art. 7 k.k. Ustawa o hodowli smoków wawelskich i innych daje to prawo (art. 27).", "art. 27 uhs"),
        ("Zob. art. 7 k.k. Zgodnie z u.h.s., a konkretnie art. 82, wolno.", "art. 82 uhs"),
        ("Zob. art. 7 k.k. Prawo łowieckie jest inne. Mówi o tym art. 27.", "art. 27 (no act named)"),
        ("Zob. art. 2 k.k. Z Kodeksem cywilnym zgodny jest art. 8 ustawy, ale nie art. 2.", "art. 2 kk"),
    ] {
        assert_eq!(last_in_prose(text), expected, "{text}");
    }
}

#[test]
fn a_note_gives_the_body_no_act() {
    let text = "Zob. art. 6 u.h.s. Przedawnienie reguluje art. 7 (Por. art. 442 k.k.).";
    let mentions = in_prose(text, &registry(), &Statutes::new(Vec::new()), MOST_CITATIONS).unwrap();
    assert_eq!(spelled(&mentions[1].citation), "art. 7 uhs");
    for (text, expected) in [
        ("Zob. art. 6 u.h.s. Hodowca odpowiada (Por. art. 442 k.k.). Inaczej mówi art. 7.", "art. 7 uhs"),
        ("Zob. art. 6 u.h.s. Hodowca odpowiada (art. 442 k.k.). Inaczej mówi art. 7.", "art. 7 (no act named)"),
        ("Zob. art. 6 u.h.s. Hodowca odpowiada (Por. art. 442 k.k., a także to, co mówi art. 7).", "art. 7 kk"),
    ] {
        assert_eq!(last_in_prose(text), expected, "{text}");
    }
}

#[test]
fn a_range_is_spelled_out_unless_it_is_too_long() {
    assert_eq!(cited("art. 1–151 k.c.").len(), 151);
    assert_eq!(cited("art. 1–152 k.c."), ["art. 1 kc", "art. 152 kc"]);
}

#[test]
fn an_act_is_known_by_its_abbreviation_title_or_number() {
    assert_eq!(cited("art. 1 KC w zw. z art. 2 Kodeksu karnego"), ["art. 1 kc", "art. 2 kk"]);
    assert_eq!(cited("art. 1 ustawy z dnia 5 marca 2001 r. o hodowli smoków"), ["art. 1 uhs"]);
    assert_eq!(cited("Kodeks karny, art. 6"), ["art. 6 kk"]);
    assert_eq!(cited("art. 1 rozporządzenia (UE) nr 650/2012"), ["art. 1 EU/2012/650"]);
    assert_eq!(cited("art. 1 ustawy o kotach stanowi"), ["art. 1 ustawa o kotach"]);
    assert!(cited("art. 1 umowy").is_empty());
}

#[test]
fn only_one_numbered_sentence_is_kept() {
    let sentence = |text| parse(text, &registry())[0].sentence;
    assert_eq!(sentence("art. 1 zdanie drugie k.c."), Some(2));
    assert_eq!(sentence("art. 1 zd. 1 i 2 k.c."), None);
    assert_eq!(sentence("art. 1 zdanie ostatnie k.c."), None);
}

#[test]
fn a_scan_stops_past_its_limit() {
    assert!(scan("art. 1–3 k.c.", &registry(), 3).whole().is_ok());
    assert!(scan("art. 1–4 k.c.", &registry(), 3).whole().is_err());
}

#[test]
fn prose_tells_an_act_that_a_citation_leaves_unsaid() {
    assert_eq!(last_in_prose("Zob. art. 7 k.k.\nZob. art. 1 k.c. Podobnie art. 7."), "art. 7 kk");
    assert_eq!(last_in_prose("Zob. art. 1 k.c. Podobnie art. 2."), "art. 2 kc");
    assert_eq!(last_in_prose("Zob. art. 1 u.h.s. i art. 1 k.c. Podobnie art. 9 tej ustawy."), "art. 9 uhs");
    assert_eq!(
        last_in_prose("Ustawa o hodowli smoków (dalej: ustawa smocza). Zob. art. 9 ustawy smoczej."),
        "art. 9 uhs"
    );
}

#[test]
fn prose_tells_no_act_from_another_paragraph_with_several_or_one_that_lacks_the_article() {
    assert_eq!(last_in_prose("Zob. art. 7 k.k. i art. 1 k.c.\nPodobnie art. 2."), "art. 2 (no act named)");
    assert_eq!(last_in_prose("Zob. art. 1 k.c. Podobnie art. 3."), "art. 3 (no act named)");
}

#[test]
fn a_bare_article_takes_the_act_that_the_text_has_set() {
    for text in [
        "Zob. art. 1 k.c.\n\nPodobnie art. 2.",
        "Zob. art. 7 k.k.\nKodeks cywilny ujmuje to inaczej, o czym mówi art. 2.",
        "Zob. art. 7 k.k.\n\n## **Kodeks cywilny**\n\nWażny jest art. 2.",
        "Przepisy bez bliższego oznaczenia to przepisy k.c.\nZob. art. 7 k.k., a także to, co mówi art. 2.",
    ] {
        assert_eq!(last_in_prose(text), "art. 2 kc", "{text}");
    }
    assert_eq!(
        last_in_prose("Ustawa o hodowli smoków (dalej: ustawa). Ustawa o kotach. Zob. art. 9 ustawy."),
        "art. 9 uhs"
    );
    assert_eq!(
        last_in_prose("Francuski kodeks cywilny jest stary. Zob. art. 2."),
        "art. 2 ustawa Francuski: Kodeks cywilny"
    );
}

#[test]
fn a_bare_article_takes_no_act_once_the_text_has_turned_to_another_instrument() {
    for turn in ["Konwencja CMR w", "Dyrektywa chroni konsumenta. Jej", "Umowa stron w"] {
        assert_eq!(last_in_prose(&format!("Zob. art. 1 k.c. {turn} art. 2.")), "art. 2 (no act named)");
    }
    assert_eq!(last_in_prose("Zob. art. 1 k.c. Do umowy stosuje się art. 2."), "art. 2 kc");
}

#[test]
fn a_name_within_a_title_is_not_the_one_defined() {
    let text = "Ustawa z dnia 1 maja 2005 r. o smokach, jaszczurkach, wężach i innych gadach domowych oraz o zmianie \
                Kodeksu cywilnego (dalej jako ustawa gadzia). Zob. art. 2 ustawy gadziej.";
    assert!(last_in_prose(text).starts_with("art. 2 ustawa z dnia 01.05.2005 r. o smokach"));
}

#[test]
fn a_bare_title_is_the_earlier_act_that_the_text_has_dated() {
    let text = "Ustawa z dnia 1 maja 1950 r. o hodowli smoków wawelskich i innych. Zob. art. 2 u.h.s.";
    assert!(last_in_prose(text).starts_with("art. 2 ustawa z dnia 01.05.1950 r."));
}

#[test]
fn spans_are_those_of_the_text_with_its_markup() {
    let text = "Zob.&nbsp;<b>art.\u{200b} 1</b> _k.c._ oraz § 2 art. 3 k.k.";
    let mentions = scan(text, &registry(), MOST_CITATIONS).mentions;
    let words: Vec<&str> = mentions.iter().map(|mention| &text[mention.span.clone()]).collect();
    assert_eq!(words, ["art.\u{200b} 1</b> _k.c.", "§ 2 art. 3 k.k."]);
}

#[test]
fn a_range_has_two_ends() {
    let mentions = scan("art. 1–3 i 7 k.c.", &registry(), MOST_CITATIONS).mentions;
    let places: Vec<_> = mentions.iter().map(|mention| mention.range_place).collect();
    assert_eq!(places, [Some(RangePlace::End), Some(RangePlace::Inside), Some(RangePlace::End), None]);
}

#[test]
fn law_without_an_id_is_listed_with_its_kind() {
    let text = "art. 1 § 1 k.c. w zw. z § 6 pkt 5 rozporządzenia, § 2 umowy, § 823 BGB, art. 3 Kodeksu karnego Ukrainy, \
                art. 4 k.k. z 1969 r., art. 6 Konwencji i art. 5 ustawy o kotach.";
    let mentions = scan(text, &registry(), MOST_CITATIONS).mentions;
    let found: Vec<OutsideCitation> = outside_citations(text, &mentions);
    let listed: Vec<_> =
        found.iter().map(|citation| (citation.unit.as_str(), citation.kind, citation.mention)).collect();
    let expected = [
        ("§ 6 pkt 5", OutsideKind::Regulation, None),
        ("§ 823", OutsideKind::ForeignAct, None),
        ("art. 3", OutsideKind::ForeignAct, Some(1)),
        ("art. 4", OutsideKind::EarlierAct, Some(2)),
        ("art. 6", OutsideKind::InternationalAct, Some(3)),
        ("art. 5", OutsideKind::UnknownAct, Some(4)),
    ];
    assert_eq!(listed, expected);
    assert_eq!(&text[found[0].span.clone()], "§ 6 pkt 5 rozporządzenia");
}
