use super::*;
use crate::law::act::{ActName, ActRef};
use crate::law::made_up::{day, print, provision, registry};
use crate::law::print::Print;

fn act(act: ActRef, title: &str, provisions: Vec<Provision>) -> Print {
    let name = ActName { date: Some(day("1997-06-06")), title: title.to_owned() };
    Print { id: title.to_owned(), act, name, ..print("2020-01-01", provisions) }
}

fn index() -> SearchIndex {
    let keeping = "§ 1. Smoka trzyma się w pieczarze.\n§ 1^1. Karmi się go:\n1) węglem;\n2) siarką.\n§ 2. (uchylony)";
    let amending = "W ustawie z dnia 1 maja 1990 r. o kotach wprowadza się następujące zmiany:\n1) smok łowi myszy.";
    let sale = |text| provision("art. 1", text);
    let unlisted = ActName { date: Some(day("1997-06-06")), title: "o jaskiniach górskich".to_owned() };
    let penal_code = ActRef::Known("DU/1997/553".parse().unwrap());
    SearchIndex::new(Statutes::new(vec![
        print("2010-01-01", vec![sale("Zbycie smoka wymaga ciszy."), provision("art. 2", keeping)]),
        print("2020-01-01", vec![sale("Zbycie smoka wymaga formy pisemnej."), provision("art. 2", keeping)]),
        act(penal_code, "Kodeks karny", vec![sale("Zbycie cudzego smoka jest karane."), provision("art. 9", amending)]),
        act(ActRef::Unlisted(unlisted), "o jaskiniach górskich", vec![sale("Zbycie jaskini ze smokiem jest wolne.")]),
    ]))
}

/// Each hit as its act's title, its unit and its words.
fn found(query: &str, on: &str) -> Vec<String> {
    let describe = |hit: Hit| {
        let (unit, text) = hit.article.paragraph(hit.paragraph);
        format!("{}, {unit}: {text}", hit.article.act.name.title)
    };
    index().search(query, day(on), 10, &registry()).into_iter().map(describe).collect()
}

#[test]
fn each_day_finds_its_own_wording_and_no_other() {
    assert_eq!(found("cisza", "2010-01-01"), ["Kodeks cywilny, art. 1: Zbycie smoka wymaga ciszy."]);
    assert!(found("cisza", "2020-01-01").is_empty());
    assert!(found("forma pisemna", "2010-01-01").is_empty());
    assert_eq!(found("wymaga", "2020-01-01"), ["Kodeks cywilny, art. 1: Zbycie smoka wymaga formy pisemnej."]);
}

#[test]
fn an_act_is_not_found_before_it_was_passed() {
    assert_eq!(found("karane", "1997-06-06").len(), 1);
    assert!(found("karane", "1997-06-05").is_empty());
}

#[test]
fn an_act_is_not_found_before_it_took_effect_unless_a_part_may_have() {
    let is_found = |rule: &str, on: &str| {
        let provisions = vec![provision("art. 1", "Smok śpi."), provision("art. 2", rule)];
        let first_text = Print { wholly_in_force: Some(day("2021-01-01")), ..print("2020-01-01", provisions) };
        !SearchIndex::new(Statutes::new(vec![first_text])).search("smok", day(on), 1, &registry()).is_empty()
    };
    let at_once = "Ustawa wchodzi w życie z dniem 1 stycznia 2021 r.";
    assert!(!is_found(at_once, "2020-12-31") && is_found(at_once, "2021-01-01"));
    let but_for =
        |articles: &str| format!("{at_once}, z wyjątkiem {articles}, który wchodzi w życie z dniem 1 lipca 2020 r.");
    assert!(!is_found(&but_for("art. 15"), "2020-12-31"));
    assert!(["art. 1", "art. 1–3", "działu II"].iter().all(|articles| is_found(&but_for(articles), "2020-12-31")));
}

#[test]
fn a_hit_is_the_paragraph_that_fits_best() {
    let expected = ["Kodeks cywilny, art. 2 § 1^1: Karmi się go:\n1) węglem;\n2) siarką."];
    assert_eq!(found("SIARKA", "2020-01-01"), expected);
}

#[test]
fn a_topic_finds_the_articles_under_its_heading_first() {
    let place = Some("TYTUŁ I Karmienie smoków".to_owned());
    let under_heading =
        Provision { place, ..provision("art. 2", "§ 1. Węgiel podaje się rano.\n§ 2. Wody nie wolno.") };
    let provisions = vec![provision("art. 1", "Karmienie kotów i smoków jest wolne."), under_heading];
    let index = SearchIndex::new(Statutes::new(vec![print("2020-01-01", provisions)]));
    let hits = index.search("karmienie smoka", day("2020-01-01"), 1, &registry());
    assert_eq!(hits[0].article.paragraph(hits[0].paragraph).0.to_string(), "art. 2");
}

#[test]
fn an_article_that_amends_another_act_is_never_found() {
    assert!(found("łowi myszy", "2020-01-01").is_empty());
}

#[test]
fn a_named_act_comes_first_and_the_others_still_follow() {
    for (query, title) in [
        ("zbycie smoka", "Kodeks cywilny"),
        ("Zgodnie z Kodeksem karnym, zbycie smoka", "Kodeks karny"),
        ("zbycie smoka w kodeksie karnym", "Kodeks karny"),
        ("zbycie smoka kk", "Kodeks karny"),
        ("Według ustawy o jaskiniach górskich zbycie smoka", "o jaskiniach górskich"),
    ] {
        let hits = found(query, "2020-01-01");
        assert!(hits[0].starts_with(title) && hits.len() == 4, "{query}: {hits:#?}");
    }
}

#[test]
fn a_query_that_starts_with_a_citation_finds_that_whole_article_first() {
    let hits = found("art. 2 § 1 k.c. zbycie smoka", "2020-01-01");
    assert!(hits[0].starts_with("Kodeks cywilny, art. 2: § 1. Smoka"), "{hits:#?}");
}

#[test]
fn only_an_opening_name_is_taken_out_of_a_question() {
    let index = index();
    let without = |question| without_opening_act(question, &index.articles.acts, &index.statutes, &registry());
    assert_eq!(without("Zgodnie z ustawą o jaskiniach górskich, smok śpi:"), "smok śpi:");
    assert_eq!(without("Zgodnie z ustawą – Kodeks karny, smok śpi:"), "smok śpi:");
    assert_eq!(without("Smok w Kodeksie karnym śpi:"), "Smok w Kodeksie karnym śpi:");
}

#[test]
fn a_query_with_no_known_word_finds_nothing() {
    for query in ["", " ?! ", "xyzzy", "art.", "ąż", "k.c."] {
        assert!(found(query, "2020-01-01").is_empty(), "{query}");
    }
}
