//! What a reply says of an option at one place where it names its letter.
//!
//! The patterns are matched against tokens that each have a space before them. `@` is a letter and `¶` a line break.

use super::tokens::{LINE_BREAK, Token, folded, words_of};
use crate::text::option_letter::OptionLetter;
use crate::text::regex;

/// How many tokens on each side of a letter are looked at.
const REACH: usize = 24;

/// The classes of words that the patterns name in capitals. One may name those after it.
const WORD_CLASSES: [(&str, &str); 13] = [
    (
        "FILLER",
        "NOUN|COPULA|ADVERB|na|pytanie|to|this|the|question|one|here|tu|tutaj|w|tym|tej|przypadku|sytuacji|z|podanych\
         |moim|zdaniem|tylko|jedynie|wyłącznie|only|pod|literą|oznaczon[ay]|należy uznać|uznaję|uważam|:|-",
    ),
    (
        "NOUN",
        "ANSWER|opcj[aeią]|wariant(?:em|u|y)?|odpowiedzi|liter[aeą]|s?twierdzenie|options?|answers|letter|statement",
    ),
    ("ANSWER", "odpowied(?:ź|zią)|odp|wyb(?:ór|orem)|rozwiązanie|werdykt|wynik|answer|choice|solution|verdict"),
    (
        "COPULA",
        "jest|są|to|stanowi|brzmi|będzie|pozostaje|wydaje się(?: być)?|is|are|(?:would|should|must|will|seems to|appears to) be|seems",
    ),
    (
        "ADVERB",
        "THEREFORE|również|także|też|jednak|oczywiście|zdecydowanie|(?:naj)?prawdopodobniej?|najbardziej|jedyn[aąy]|w pełni\
         |also|clearly|indeed|definitely|probably|most|likely|actually",
    ),
    ("THEREFORE", "zatem|więc|dlatego|czyli|stąd|wobec tego|podsumowując|so|therefore|thus|hence"),
    (
        "RIGHT",
        "(?:prawidłow|poprawn|właściw|trafn|słuszn|prawdziw|najlepsz|najtrafniejsz|najwłaściwsz)(?:a|y|e|ym)|prawda\
         |correct|right|best|true|accurate|appropriate",
    ),
    (
        "WRONG",
        "(?:błędn|nieprawidłow|niepoprawn|niewłaściw|nietrafn|nieprawdziw|fałszyw|myln|wykluczon|zł)(?:a|y|e|ym)\
         |fałsz|nieprawda|błąd|źle|incorrect|wrong|false|inaccurate",
    ),
    ("FINAL", "ostateczn(?:a|y|ie)|końcowa|finalna|final"),
    (
        "CHOOSE",
        "wybieram|wybrał[ae]?bym|wskazuję|zaznaczam|stawiam na|odpowiadam|opowiadam się za|skłaniam się (?:ku|do)\
         |należy (?:wybrać|wskazać|zaznaczyć)|choose|select|pick|go(?:ing)? with",
    ),
    (
        "MAYBE",
        "może|chyba|możliw[aey]|ewentualnie|ew|względnie|maybe|perhaps|possibl[ey]|might|could|may|alternatively",
    ),
    ("SUPPOSING", "jeżeli|jeśli|gdyby|o ile|chyba że|if|unless"),
    ("NOT", "nie|ani|not|never|neither|nor|cannot|[a-z]+n't"),
];

/// A pattern over tokens, compiled on first use.
macro_rules! phrase {
    ($pattern:expr) => {
        regex!(spelled_out($pattern))
    };
}

fn spelled_out(pattern: &str) -> String {
    let mut pattern = pattern.to_owned();
    for (name, words) in WORD_CLASSES {
        pattern = pattern.replace(name, &format!("(?:{words})"));
    }
    folded(&pattern)
}

/// What is said of a letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// It is called the final answer, which overrules what came before.
    Final,
    /// It is called the answer.
    Stated,
    /// It stands alone on a line or as a conclusion.
    Implied,
    /// A finding is said to match it, as in `co odpowiada opcji C`.
    Matched,
    /// It heads a line, as the answer may and as each option of a list does.
    Heading,
    /// It is offered as possible, or beside another.
    Hedged,
    Rejected,
    /// Nothing is said that tells.
    Named,
}

