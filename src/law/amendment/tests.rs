//! Made-up commands, read and applied to a made-up act.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Command;
use super::apply::apply;
use super::revision::{PublishedAct, compile};
use crate::law::made_up::day;
use crate::law::running_text;
use crate::law::tree::ActTree;

const OPENING: &str = "W ustawie z dnia 1 kwietnia 2001 r. o smokach (Dz. U. poz. 1, z późn. zm.1))";
const ACT: &str = "Rozdział 1 Gady Art. 1. Smok jest gadem. Lata nocą. \
    Art. 2. § 1. Hodowca: 1) karmi smoka; 2) poi smoka. § 2. Starosta prowadzi rejestr. \
    Rozdział 2 Ptaki Art. 3. Gryf lata przed starostą. Art. 4. Feniks płonie.";

fn published(id: &str, on: &str, text: &str) -> PublishedAct {
    PublishedAct {
        id: id.parse().unwrap(),
        tree: running_text::articles(text),
        published: Some(day(on)),
        earliest: day(on),
    }
}

fn commands_of(words: &str) -> Vec<Command> {
    let text = format!("Art. 1. {OPENING} {words} Art. 2. Ustawa wchodzi w życie z dniem ogłoszenia.");
    compile(published("DU/2010/1", "2010-01-01", &text), &[]).commands
}

/// The articles that differ from those of `ACT`, each on one line.
fn changed_articles(tree: &ActTree) -> String {
    let before = running_text::articles(ACT);
    let changed =
        tree.iter().filter(|(number, article)| before.get(*number).is_none_or(|old| old.node != article.node));
    let lines: Vec<String> =
        changed.map(|(number, article)| format!("{number}: {}", article.node.full_text())).collect();
    lines.join(" | ").replace('\n', " ")
}

/// The changed articles, or the first reason for which a command was not applied.
fn amended(words: &str) -> Result<String, String> {
    let mut tree = running_text::articles(ACT);
    for command in commands_of(words) {
        apply(&mut tree, &command.operations)?;
    }
    Ok(changed_articles(&tree))
}

#[test]
fn units_are_replaced_added_and_repealed() {
    for (command, expected) in [
        (
            "art. 4 otrzymuje brzmienie: „Art. 4. § 1. Feniks gaśnie. § 2. Wraca.”.",
            "4: § 1. Feniks gaśnie. § 2. Wraca.",
        ),
        ("po art. 3 dodaje się art. 3^1 i 3^2 w brzmieniu: „Art. 3^1. Raz. Art. 3^2. Dwa.”.", "3^1: Raz. | 3^2: Dwa."),
        ("art. 4 otrzymuje brzmienie: Art. 4. § 1. Feniks gaśnie. § 2. Wraca.”.", "4: § 1. Feniks gaśnie. § 2. Wraca."),
        ("w rozdziale 2 „Ptaki” traci moc art. 3.", "3: (uchylony)"),
        ("uchyla się art. 3-4.", "3: (uchylony) | 4: (uchylony)"),
        ("skreśla się rozdział 2.", "3: (uchylony) | 4: (uchylony)"),
        ("po rozdziale 2 dodaje się rozdział 3 w brzmieniu: „Rozdział 3 Ryby Art. 5. Kraken śpi.”.", "5: Kraken śpi."),
        (
            "w art. 4 dotychczasową treść oznacza się jako § 1 i dodaje się § 2 w brzmieniu: „§ 2. Wraca.”.",
            "4: § 1. Feniks płonie. § 2. Wraca.",
        ),
        (
            "w art. 2 w § 1 w pkt 2 kropkę zastępuje się średnikiem i dodaje się pkt 3 w brzmieniu: „3) myje smoka.”.",
            "2: § 1. Hodowca: 1) karmi smoka; 2) poi smoka; 3) myje smoka. § 2. Starosta prowadzi rejestr.",
        ),
        (
            "wprowadza się następujące zmiany: 1) w art. 2: a) w § 1: – wprowadzenie do wyliczenia otrzymuje brzmienie: \
             „Właściciel:”, – uchyla się pkt 1, b) uchyla się § 2; 2) uchyla się art. 4.",
            "2: § 1. Właściciel: 1) (uchylony) 2) poi smoka. § 2. (uchylony) | 4: (uchylony)",
        ),
    ] {
        assert_eq!(amended(command).as_deref(), Ok(expected), "{command}");
    }
}

