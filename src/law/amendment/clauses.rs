//! Reads a command's clauses into operations. Each clause says where, then has a verb, then says what.

use super::operation::{Change, Occurrence, Operation, Portion, Sentences, Target, WordEdit};
use super::phrases::References;
use super::quoted;
use super::splice::append_words;
use super::tokens::{Token, Verb};
use crate::law::unit::Number;

type Reading<T> = Result<T, String>;

/// The operations of a command that stands within `scopes`, or why it cannot be read.
pub fn operations(tokens: &[Token], scopes: &[Target]) -> Reading<Vec<Operation>> {
    let mut reader =
        ClauseReader { rest: tokens, targets: scopes.to_vec(), operations: Vec::new(), edit: WordEdit::default() };
    let mut verb = None;
    while !reader.rest.is_empty() {
        verb = Some(reader.clause(verb)?);
        reader.skip_joiners();
    }
    if reader.operations.is_empty() {
        return Err("it says nothing to do".to_owned());
    }
    let mut operations = reader.operations;
    // A new unit often takes the number that a later clause frees.
    operations.sort_by_key(|operation| !matches!(operation.change, Change::Renumber(_)));
    Ok(operations)
}

struct ClauseReader<'t, 'a> {
    rest: &'t [Token<'a>],
    /// The places that were named last.
    targets: Vec<Target>,
    operations: Vec<Operation>,
    /// What the current clause has said so far of words to change.
    edit: WordEdit,
}

/// What a clause names before its verb, besides places and words.
#[derive(Default)]
struct Subject {
    is_content: bool,
    is_label: bool,
    /// The place after which something is added.
    after: Option<Vec<Target>>,
    names_place: bool,
}