/// A turn that a reply takes against what it has said.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Afterthought {
    /// It stops to think again or apologises, so that what follows may be a correction.
    Doubt,
    /// It says that it was wrong.
    Retraction,
}

impl Afterthought {
    /// The strongest one before the next letter.
    fn opening(tokens: &[Token]) -> Option<Self> {
        let end = tokens.iter().position(|token| token.letter.is_some()).unwrap_or(tokens.len());
        let text = format!("{} {LINE_BREAK} ", joined(&tokens[..end]));
        // The signs around the words tell `Korekta:` from a sentence about `korekta deklaracji`.
        let retraction = phrase!(
            r" [.,;!?(¶-] (?:(?:wait|actually|chwila|czekaj|zaraz|a nie)(?: [,.!-])* (?:no|nie|jednak)|no(?: ,)? wait|jednak nie|wróć|(?:moja )?pomyłka|mój błąd|pomylił[ae]m się|cofam(?: to)?|my (?:mistake|bad)|i was wrong|i made a mistake|scratch that) [.,:;!¶-] "
        );
        let doubt = phrase!(
            r" [.,;!?(¶-] (?:(?:but |ale )?(?:wait|actually|chwila|czekaj|zaraz|hmm+|oops|ups|korekta|poprawka|sprostowanie|poprawiam|correction|edit) [.,:!¶-]|przepraszam|źle (?:prze|od|z)[a-z]+l[ae]m|i misread|actually it s|sorry|i apologi[sz]e|po (?:namyśle|zastanowieniu|ponown[a-z]+)|on (?:second thoughts?|reflection)|let me (?:re|correct)[a-z]*) |^(?: [.,-])+ (?:nie|no) , ¶ $"
        );
        if retraction.is_match(&text) { Some(Self::Retraction) } else { doubt.is_match(&text).then_some(Self::Doubt) }
    }
}

/// One place where a reply names a letter.
pub struct Mention {
    pub letter: OptionLetter,
    pub stance: Stance,
    /// Whether the reply opens with it.
    pub is_opening: bool,
    /// Whether the words of its option follow it.
    pub has_option_words: bool,
    /// Whether its line holds nothing else but those words.
    pub has_line_to_itself: bool,
    /// Whether it is what a `but` leads to, as in `przepis wskazuje jednak na C`.
    pub ends_objection: bool,
    /// What comes between it and the next letter.
    pub afterthought: Option<Afterthought>,
}

impl Mention {
    /// `None` if the token at `place` is no letter.
    pub fn at(tokens: &[Token], place: usize, choices: &[&str]) -> Option<Self> {
        let letter = tokens[place].letter?;
        let following = &tokens[place + 1..];
        // An option's own words say nothing of it, though they may start with `nie`.
        let after_option = choices.get(letter.index()).and_then(|choice| after_words(following, choice));
        let context = Context {
            before: text_before(tokens, place),
            after: text_after(after_option.unwrap_or(following)),
            is_bracketed: tokens[place].is_bracketed,
            follows_bracket: tokens[place].follows_bracket,
            has_option_words: after_option.is_some(),
        };
        Some(Self {
            letter,
            stance: context.stance(),
            is_opening: place < REACH && phrase!(r"^ ¶(?: -| NOUN)*$").is_match(&context.before),
            has_option_words: context.has_option_words,
            has_line_to_itself: context.starts_line() && context.ends_line(),
            ends_objection: context.ends_objection(),
            afterthought: Afterthought::opening(after_option.unwrap_or(following)),
        })
    }
}

/// The tokens after the words of `choice`, if they open with those.
fn after_words<'a>(tokens: &'a [Token], choice: &str) -> Option<&'a [Token]> {
    let mut rest = None;
    for word in words_of(choice) {
        let tokens: &[Token] = rest.unwrap_or(tokens);
        let next = tokens.iter().position(|token| token.is_word() || token.letter.is_some())?;
        let is_one_letter = word.len() == 1 && tokens[next].letter.is_some();
        if tokens[next].text != word && !is_one_letter {
            return None;
        }
        rest = Some(&tokens[next + 1..]);
    }
    rest
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().flat_map(|token| [" ", &token.text]).collect()
}