#[test]
fn words_and_sentences_are_changed_within_a_unit() {
    for (command, expected) in [
        (
            "w art. 1 wyraz „gadem” zastępuje się wyrazami „wielkim ptakiem”.",
            "1: Smok jest wielkim ptakiem. Lata nocą.",
        ),
        ("w art. 1 zdanie drugie otrzymuje brzmienie: „Śpi w dzień.”.", "1: Smok jest gadem. Śpi w dzień."),
        ("w art. 1 uchyla się zdanie pierwsze.", "1: Lata nocą."),
        ("w art. 4 dodaje się zdanie drugie w brzmieniu: „Potem wraca.”.", "4: Feniks płonie. Potem wraca."),
        ("w art. 1 po wyrazie „Lata” dodaje się wyraz „tylko”.", "1: Smok jest gadem. Lata tylko nocą."),
        ("w art. 1 skreśla się wyraz „nocą”.", "1: Smok jest gadem. Lata."),
        (
            "użyte w art. 2 i 3 w różnym przypadku wyrazy „starosta” zastępuje się użytymi w odpowiednim przypadku \
             wyrazami „minister”.",
            "2: § 1. Hodowca: 1) karmi smoka; 2) poi smoka. § 2. Minister prowadzi rejestr. | 3: Gryf lata przed ministrem.",
        ),
    ] {
        assert_eq!(amended(command).as_deref(), Ok(expected), "{command}");
    }
}

#[test]
fn a_command_that_does_not_fit_changes_nothing() {
    for (command, reason) in [
        ("w art. 2 wyraz „smoka” zastępuje się wyrazem „gryfa”.", "art. 2 has the words to change 2 times"),
        ("w art. 1 i 4 skreśla się wyraz „nocą”.", "art. 4 does not have the words to change"),
        ("w art. 2 a § 1 otrzymuje brzmienie: „§ 1. Inny.”.", "the act has no art. 2a"),
        ("uchyla się art. 4 i 9.", "the act has no art. 9"),
        ("dodaje się art. 4 w brzmieniu: „Art. 4. Inny.”.", "the act has art. 4 already"),
        ("art. 3 i 4 otrzymują brzmienie: „Art. 3. Sam.”.", "it names art. 4, which it does not quote"),
        ("w art. 4 odwraca się szyk i uchyla się zdanie pierwsze.", "`odwraca` is not understood in it"),
        (
            "art. 4 otrzymuje brzmienie: „Art. 4. Feniks […]",
            "the copy breaks off here, and the rest of the article is lost",
        ),
    ] {
        let text = format!("Art. 1. {OPENING} {command}");
        let commands = compile(published("DU/2010/1", "2010-01-01", &text), &[]).commands;
        let mut tree = running_text::articles(ACT);
        assert_eq!(apply(&mut tree, &commands[0].operations).unwrap_err(), reason, "{command}");
        assert_eq!(changed_articles(&tree), "", "{command}");
    }
}

/// Each operation's unit with its day, or `?` where it has none.
fn days(commands: &[Command]) -> String {
    let mut days = Vec::new();
    for command in commands {
        let day = command.timing.complete.map_or("?".to_owned(), |day| day.to_string());
        days.extend(
            command.operations.iter().map(|operation| format!("{} {day}", operation.target.unit.as_ref().unwrap())),
        );
    }
    days.join(", ")
}

fn staged_act(commencement: &str) -> PublishedAct {
    let text = format!(
        "Art. 1. {OPENING} wprowadza się następujące zmiany: 1) uchyla się art. 1; \
         2) po art. 4 dodaje się art. 5 i 6 w brzmieniu: „Art. 5. Kraken śpi. Art. 6. Hydra czuwa.”. \
         Art. 2. Ustawa wchodzi w życie {commencement}"
    );
    published("DU/2010/1", "2010-01-01", &text)
}

