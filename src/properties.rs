//! Seeded property tests of the parsers and metrics that the binary does not expose one by one.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use unicode_normalization::UnicodeNormalization;

use crate::citations;
use crate::config::built_in_registry;
use crate::law::citation::{MOST_CITATIONS, in_prose};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::law::unit::{Number, Unit};
use crate::tables::results::Profile;
use crate::task::quotation::{self, QuotationMetrics};
use crate::task::reply::{json_objects, understand};
use crate::text::occurrences::Needle;
use crate::text::spans::sentences;
use crate::text::words::Words;

const NUMBER: &str = r"[1-9][0-9]{0,2}[a-hł]{0,2}(\^[1-9][0-9]?[a-c]?)?";

fn unit() -> impl Strategy<Value = String> {
    proptest::string::string_regex(&format!(r"art\. {NUMBER}( (§|ust\.) {NUMBER})?( pkt {NUMBER}( lit\. [a-h])?)?"))
        .unwrap()
}

/// Pieces of citations, labels and JSON in any order.
fn debris() -> impl Strategy<Value = String> {
    let piece = r#"art\.|§|ust\.|pkt|lit\.|zd\.|i|w zw\. z|k\.c\.|ustawy|z dnia|o|"answer":|"legal_basis":|<think>|[-–0-9^¹()\[\]{}.,:"'„”\\ABłŻİ\n]{1,4}|\PC"#;
    proptest::collection::vec((proptest::string::string_regex(piece).unwrap(), " ?"), 0..25)
        .prop_map(|pieces| pieces.into_iter().map(|(piece, space)| piece + &space).collect())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(500) })]

    #[test]
    fn a_unit_prints_as_it_was_parsed(text in unit()) {
        prop_assert_eq!(text.parse::<Unit>().unwrap().to_string(), text);
    }

    #[test]
    fn a_chain_gives_each_of_its_units_the_act_named_last(
        units in proptest::collection::vec(unit(), 1..4),
        link in " i |, | oraz | w zw\\. z | w związku z ",
        act in r"k\.c\.|KC|k\. c\.|Kodeksu cywilnego|DU/1964/93|ustawy z dnia 23 kwietnia 1964 r\. – Kodeks cywilny",
    ) {
        let cited = citations(&format!("Zob. {} {act} i koniec.", units.join(&link)));
        prop_assert_eq!(cited.iter().map(|it| it.unit()).collect::<Vec<_>>(), units);
        prop_assert!(cited.iter().all(|it| it.act() == Some("DU/1964/93")));
    }

    #[test]
    fn markup_around_any_word_changes_no_citation(
        unit in unit(),
        marks in proptest::collection::vec(0..7_usize, 10),
        space in " |&nbsp;|~|\u{a0}|\u{200b} |\t",
    ) {
        let plain = format!("{unit} k.c.");
        let pairs = [("", ""), ("**", "**"), ("_", "_"), ("<b>", "</b>"), (r"\emph{", "}"), ("`", "`"), ("[", "](#a)")];
        let marked = plain.split(' ').zip(marks).map(|(word, mark)| [pairs[mark].0, word, pairs[mark].1].concat());
        let cited = citations(&marked.collect::<Vec<_>>().join(&space));
        prop_assert_eq!(cited.iter().map(|it| (it.act(), it.unit())).collect::<Vec<_>>(), [(Some("DU/1964/93"), &*unit)]);
    }

    #[test]
    fn whatever_is_cited_in_debris_is_a_well_formed_unit(text in debris()) {
        for cited in citations(&text) {
            prop_assert!(cited.unit().parse::<Unit>().is_ok(), "{}", cited.unit());
        }
    }

    #[test]
    fn citations_and_sentences_of_any_text_lie_within_it_in_order(text in debris()) {
        static REGISTRY: LazyLock<Registry> = LazyLock::new(built_in_registry);
        let mentions = in_prose(&text, &REGISTRY, &Statutes::new(Vec::new()), MOST_CITATIONS).unwrap();
        prop_assert!(mentions.iter().all(|it| text.get(it.span.clone()).is_some_and(|words| !words.is_empty())));
        prop_assert!(mentions.is_sorted_by_key(|it| it.span.start));
        prop_assert_eq!(sentences(&text).into_iter().map(|span| &text[span]).collect::<String>(), text);
    }

    #[test]
    fn words_are_the_same_in_any_unicode_form_and_case(text in "[a-zA-Z0-9ąćęłńóśźżĄŁŻéü²ﬁ§ ,\u{301}\u{307}\u{328}]{0,30}") {
        prop_assert_eq!(Words::of(&text), Words::of(&text.nfkd().collect::<String>()));
        let letters: String = text.chars().filter(|it| it.is_alphanumeric()).collect();
        prop_assert_eq!(Words::of(&letters), Words::of(&letters.to_uppercase()));
    }

    #[test]
    fn a_range_is_sorted_and_keeps_its_ends(first in NUMBER, last in NUMBER) {
        let (first, last) = (Number::new(&first), Number::new(&last));
        let range = first.through(&last);
        prop_assert!(range.is_sorted() && range.contains(&first) && range.contains(&last));
    }

    #[test]
    fn a_needle_is_found_wherever_it_stands(needle in "[ab]{1,5}", text in "[ab]{0,40}", from in 0..5_usize) {
        let starts: Vec<usize> = (from..text.len()).filter(|&at| text[at..].starts_with(&needle)).collect();
        let found: Vec<usize> = Needle::new(needle).unwrap().places_in(&text, from).map(|place| place.start).collect();
        prop_assert_eq!(found, starts);
    }

    #[test]
    fn valid_json_is_read_exactly_and_a_cut_never_changes_its_letter(basis in debris(), quotation in debris(), cut in 0..200_usize) {
        let [basis, quotation] = [basis, quotation].map(|text| text.replace("<think>", "").replace('*', "").nfc().collect::<String>());
        let reply = serde_json::json!({"answer": "B", "legal_basis": basis, "legal_basis_content": quotation}).to_string();
        let understood = understand(&reply, &[]);
        prop_assert_eq!((understood.basis, understood.quotation, understood.is_cut_short), (basis, quotation, false));
        let letter = understand(&reply[..reply.floor_char_boundary(13 + cut)], &[]).letter;
        prop_assert_eq!(letter.map(|letter| letter.to_string()), Some("B".into()));
    }

    #[test]
    fn loose_json_is_read_as_the_valid_json_that_it_was(reason in debris(), words in proptest::collection::vec(debris(), 0..3), points in 0..11) {
        let verdict = serde_json::json!({"clarity": {"points": points, "reason": reason}, "words": words});
        let valid = serde_json::to_string_pretty(&verdict).unwrap();
        for text in [verdict.to_string(), valid.replace(",\n", ", // uwaga\n"), valid.replace("\n}", ",\n}"), valid.replace(",\n", "\n")] {
            prop_assert_eq!(json_objects(&format!("Ocena: {text} Koniec.")), std::slice::from_ref(&verdict), "{}", text);
        }
    }

    #[test]
    fn only_objects_are_found_in_debris(text in debris()) {
        let opened = format!("{{a: {text}");
        prop_assert!(json_objects(&opened).iter().all(|found| found.is_object()));
    }

    #[test]
    fn thinking_never_changes_what_is_read(thinking in debris(), reply in debris()) {
        prop_assert_eq!(understand(&format!("<seed:think>{thinking}</seed:think>{reply}"), &[]), understand(&reply, &[]));
    }

    #[test]
    fn a_reply_with_no_letter_in_it_gives_none(reply in debris()) {
        prop_assert_eq!(understand(&reply.replace(['A', 'B', 'C', 'a', 'b', 'c'], "x"), &[]).letter, None);
    }

    #[test]
    fn metrics_lie_between_0_and_1_and_rouge_n_is_symmetric(a in debris(), b in debris()) {
        for profile in [Profile::Default, Profile::Reference] {
            let idf = quotation::idf([a.as_str(), "art. i o"].into_iter(), profile);
            let (forth, back) = (QuotationMetrics::of(&a, &b, Some(&idf), profile), QuotationMetrics::of(&b, &a, Some(&idf), profile));
            for value in [forth.exact_match, forth.rouge_n, forth.rouge_n_tfidf.unwrap_or(0.0), forth.rouge_w] {
                prop_assert!((0.0..=1.0).contains(&value), "{forth:?}");
            }
            prop_assert!((forth.rouge_n - back.rouge_n).abs() < 1e-12);
        }
    }

    #[test]
    fn padding_a_quotation_lowers_every_default_metric(gold in "[a-e]{2}( [a-e]{2}){3,12}", padding in "( [a-z]{2}){1,9}") {
        let idf = quotation::idf(gold.split(' '), Profile::Default);
        let padded = QuotationMetrics::of(&format!("{gold}{padding}"), &gold, Some(&idf), Profile::Default);
        prop_assert!([padded.exact_match, padded.rouge_n, padded.rouge_n_tfidf.unwrap(), padded.rouge_w].iter().all(|&value| value < 1.0));
    }
}