/// The start of the reply counts as a line break.
fn text_before(tokens: &[Token], place: usize) -> String {
    match place.checked_sub(REACH) {
        Some(start) => joined(&tokens[start..place]),
        None => format!(" {LINE_BREAK}{}", joined(&tokens[..place])),
    }
}

/// The end of the reply counts as a line break. A space ends the last token.
fn text_after(tokens: &[Token]) -> String {
    match tokens.get(..REACH) {
        Some(near) => format!("{} ", joined(near)),
        None => format!("{} {LINE_BREAK} ", joined(tokens)),
    }
}

/// The tokens around a letter.
struct Context {
    before: String,
    after: String,
    is_bracketed: bool,
    follows_bracket: bool,
    has_option_words: bool,
}

impl Context {
    fn starts_line(&self) -> bool {
        phrase!(r" ¶(?: -| NOUN| :)*$").is_match(&self.before)
    }

    fn ends_line(&self) -> bool {
        phrase!(r"^(?: [.!])? ¶ ").is_match(&self.after)
    }

    fn ends_sentence(&self) -> bool {
        phrase!(r"^(?: \))? [.;!¶] ").is_match(&self.after)
    }

    /// The words of its sentence that come before it, or those since a `therefore`.
    fn sentence(&self) -> &str {
        let boundary = phrase!(r"^ (?:[;?!¶]|THEREFORE)(?: |$)|^ \.(?: [^0-9]|$)");
        let mut from_each_token = self.before.rmatch_indices(' ').map(|(start, _)| &self.before[start..]);
        from_each_token.find(|rest| boundary.is_match(rest)).unwrap_or(&self.before)
    }

    fn ends_objection(&self) -> bool {
        let objection = phrase!(r" (?:ale|lecz|jednak|tymczasem|but|however)(?: [^@]*)?$").find(self.sentence());
        self.ends_sentence() && objection.is_some_and(|words| !has_denial(words.as_str()))
    }

    fn stance(&self) -> Stance {
        if self.is_rejected() || self.is_rejected_by_pronoun() {
            return Stance::Rejected;
        }
        let announcement = self.announcement();
        let clause = clause_ending(&self.before[..announcement.unwrap_or(self.before.len())]);
        let is_called_right = announcement.is_some() || self.is_judged_right();
        let is_asked = phrase!(r"^(?: FILLER| RIGHT| \))* \? ").is_match(&self.after);
        let is_denied =
            phrase!(r" (?:NOT|czy|whether|gdyby|trudno|błędnie|nieprawda|wątpię|wątpliwe|mało prawdopodobne|doubt|doubtful|unlikely) ").is_match(&format!("{clause} "));
        if is_asked || (is_called_right && is_denied && !is_emphatic(clause)) {
            return Stance::Named;
        }
        if self.is_hedged(clause, is_called_right) {
            return Stance::Hedged;
        }
        if is_called_right && self.is_of_another_case() {
            return Stance::Named;
        }
        if self.is_beside_another() {
            // Letters that are only discussed together, as in `a) i c) dotyczą`, leave the answer as it is.
            return if is_called_right { Stance::Hedged } else { Stance::Named };
        }
        if announcement.is_some() && self.heads_a_list() {
            return Stance::Heading;
        }
        if announcement.is_some() && phrase!(r" FINAL(?: ,| RIGHT| CHOOSE| FILLER| ¶)*$").is_match(&self.before) {
            return Stance::Final;
        }
        if is_called_right {
            Stance::Stated
        } else if self.is_implied() && !is_denied {
            Stance::Implied
        } else if self.is_matched() {
            Stance::Matched
        } else if self.is_heading() {
            Stance::Heading
        } else {
            Stance::Named
        }
    }

