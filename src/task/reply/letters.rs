//! Finds the option that a reply commits to.

use std::collections::BTreeSet;

use super::stance::{Afterthought, Mention, Stance};
use super::tokens::tokens;
use crate::text::option_letter::OptionLetter;
use crate::text::regex;
use crate::text::words::{Words, is_plain_lower_case};

/// Of a reply that loops, this many mentions of letters are weighed at each end.
const MOST_MENTIONS_AT_EACH_END: usize = 250;

/// `None` unless all the letters are the same one.
pub fn only_letter(letters: impl IntoIterator<Item = OptionLetter>) -> Option<OptionLetter> {
    let letters = BTreeSet::from_iter(letters);
    if letters.len() == 1 { letters.first().copied() } else { None }
}

/// The one option that a text commits to, by its letter or by its words.
pub fn chosen_letter(text: &str, choices: &[&str]) -> Option<OptionLetter> {
    // The usual answer, and the usual prose around JSON, need no weighing.
    match text {
        "A" | "B" | "C" => text.parse().ok(),
        "\n" if choices.iter().all(|choice| choice.contains(is_plain_lower_case)) => None,
        _ => weighed_letter(text, choices),
    }
}

fn weighed_letter(text: &str, choices: &[&str]) -> Option<OptionLetter> {
    let is_lone_letter = text.trim().len() == 1;
    if !is_lone_letter && let Some(letter) = option_with_words(text, choices) {
        return Some(letter);
    }
    let mentions = mentions(text, choices);
    if mentions.is_empty() {
        let labelled = regex!(r"(?i)^\W*(?:(?:poprawna|prawidłowa|correct) )?(?:odpowiedź|answer)(?: to| is)?\W+(.+)");
        return option_with_words(&labelled.captures(text)?[1], choices);
    }
    let has = |stance| mentions.iter().any(|mention| mention.stance == stance);
    if has(Stance::Final) || has(Stance::Stated) {
        upheld(&mentions, |mention| matches!(mention.stance, Stance::Final | Stance::Stated))
    } else if has(Stance::Implied) {
        upheld(&mentions, |mention| mention.stance == Stance::Implied || opens_with_choice(mention, &mentions))
    } else {
        upheld(&mentions, |mention| {
            mention.stance == Stance::Matched
                || opens_with_choice(mention, &mentions)
                || is_only_option_quoted(mention, &mentions)
        })
    }
}

fn mentions(text: &str, choices: &[&str]) -> Vec<Mention> {
    let tokens = tokens(text, choices);
    let mut places: Vec<usize> = (0..tokens.len()).filter(|&place| tokens[place].letter.is_some()).collect();
    if places.len() > 2 * MOST_MENTIONS_AT_EACH_END {
        places.drain(MOST_MENTIONS_AT_EACH_END..places.len() - MOST_MENTIONS_AT_EACH_END);
    }
    places.into_iter().filter_map(|place| Mention::at(&tokens, place, choices)).collect()
}

/// The one letter that is chosen and not taken back, if no other is held open after it.
fn upheld(mentions: &[Mention], is_choice: impl Fn(&Mention) -> bool) -> Option<OptionLetter> {
    let mut chosen = BTreeSet::new();
    let mut held_open = BTreeSet::new();
    let mut is_in_doubt = false;
    for mention in mentions {
        let is_conclusion = mention.stance == Stance::Implied && !mention.has_line_to_itself;
        let is_correction = is_in_doubt && matches!(mention.stance, Stance::Stated | Stance::Implied);
        if is_choice(mention) || is_correction {
            if mention.stance == Stance::Final || is_correction {
                chosen.clear();
            }
            chosen.insert(mention.letter);
            held_open.clear();
            is_in_doubt = false;
        } else if mention.stance == Stance::Rejected {
            chosen.remove(&mention.letter);
            held_open.remove(&mention.letter);
        } else if mention.stance == Stance::Hedged || mention.ends_objection || is_conclusion || is_in_doubt {
            held_open.insert(mention.letter);
        }
        is_in_doubt |= mention.afterthought.is_some();
        if mention.afterthought == Some(Afterthought::Retraction) {
            chosen.clear();
        }
    }
    let letter = only_letter(chosen)?;
    only_letter(held_open.into_iter().chain([letter]))
}