impl<'a> ClauseReader<'_, 'a> {
    /// Reads one clause and gives its verb. One with no verb has that of the clause before.
    fn clause(&mut self, earlier_verb: Option<Verb>) -> Reading<Verb> {
        self.edit = WordEdit::default();
        let has_verb = self.rest.iter().any(|token| matches!(token, Token::Verb(_)));
        let shares_verb = !has_verb || matches!(self.rest, [Token::Verb(_), ..]);
        let subject =
            if shares_verb && earlier_verb != Some(Verb::Substitute) { Subject::default() } else { self.subject()? };
        let verb = match (self.rest, earlier_verb) {
            ([Token::Verb(verb), rest @ ..], _) => {
                self.rest = rest;
                *verb
            }
            ([Token::Dash, rest @ ..], Some(Verb::Substitute)) => {
                self.rest = rest;
                Verb::Substitute
            }
            ([_, ..], Some(verb @ (Verb::Add | Verb::Repeal))) if !has_verb => verb,
            _ => return Err(self.unexpected()),
        };
        let length_before = self.rest.len();
        match verb {
            Verb::Reads => self.reads(&subject)?,
            Verb::Add => self.add(&subject)?,
            Verb::Repeal => self.repeal(&subject)?,
            Verb::Substitute => self.substitute()?,
            Verb::Designate => self.designate(&subject)?,
        }
        if !has_verb && self.rest.len() == length_before {
            return Err(self.unexpected());
        }
        Ok(verb)
    }

    fn subject(&mut self) -> Reading<Subject> {
        let mut subject = Subject::default();
        loop {
            if let Some(targets) = self.references()? {
                self.targets = targets;
                subject.names_place = true;
                continue;
            }
            if let Some(words) = self.words() {
                if !self.edit.old.is_empty() {
                    return Err("it names several groups of words at once".to_owned());
                }
                self.edit.old = words;
                continue;
            }
            let [token, rest @ ..] = self.rest else { return Ok(subject) };
            match token {
                Token::After | Token::Before => {
                    self.rest = rest;
                    self.anchor(*token == Token::After, &mut subject)?;
                    continue;
                }
                Token::Occurrence(occurrence) => self.note(*occurrence),
                Token::Content => subject.is_content = true,
                Token::Label => subject.is_label = true,
                Token::And => {}
                Token::Dash if self.edit.old.is_empty() => {}
                _ => return Ok(subject),
            }
            self.rest = rest;
        }
    }

    /// Reads what follows `po` or `przed`.
    fn anchor(&mut self, is_after: bool, subject: &mut Subject) -> Reading<()> {
        self.skip_occurrences();
        if let Some(words) = self.quoted_words() {
            *(if is_after { &mut self.edit.before } else { &mut self.edit.after }) = words;
            return Ok(());
        }
        let anchors = self.references()?.ok_or_else(|| self.unexpected())?;
        self.targets = anchors.clone();
        subject.after = is_after.then_some(anchors);
        subject.names_place = true;
        Ok(())
    }

    fn note(&mut self, occurrence: Occurrence) {
        if self.edit.occurrence != Occurrence::EveryForm {
            self.edit.occurrence = occurrence;
        }
    }

    fn reads(&mut self, subject: &Subject) -> Reading<()> {
        let quotation = self.quotations()?;
        if subject.is_label && self.targets.iter().all(|target| target.unit.is_none()) && !quotation.contains("Art. ") {
            self.operations.extend(self.targets.iter().map(quoted::outside_provisions));
            return Ok(());
        }
        self.operations.extend(quoted::replacements(&self.targets, &quotation)?);
        Ok(())
    }

    fn add(&mut self, subject: &Subject) -> Reading<()> {
        self.skip_occurrences();
        if let Some(words) = self.words() {
            return self.add_words(words, subject);
        }
        let targets = match self.rest {
            // A heading alone is added: `oznaczenie i tytuł rozdziału`.
            [Token::Label | Token::TitleOf, ..] => return self.add_heading(),
            [Token::Sentence, Token::Quotation(_), ..] | [Token::Level(_), Token::Quotation(_), ..] => {
                self.unnumbered_addition(subject)?
            }
            _ => self.references()?.ok_or_else(|| self.unexpected())?,
        };
        // Divisions are numbered in too many ways to list, and the quotation has their articles anyway.
        if targets.iter().all(|target| target.unit.is_none()) {
            self.skip_to_quotation();
        }
        let quotation = self.quotations()?;
        self.operations.extend(quoted::additions(&targets, &quotation)?);
        self.targets = targets;
        Ok(())
    }

    /// A sentence or a tiret with no ordinal comes after the one that was named. A sentence may also come last.
    fn unnumbered_addition(&mut self, subject: &Subject) -> Reading<Vec<Target>> {
        let [target] = self.targets.as_slice() else { return Err(self.unexpected()) };
        let mut target = target.clone();
        match (&self.rest[0], target.sentences, &target.unit) {
            (Token::Sentence, Some(Sentences::Numbered { last, .. }), _) if subject.after.is_some() => {
                target.sentences = Some(Sentences::Numbered { first: last + 1, last: last + 1 });
            }
            (Token::Sentence, None, _) if self.edit.before.is_empty() => target.sentences = Some(Sentences::Last),
            (Token::Level(level), None, Some(unit)) if subject.after.is_some() && unit.level() == *level => {
                target.unit = Some(unit.with(*level, Number::new(&(unit.number().base() + 1).to_string())));
            }
            _ => return Err("it does not say where the addition goes".to_owned()),
        }
        self.rest = &self.rest[1..];
        Ok(vec![target])
    }

    fn add_heading(&mut self) -> Reading<()> {
        self.skip_to_quotation();
        let quotation = self.quotations()?;
        self.operations.extend(quoted::additions(&[Target::default()], &quotation)?);
        Ok(())
    }

    fn add_words(&mut self, words: String, subject: &Subject) -> Reading<()> {
        let is_anchored = !self.edit.before.is_empty() || !self.edit.after.is_empty();
        if !is_anchored && !subject.names_place && self.continue_last_edit(&words) {
            return Ok(());
        }
        if !is_anchored {
            self.edit.occurrence = Occurrence::AtEnd;
        }
        self.edit.new = words;
        self.push_edit();
        Ok(())
    }

    /// In `kropkę zastępuje się przecinkiem i dodaje wyrazy „…”`, the words follow the comma.
    fn continue_last_edit(&mut self, words: &str) -> bool {
        let Some(first) = self.operations.len().checked_sub(self.targets.len()) else { return false };
        let last_operations = &mut self.operations[first..];
        if !last_operations.iter().all(|operation| matches!(operation.change, Change::Edit(_))) {
            return false;
        }
        for operation in last_operations {
            if let Change::Edit(edit) = &mut operation.change {
                append_words(&mut edit.new, words);
            }
        }
        true
    }

    fn repeal(&mut self, subject: &Subject) -> Reading<()> {
        let mut is_label = subject.is_label;
        if self.edit.old.is_empty() {
            let object = self.object_of_repeal()?;
            is_label |= object.is_label;
            if self.edit.old.is_empty() && !object.names_place && !subject.names_place && !self.operations.is_empty() {
                return Err("it does not say what is repealed".to_owned());
            }
        }
        if !self.edit.old.is_empty() {
            self.push_edit();
            return Ok(());
        }
        for target in self.targets.clone() {
            let change = match &target.unit {
                None if is_label || target.portion == Portion::Title => Change::OutsideProvisions,
                None if target.divisions.is_empty() => return Err("it does not say what is repealed".to_owned()),
                Some(_) if is_label => Change::Unlabel,
                _ => Change::Repeal,
            };
            self.operations.push(Operation { target, change });
        }
        Ok(())
    }

    /// Reads what follows `uchyla się`, up to the next clause.
    fn object_of_repeal(&mut self) -> Reading<Subject> {
        let mut object = Subject::default();
        if let [Token::Label, rest @ ..] = self.rest {
            object.is_label = true;
            self.rest =
                rest.strip_prefix(&[Token::And]).filter(|rest| rest.first() == Some(&Token::TitleOf)).unwrap_or(rest);
        }
        self.skip_occurrences();
        if let Some(targets) = self.references()? {
            self.targets = targets;
            object.names_place = true;
        }
        if let [Token::And, Token::Occurrence(_), ..] = self.rest {
            self.skip_joiners();
        }
        self.skip_occurrences();
        self.edit.old = self.words().unwrap_or_default();
        Ok(object)
    }

    fn substitute(&mut self) -> Reading<()> {
        // `użytymi w odpowiednim przypadku` tells of forms, but `użytymi` alone says nothing of where.
        while let [Token::Occurrence(_) | Token::And, rest @ ..] = self.rest {
            if self.rest[0] == Token::Occurrence(Occurrence::EveryForm) {
                self.note(Occurrence::EveryForm);
            }
            self.rest = rest;
        }
        self.edit.new = self.words().ok_or_else(|| self.unexpected())?;
        if self.edit.old.is_empty() {
            return Err("it does not say which words are replaced".to_owned());
        }
        self.push_edit();
        Ok(())
    }

    fn designate(&mut self, subject: &Subject) -> Reading<()> {
        let former = self.targets.clone();
        let latter = self.references()?.ok_or_else(|| self.unexpected())?;
        if former.len() != latter.len() {
            return Err("its old and new numbers do not pair".to_owned());
        }
        let mut moves = Vec::new();
        for (from, to) in former.iter().zip(&latter) {
            let (Some(old), Some(new)) = (&from.unit, &to.unit) else {
                self.operations.push(quoted::outside_provisions(from));
                continue;
            };
            if !from.is_whole() || !to.is_whole() {
                return Err("it gives a number to part of a unit's words".to_owned());
            }
            if new.parent().as_ref() == Some(old) && (subject.is_content || new.number().is_first()) {
                let change = Change::LabelContent(new.level(), new.number().clone());
                self.operations.push(Operation { target: from.clone(), change });
                continue;
            }
            let (old_units, new_units) = (from.listed_units(), to.listed_units());
            if old_units.len() != new_units.len() {
                return Err("its old and new numbers do not pair".to_owned());
            }
            moves.extend(old_units.into_iter().zip(new_units));
        }
        // Units that move up go from the last, so that none lands on another.
        if moves.first().is_some_and(|(old, new)| new > old) {
            moves.reverse();
        }
        let renumbering = |(old, new)| Operation { target: Target::of_unit(old), change: Change::Renumber(new) };
        self.operations.extend(moves.into_iter().map(renumbering));
        self.targets = latter;
        Ok(())
    }

    fn push_edit(&mut self) {
        for target in &self.targets {
            let is_outside = target.portion == Portion::Title;
            let change = if is_outside { Change::OutsideProvisions } else { Change::Edit(self.edit.clone()) };
            self.operations.push(Operation { target: target.clone(), change });
        }
    }

    /// The references that come next, set within the places named before.
    fn references(&mut self) -> Reading<Option<Vec<Target>>> {
        let Some((references, rest)) = References::starting(self.rest) else { return Ok(None) };
        self.rest = rest;
        references.within(&self.targets).map(Some).ok_or_else(|| "it names a unit in no one article".to_owned())
    }

    /// Quoted words, a named mark, or a mark and then words: `przecinek i wyrazy „…”`.
    fn words(&mut self) -> Option<String> {
        let Some(mut words) = self.mark() else { return self.quoted_words() };
        // After a replacement, words that have a verb of their own start the next clause.
        if let [Token::And, Token::Words, Token::Quotation(more), rest @ ..] = self.rest
            && (self.edit.old.is_empty() || !matches!(rest, [Token::Verb(_), ..]))
        {
            append_words(&mut words, more);
            self.rest = rest;
        }
        Some(words)
    }

    fn mark(&mut self) -> Option<String> {
        let [Token::Mark(mark), rest @ ..] = self.rest else { return None };
        self.rest = rest;
        Some((*mark).to_owned())
    }

    fn quoted_words(&mut self) -> Option<String> {
        let [Token::Words, Token::Quotation(words), rest @ ..] = self.rest else { return None };
        self.rest = rest;
        Some((*words).to_owned())
    }

    /// The quotations that come next, as one text.
    fn quotations(&mut self) -> Reading<String> {
        let mut quotations = Vec::new();
        while let [Token::Quotation(words), rest @ ..] | [Token::And, Token::Quotation(words), rest @ ..] = self.rest {
            quotations.push(*words);
            self.rest = rest;
        }
        if quotations.is_empty() { Err(self.unexpected()) } else { Ok(quotations.join(" ")) }
    }

    fn skip_joiners(&mut self) {
        while let [Token::And, rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    fn skip_occurrences(&mut self) {
        while let [Token::Occurrence(occurrence), rest @ ..] = self.rest {
            self.rest = rest;
            self.note(*occurrence);
        }
    }

    /// Passes over how a division is named, but not over a verb.
    fn skip_to_quotation(&mut self) {
        let is_part_of_name = |token: &&Token| !matches!(token, Token::Quotation(_) | Token::Verb(_));
        self.rest = &self.rest[self.rest.iter().take_while(is_part_of_name).count()..];
    }

    fn unexpected(&self) -> String {
        let unknown =
            self.rest.iter().find_map(|token| if let Token::Unknown(word) = token { Some(*word) } else { None });
        match unknown {
            Some("„") => "a quotation in it is never closed".to_owned(),
            Some(word) => format!("`{word}` is not understood in it"),
            None => "its clauses are in no known order".to_owned(),
        }
    }
}