    /// Where the words start that lead up to the letter as the answer, such as `prawidłowa jest`.
    fn announcement(&self) -> Option<usize> {
        let in_line = phrase!(
            r"(?: ANSWER)?(?: (?:RIGHT|FINAL|CHOOSE)| ANSWER(?: FILLER)* (?:COPULA|:|-))(?: FILLER)*$| odp$| CHOOSE(?: FILLER)* ¶$"
        );
        let across_aside = phrase!(
            r" (?:RIGHT|the) ANSWER(?: ,)? (?:zgodnie z|według|w świetle|na gruncie|according to|under)(?: [^ @¶]+)+ (?:COPULA|:)(?: FILLER)*$"
        );
        let on_line_above = phrase!(
            r"(?:(?: RIGHT| ANSWER)(?: FILLER)* (?:COPULA|:)| ¶(?: [0-9] \.)?(?: RIGHT| FINAL| moja)? ANSWER(?: RIGHT)?) ¶(?: -| NOUN| :)*$"
        );
        // In `A: poprawna - B: błędna`, the word of praise is the earlier letter's.
        let is_of_earlier_letter = phrase!(r" @(?: FILLER)* RIGHT(?: FILLER)*$").is_match(&self.before);
        let found = [in_line, across_aside, on_line_above].into_iter().find_map(|words| words.find(&self.before))?;
        if is_of_earlier_letter { None } else { Some(found.start()) }
    }

    fn is_judged_right(&self) -> bool {
        // Without a verb, the word may be the first of the option's, as in `b) właściwy jest sąd`.
        phrase!(r"^(?: \.)?(?:(?: ADVERB| :| -| \()* COPULA(?: FILLER)* RIGHT |(?: NOUN| :| -| \()* RIGHT(?: NOUN)? [.,;:!()¶-] )")
            .is_match(&self.after)
            && !phrase!(r"^ \. (?:[^¶]* )?(?:ANSWER|RIGHT)(?: FILLER)* (?:¶ )?@").is_match(&self.after)
    }

    fn is_rejected(&self) -> bool {
        let by_words_before = phrase!(
            r"(?: WRONG(?: FILLER)*(?: : ¶)?|(?: odrzuc[a-z]+| wyklucz[a-z]+| eliminuj[a-z]+| odpada[a-z]*| reject[a-z]*| rules? out| rather than| instead of| zamiast| NOT(?: COPULA)?(?: to)?| nie może (?:to )?być)(?: NOUN)?)(?: @ (?:,|i|oraz|and|ani))*$"
        );
        let by_words_after = phrase!(
            r"^(?: (?:,|i|oraz|and)(?: NOUN)? @)*(?:(?: ADVERB)* (?:COPULA(?: FILLER)* (?:WRONG|niezgodn[aey]|sprzeczn[aey]) |(?:COPULA )?NOT(?: może być| be| FILLER)* (?:RIGHT|ANSWER|pasuje) |odpada|należy (?:odrzucić|wykluczyć) )|(?: NOUN| [.,:(?-]| to)* WRONG(?: NOUN)? [.,;:!()¶-] | [:?-] (?:nie|no) [.,!¶] )"
        );
        // In `A: błędna - B: poprawna`, the word of blame is the earlier letter's.
        let is_of_earlier_letter = phrase!(r" @(?: FILLER)* WRONG(?: FILLER)*$").is_match(&self.before);
        let blames_next_letter = phrase!(r"^ [.,](?: NOUN)? WRONG(?: FILLER)* (?:¶ )?@").is_match(&self.after);
        let starts_another_clause = self.after.starts_with(" , ") && self.announcement().is_some();
        (by_words_before.is_match(&self.before) && !is_of_earlier_letter)
            || (by_words_after.is_match(&self.after) && !blames_next_letter && !starts_another_clause)
    }

    /// As in `A, lecz jest ona błędna` and `A. To nieprawda.`
    fn is_rejected_by_pronoun(&self) -> bool {
        phrase!(
            r"^ [.,;-](?: ¶)?(?: ale| lecz| jednak| choć| but| however| ,)*(?: COPULA)? (?:ona|on|to|która|ta NOUN|it|that|this|which)(?: s| FILLER)* (?:WRONG|NOT(?: FILLER)* RIGHT)(?: NOUN)? (?:[.;:!¶]|, (?:bo|gdyż|ponieważ)|because) "
        )
        .is_match(&self.after)
    }