#[test]
fn each_operation_takes_its_day_from_the_last_article() {
    for (commencement, expected) in [
        ("po upływie 14 dni od dnia ogłoszenia.", "art. 1 2010-01-16, art. 5 2010-01-16, art. 6 2010-01-16"),
        (
            "z dniem 1 marca 2010 r., z wyjątkiem art. 1 pkt 1, który wchodzi w życie z dniem 1 maja 2011 r.",
            "art. 1 2011-05-01, art. 5 2010-03-01, art. 6 2010-03-01",
        ),
        (
            "z dniem 1 marca 2010 r., z wyjątkiem: 1) art. 1 pkt 2 w zakresie art. 6, który wchodzi w życie z dniem \
             ogłoszenia; 2) art. 1 pkt 1, który wchodzi w życie z dniem określonym w komunikacie.",
            "art. 1 ?, art. 5 2010-03-01, art. 6 2010-01-01",
        ),
        ("w terminie określonym odrębną ustawą.", "art. 1 ?, art. 5 ?, art. 6 ?"),
    ] {
        assert_eq!(days(&compile(staged_act(commencement), &[]).commands), expected, "{commencement}");
    }
}

#[test]
fn a_later_act_moves_a_day_or_changes_a_command_that_still_waits() {
    let revised = |words: &str| {
        let revisions = commands_of(words);
        compile(staged_act("z dniem 1 marca 2010 r."), &revisions.iter().collect::<Vec<_>>()).commands
    };
    let moved = revised("w art. 2 wyrazy „1 marca 2010 r.” zastępuje się wyrazami „1 lipca 2010 r.”.");
    assert_eq!(days(&moved), "art. 1 2010-07-01, art. 5 2010-07-01, art. 6 2010-07-01");
    assert_eq!(days(&revised("w art. 1 uchyla się pkt 2.")), "art. 1 2010-03-01");

    let mut tree = running_text::articles(ACT);
    for command in revised("w art. 1 w pkt 2, w art. 6 wyraz „czuwa” zastępuje się wyrazem „drzemie”.") {
        apply(&mut tree, &command.operations).unwrap();
    }
    assert_eq!(changed_articles(&tree), "1: (uchylony) | 5: Kraken śpi. | 6: Hydra drzemie.");
}

/// The words of commands, in any order.
fn debris() -> impl Strategy<Value = String> {
    let piece = "w|po|i|,|;|:|art\\. [1-5]|§ [1-3]|pkt [1-3]|[1-3]\\)|[ab]\\)|–|rozdział [12]|zdanie (pierwsze|drugie|ostatnie)\
        |uchyla się|dodaje się|w brzmieniu:|otrzymuje brzmienie:|zastępuje się|oznacza się jako|kropkę|wyrazy|tiret drugie\
        |„(smoka|gadem|Art\\. [1-5]\\. Raz\\.|§ [1-3]\\. Dwa\\.|[1-3]\\) trzy;|)”|„|”|\\[…\\]|w różnym przypadku|\\PC";
    let piece = proptest::string::string_regex(piece).unwrap();
    proptest::collection::vec(piece, 1..10).prop_map(|pieces| pieces.join(" "))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(1000) })]

    #[test]
    fn any_command_is_applied_whole_or_not_at_all(words in debris()) {
        let mut tree = running_text::articles(ACT);
        for command in commands_of(&words) {
            prop_assert!(!command.operations.is_empty());
            let before = tree.clone();
            match apply(&mut tree, &command.operations) {
                Err(_) => prop_assert_eq!(&tree, &before),
                Ok(effects) => {
                    let mut others = before.iter().filter(|(number, _)| !effects.articles.contains(number));
                    prop_assert!(others.all(|(number, article)| tree.get(number) == Some(article)));
                }
            }
        }
    }

    #[test]
    fn quoted_words_become_the_unit_whatever_they_say(
        words in "Smok( (lata|art\\. 3|uchyla się|w § 2|„gad”|i|dodaje się|pkt 1)){0,8} śpi\\.",
    ) {
        let replaced = amended(&format!("art. 4 otrzymuje brzmienie: „Art. 4. {words}”."));
        prop_assert_eq!(replaced, Ok(format!("4: {words}")));
    }

    #[test]
    fn replacing_words_and_replacing_them_back_changes_nothing(words in "[qxv]{2,8}( [qxv]{2,8}){0,2}") {
        let there_and_back = format!(
            "wprowadza się następujące zmiany: 1) w art. 1 wyraz „gadem” zastępuje się wyrazami „{words}”; \
             2) w art. 1 wyrazy „{words}” zastępuje się wyrazem „gadem”."
        );
        prop_assert_eq!(amended(&there_and_back), Ok(String::new()));
    }
}