/// Whether the reply opens with this letter, and is no list of the options.
fn opens_with_choice(mention: &Mention, all: &[Mention]) -> bool {
    // An option that is quoted stands out from others that are only discussed.
    let is_rival = |other: &Mention| other.has_option_words || !mention.has_option_words;
    mention.is_opening && mention.stance == Stance::Heading && !other_headings(mention, all).any(is_rival)
}

/// Whether the letter and its option's words fill a line, and no other option is set out.
fn is_only_option_quoted(mention: &Mention, all: &[Mention]) -> bool {
    let is_quoted = mention.stance == Stance::Heading && mention.has_option_words;
    is_quoted && mention.has_line_to_itself && other_headings(mention, all).next().is_none()
}

fn other_headings<'a>(mention: &Mention, all: &'a [Mention]) -> impl Iterator<Item = &'a Mention> {
    let letter = mention.letter;
    all.iter().filter(move |other| other.letter != letter && other.stance == Stance::Heading)
}

/// The one option that has exactly the words of `text`.
fn option_with_words(text: &str, choices: &[&str]) -> Option<OptionLetter> {
    let words = Words::of(text);
    let matching = OptionLetter::all().zip(choices).filter(|(_, choice)| Words::of(choice) == words);
    only_letter(matching.map(|(letter, _)| letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHOICES: [&str; 3] = ["jest błędne, gdy smok śpi", "nie może latać", "właściwy jest sąd smoka"];

    fn assert_all(replies: &[&str], expected: Option<OptionLetter>) {
        let misread: Vec<_> = replies.iter().filter(|reply| chosen_letter(reply, &CHOICES) != expected).collect();
        assert!(misread.is_empty(), "{misread:#?}");
    }

    #[test]
    fn the_usual_texts_are_read_as_weighing_would_read_them() {
        for choices in [&CHOICES[..], &["tak", "nie"], &["A", "B", "C"], &["–", "smok"], &[]] {
            for text in ["A", "B", "C", "\n"] {
                assert_eq!(chosen_letter(text, choices), weighed_letter(text, choices), "{text:?} {choices:?}");
            }
        }
    }

    #[test]
    fn the_last_option_can_be_chosen_however_many_there_are() {
        for last in OptionLetter::all() {
            let choices = vec!["taka sama treść"; last.index() + 1];
            assert_eq!(chosen_letter(&format!("{last})"), &choices), Some(last));
            assert_eq!(chosen_letter(&format!("Po namyśle wybieram opcję {last}."), &choices), Some(last));
        }
    }

    #[test]
    fn a_verdict_is_read_in_any_wording() {
        let replies = [
            "Prawidłowy jest wariant B.",
            "Odpowiedź prawidłowa to b) nie lata.",
            "Poprawna odpowiedz to:\n\n**b) nie może latać**",
            "Odpowiedzią na pytanie jest:\nb) nie lata",
            "Właściwą odpowiedzią w tym przypadku będzie zatem opcja „B”.",
            "## Odpowiedź\nB) coś innego",
            "Smok nie lata, więc prawidłowa jest B.",
            "Nie ulega wątpliwości, że poprawna jest odpowiedź B.",
            "W związku z tym odpowiedź b) jest jedyną poprawną.",
            "Zatem odpowiedź b) jest zgodna z przepisami.",
            "Należy zaznaczyć B, bo tak stanowi art. 1 lit. a) k.c.",
            "Smok nie lata. Zatem B.",
            "Smok nie lata → B",
            "Za prawidłową należy uznać odpowiedź B.",
            "Opowiadam się za odpowiedzią B.",
            "Odpowiedź B najlepiej oddaje treść przepisu.",
            "Prawidłową odpowiedzią, zgodnie z art. 9 § 2 k.c., jest B.",
            "The answer, according to the Civil Code, is B.",
            "Smok nie lata. Odpowiedź B.",
            "odpowiedź: b",
            "Odpowiedź – B",
            "Odpowiedź: nie może latać",
            "Option B is the correct answer.",
            "I would go with (B).",
            "The best answer here is most likely option B because dragons sleep.",
            "Smok śpi.\n\n**B**",
            "Smok śpi.\n\nB. nie może latać",
            "B. nie może latać\n\nOdpowiedź a) dotyczy snu.",
            "B, ponieważ smok śpi.",
        ];
        assert_all(&replies, Some(OptionLetter::B));
    }

    #[test]
    fn markup_around_a_letter_changes_nothing() {
        let letters =
            ["$B$", r"\(B\)", "`B`", "[B]", "[[B]]", "<b>B</b>", "__B__", r"$\textbf{B}$", "Ｂ", "\u{200b}B", "«B»"];
        for letter in letters {
            assert_all(&[letter, &format!("ANSWER: {letter}")], Some(OptionLetter::B));
        }
        assert_all(&[r"Zatem $\boxed{\text{B}}$", "<answer>\nB\n</answer>", "✅ B"], Some(OptionLetter::B));
    }

    #[test]
    fn a_letter_that_is_rejected_or_only_weighed_gives_way() {
        let replies = [
            "Czy prawidłowa jest odpowiedź A? Nie. Prawidłowa jest odpowiedź B.",
            "Odpowiedź: A jest błędna.\nPrawidłowa jest B.",
            "Błędna odpowiedź: A\nPoprawna odpowiedź: B",
            "Odpowiedź: B. Błędne odpowiedzi: A i C.",
            "Odpowiedź: B, a nie C.",
            "Nie A i nie C, lecz B.",
            "Odpowiedź A odpada, C również, więc zostaje B.",
            "Czy to A? Nie. To B.",
            "Odpowiedź: B, A i C są błędne.",
            "Odpowiedź: B. Odpowiedzi a) i c) dotyczą snu.",
            "Odpowiedź: B. Nie może być A.",
            "Answer: B, and C is wrong.",
            "The answer is not A. The answer is B.",
            "Mogłoby się wydawać, że poprawna jest A, ale prawidłowa jest B.",
            "Gdyby smok spał, prawidłowa byłaby A. Wybieram B.",
            "Odpowiedź: A. Nie, A jest błędna. Odpowiedź: B.",
            "Odpowiedź: A. Sprawdzam raz jeszcze. Ostateczna odpowiedź: B",
            "A: błędna, B: poprawna, C: błędna",
            "A) jest błędne, gdy smok śpi – fałsz\nB) nie może latać – prawda\nC) właściwy jest sąd smoka – fałsz",
            "Która jest poprawna:\nA) sen\nB) lot\nC) sąd\n\nB",
        ];
        assert_all(&replies, Some(OptionLetter::B));
    }

    #[test]
    fn a_correction_replaces_the_answer() {
        let replies = [
            "The answer is A. Wait, no. Let me re-read. It should be C.",
            "Odpowiedź: A. Przepraszam, pomyłka – chodziło o C.",
            "Odpowiedź: A\n\nKorekta: po ponownej analizie powinno być C.",
            "Odpowiedź: ~~A~~ C",
            "Odpowiedź: <del>A</del> C",
            "Odpowiedź: C. Korekta deklaracji nic nie zmienia. Odpowiedź A dotyczy snu.",
            "Odpowiedź: C. Przepraszam, ale nie znam numeru artykułu.",
            "The answer is C. Wait, what about A? A is wrong.",
        ];
        assert_all(&replies, Some(OptionLetter::C));
    }

    #[test]
    fn what_is_right_in_another_case_gives_way() {
        let replies = [
            "Answer A would be correct if the egg were meant. Here the law says 14 days (C).",
            "Najczęstsza odpowiedź to A, lecz jest ona błędna. Termin wynosi 14 dni (C).",
            "W poprzednim stanie prawnym poprawna odpowiedź to A, ale dziś C.",
            "Wielu kandydatów uważa, że prawidłowa jest A. Ustawa mówi jednak o 14 dniach (C).",
            "Jeżeli smok śpi, sąd czeka, więc prawidłowa jest C.",
            "Jeśli mam zgadywać, wybieram C.",
            "Odpowiedź: C, jeżeli smok śpi.",
            "Odpowiedź: C. Siedem dni ustawa przewiduje dla jaj (odpowiedź A).",
            "There is no doubt the answer is C.",
            "Odpowiedź: C. Ustawa nie przewiduje 7 dni (odpowiedź A).",
        ];
        assert_all(&replies, Some(OptionLetter::C));
    }

    #[test]
    fn a_finding_or_a_tick_may_point_to_the_answer() {
        let replies = [
            "Zgodnie z art. 2 ust. 1 termin wynosi 14 dni od wyklucia (odpowiedź C).",
            "Termin wynosi 14 dni, co odpowiada opcji C.",
            "This corresponds to option C.",
            "Poprawną odpowiedź stanowi wariant C.",
            "A) ❌\nB) ❌\nC) ✅",
            "- ❌ **A.** sen\n- ❌ **B.** lot\n- ✅ **C.** sąd",
        ];
        assert_all(&replies, Some(OptionLetter::C));
    }

    #[test]
    fn a_letter_that_is_doubted_conditional_or_taken_back_is_no_answer() {
        let replies = [
            "I doubt the answer is A.",
            "It is unlikely that the answer is A.",
            "Jeżeli smok jest w jaju, prawidłowa jest A; w przeciwnym razie C.",
            "Odpowiedź: A (albo, jeśli liczyć od wyklucia, C)",
            "Odpowiedź: A. To nieprawda.",
            "The answer is A. Wait, no.",
            "Odpowiedź: A. Przepis wskazuje jednak na C.",
            "Odpowiedź: B → C",
            "Odpowiedź: A-C",
            "Odpowiedź: A... nie, C.",
            "Odpowiedź: A. Źle przeczytałem pytanie. Chodzi o C.",
            "Answer: A \"dragon\" is not defined.",
            "Siedem dni ustawa przewiduje dla jaj (odpowiedź A). Dla smoków termin jest dłuższy.",
            "Ustawa nie przewiduje 7 dni (odpowiedź A).",
            "Tydzień to 7 dni, co odpowiada opcji A. Dwa to 14, co odpowiada opcji C.",
            "A) ✅\nB) ❌\nC) ✅",
            "A) ❌",
        ];
        assert_all(&replies, None);
    }

    #[test]
    fn an_options_own_words_are_no_verdict() {
        assert_all(&["Odpowiedź: a) jest błędne, gdy smok śpi.", "Odpowiedź to A bo tak"], Some(OptionLetter::A));
        assert_all(&["Odpowiedź: A\nUzasadnienie:\nc) właściwy jest inny sąd"], Some(OptionLetter::A));
    }

    #[test]
    fn a_hedge_a_denial_or_a_word_is_no_answer() {
        let replies = [
            "Odpowiedź: C bądź B",
            "Odpowiedź: B (ewentualnie C)",
            "Odpowiedź: B, choć możliwe, że C.",
            "Odpowiedź: B, ale C też może być poprawna.",
            "Odpowiedź: b) nie może latać lub c) właściwy jest sąd smoka",
            "Odpowiedź: B/C",
            "Odpowiedź: B. A i C też są poprawne.",
            "Odpowiedź: B?",
            "Poprawne są odpowiedzi A i B.",
            "Zarówno A, jak i B jest poprawna.",
            "Być może prawidłowa jest B.",
            "Nie wiem, czy poprawna jest B.",
            "Nie sądzę, że prawidłowa jest odpowiedź B.",
            "Nie jest prawidłowa odpowiedź B.",
            "Odpowiedź B nie jest prawidłowa.",
            "Nieprawidłowa odpowiedź to B.",
            "Odpowiedź: B. Prawidłowa jest C.",
            "The answer is either B or C.",
            "The answer is B, or maybe C.",
            "Maybe the answer is B.",
            "I don't think the answer is B.",
            "B is not correct.",
            "Pozostaje A lub B.",
            "Prawidłową odpowiedzią według kodeksu nie jest B.",
            "Answer: A lawyer should be asked.",
            "Odpowiedź: A zatem nie wiem",
            "Odpowiedź:\nA) sen\nB) lot\nC) sąd",
            "A. jest błędne, gdy smok śpi\nB. nie może latać\nC. właściwy jest sąd smoka",
            "A. sen B. lot C. sąd",
            "Rozważmy opcję B, która dotyczy",
        ];
        assert_all(&replies, None);
    }
}