    /// Whether it is right only on a condition, in earlier law or in the view of others.
    fn is_of_another_case(&self) -> bool {
        let sentence = format!("{} ", self.sentence());
        let turns_to_own_view = phrase!(r" (?:ale|lecz|jednak|but|however|dziś|obecnie|now|today|CHOOSE)\b");
        let own_view = turns_to_own_view.find_iter(&sentence).last().map_or(0, |turn| turn.start());
        let other_case = phrase!(
            r"^(?: [.;?!¶(-]| a)* SUPPOSING | (?:poprzedni[a-z]*|dawn[a-z]+|star[a-z]+) (?:stan|brzmieni|przepis|praw)[a-z]* | (?:przed (?:nowelizacją|zmianą)|dawniej|formerly|previously|before the amendment|the (?:old|former|previous) (?:law|wording)) | (?:najczęstsz[ay]|częst[ay]|kusząc[ay]|popularn[ay]|intuicyjn[ay]|tempting|common|popular|intuitive) NOUN | (?:wielu|wiele|niektórzy|many|some)(?: [a-z]+)? (?:uważa|sądz|twierdz|think|believe|say)"
        );
        let condition_after = phrase!(r"^(?: FILLER)* RIGHT(?: NOUN)?(?: ,)? SUPPOSING ");
        // A Polish `jeżeli` just after a letter is more often the start of its option.
        let is_bare = !self.is_bracketed && !self.has_option_words;
        other_case.is_match(&sentence[own_view..])
            || condition_after.is_match(&self.after)
            || (is_bare && phrase!(r"^(?: ,)?(?: only)? (?:if|gdyby) ").is_match(&self.after))
    }

    fn is_matched(&self) -> bool {
        let sentence = self.sentence();
        let is_said_to_match = phrase!(
            r" (?:co|to|this|that|which)(?: ADVERB)* (?:odpowiada|wskazuje na|oznacza|corresponds to|matches|points to)(?: the)?(?: NOUN| wariantowi)?$"
        );
        let is_aside = self.follows_bracket || phrase!(r" \( NOUN$").is_match(sentence);
        let states_law = phrase!(r" (?:wynosi|stanowi|mówi|przewiduje|zgodnie z|says|provides|according to)\b");
        // An aside that its paragraph goes on from may only tell which option is being discussed.
        let ends_paragraph = phrase!(r"^(?: [.!)])* ¶ ").is_match(&self.after);
        let is_tied =
            is_said_to_match.is_match(sentence) || (is_aside && ends_paragraph && states_law.is_match(sentence));
        is_tied && self.ends_sentence() && !has_denial(sentence) && !self.is_of_another_case()
    }

    fn is_beside_another(&self) -> bool {
        let beside_earlier =
            phrase!(r" @(?: [,(.])?(?: (?:lub|albo|bądź|czy|or|i|oraz|and|jak i|/|,|;))(?: ADVERB| NOUN)*$");
        let beside_later = phrase!(
            r"^(?: [,(.])?(?: (?:lub|albo|bądź|czy|or|i|oraz|and|/|,|;))(?: ADVERB| NOUN| MAYBE)* @ |^ - @ [.¶] "
        );
        let later_is_blamed = phrase!(r"^[^@]* @(?: (?:,|i|oraz|and) @)*(?: FILLER)* (?:WRONG|NOT|odpada[a-z]*) ");
        let earlier_is_blamed = phrase!(r" (?:NOT|WRONG)(?: FILLER)* @ [,;](?: ADVERB| NOUN)*$");
        (beside_earlier.is_match(&self.before) && !earlier_is_blamed.is_match(&self.before))
            || (beside_later.is_match(&self.after) && !later_is_blamed.is_match(&self.after))
    }

    fn is_hedged(&self, clause: &str, is_called_right: bool) -> bool {
        let said_to_be_possible = phrase!(
            r" (?:MAYBE|lub|albo|bądź|or|w przeciwnym (?:razie|wypadku)|otherwise)(?: FILLER| RIGHT| ,| że| być| be| it| that| \.)*$"
        );
        let judged_possible = phrase!(
            r"^(?: FILLER)* (?:MAYBE(?: FILLER| być| be)* RIGHT|możliw[aey] [.,)¶]|possible|RIGHT (?:tylko|jedynie|częściowo|only)) "
        );
        let is_only_seeming = phrase!(r" (?:pozornie|pozór|rzut oka|wydawać|początkowo|wstępnie|glance|initially) ");
        let is_only_supposed = phrase!(r" MAYBE(?: ,| że| that| the| be)*$");
        let offered_across_aside = phrase!(
            r" @(?: [^ .¶@]+)* (?:lub|albo|bądź|or|ewentualnie|SUPPOSING)(?: [^ .¶@]+)* (?:[,)-]|wtedy|to|then)(?: NOUN)?$"
        );
        said_to_be_possible.is_match(&self.before)
            || (self.ends_sentence() && offered_across_aside.is_match(&self.before))
            || judged_possible.is_match(&self.after)
            || (is_called_right
                && (is_only_supposed.is_match(clause) || is_only_seeming.is_match(&format!("{clause} "))))
    }

    /// Whether it starts a line, and another letter starts the next with no word of blame.
    fn heads_a_list(&self) -> bool {
        self.starts_line()
            && phrase!(r"^[^¶]* ¶(?: -| NOUN)* @ ").is_match(&self.after)
            && !phrase!(r"^[^¶]* ¶[^¶]* (?:WRONG|odpada[a-z]*) ").is_match(&self.after)
    }

    fn is_implied(&self) -> bool {
        // A letter with its option's words may be a line of the question, repeated.
        let is_bare = !self.has_option_words && self.ends_line();
        let ends_sentence = phrase!(r"^(?: [.!¶]|(?: ,)? (?:bo|ponieważ|gdyż|because)) ").is_match(&self.after);
        let is_alone = is_bare && self.starts_line();
        let is_concluded = phrase!(
            r" (?:THEREFORE|moim zdaniem|prawdopodobnie|probably|it is|it s|lecz|(?:po)?zostaje|\. to|dziś|obecnie|today|it should be|powinno być|chodziło(?: mi)? o|i meant)(?: ,| FILLER)*$| \. ANSWER$"
        );
        let agrees_with_law = phrase!(r"^ (?:jest(?: ADVERB)* zgodn[ay] z|najlepiej (?:oddaje|odpowiada|opisuje)) ")
            .is_match(&self.after);
        is_alone
            || (ends_sentence && is_concluded.is_match(&self.before))
            || (agrees_with_law && phrase!(r" NOUN$").is_match(&self.before))
    }

    fn is_heading(&self) -> bool {
        let is_set_off = phrase!(r"^ (?:[.,:;(¶-]|bo|ponieważ|gdyż|because) ").is_match(&self.after);
        let is_in_run_on_list = phrase!(r" ¶ @ [^¶]*$").is_match(&self.before) && self.after.starts_with(" . ");
        self.is_bracketed || self.has_option_words || (is_set_off && self.starts_line()) || is_in_run_on_list
    }
}

/// The last clause of some tokens. One that starts with `że` goes with the clause that it completes.
fn clause_ending(text: &str) -> &str {
    let boundary = phrase!(r"^ (?:[.,;:?!(¶-]|THEREFORE|ale|lecz|but|and)(?: |$)");
    let completion = phrase!(r"^ , (?:że|iż|aby|by|żeby|czy)(?: |$)");
    let from_each_token = text.rmatch_indices(' ').map(|(start, _)| &text[start..]);
    let mut clauses = from_each_token.filter(|rest| boundary.is_match(rest) && !completion.is_match(rest));
    clauses.next().unwrap_or(text)
}

fn has_denial(words: &str) -> bool {
    phrase!(r" (?:NOT|WRONG|no|zamiast|instead|rather|byłaby|byłby|would)\b").is_match(words)
}

/// Whether a clause has a negation that only stresses what follows.
fn is_emphatic(clause: &str) -> bool {
    phrase!(r" nie (?:ulega|ma|budzi|mam) wątpliwości| (?:no|without(?: a| any)?|beyond) doubt| nie wątpię")
        .is_match(clause)
}
