//! Tells the act of a citation that names none from the text around it.

use super::act_names::BackReference;
use super::asides::Asides;
use super::definitions::{NamedAct, named_before};
use super::mention::Mention;
use crate::law::act::ActRef;
use crate::law::cited_provision::CitedProvision;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::law::unit::Unit;
use crate::text::regex;
use crate::text::spans::sentences;

/// How many citations on either side may tell an act that is not named.
const NEIGHBOURS: usize = 64;
/// A citation of another article tells the act only if it starts fewer than this many bytes away.
const NEARBY_BYTES: usize = 400;
/// A treaty or the like takes a bare article if it is named within this many bytes before it.
const OTHER_INSTRUMENT_BYTES: usize = 120;
/// A heading has no more bytes than this on either side of where an act's name starts.
const HEADING_BYTES: usize = 80;

/// A citation without an act, and all that may tell which it means.
pub struct Surroundings<'a> {
    text: &'a str,
    mention: &'a Mention,
    neighbours: &'a [Mention],
    named_acts: &'a [NamedAct],
    asides: &'a Asides,
    registry: &'a Registry,
    statutes: &'a Statutes,
}

impl<'a> Surroundings<'a> {
    /// The surroundings of `mentions[index]`.
    pub fn of(
        text: &'a str,
        mentions: &'a [Mention],
        index: usize,
        named_acts: &'a [NamedAct],
        asides: &'a Asides,
        registry: &'a Registry,
        statutes: &'a Statutes,
    ) -> Self {
        let neighbours = &mentions[index.saturating_sub(NEIGHBOURS)..mentions.len().min(index + NEIGHBOURS)];
        Self { text, mention: &mentions[index], neighbours, named_acts, asides, registry, statutes }
    }

    /// The act of the nearest citation of the same article. Failing that, `tej ustawy` is the statute last named,
    /// and a citation with no name at all is of the same act as the nearest one in its paragraph, or else of the act
    /// that the text has set. An act that the text has `declared` for such citations comes before all of these,
    /// and next comes one that the citation's own sentence has turned to.
    pub fn implied_act(&self, declared: Option<&'a ActRef>) -> Option<&'a ActRef> {
        if declared.is_some() && self.mention.back_reference.is_none() {
            return declared;
        }
        let turn = self.turn_to_act();
        if let Some(named) = turn
            && sentences(&self.text[named.start..self.mention.span.end]).len() == 1
            && !self.follows_other_instrument()
            && self.can_have_article(&named.act)
        {
            return Some(&named.act);
        }
        if let Some(act) = self.act_of_same_article() {
            return Some(act);
        }
        let act = match self.mention.back_reference {
            Some(_) => self.act_last_named()?,
            None if self.follows_other_instrument() => return None,
            None => self.act_of_paragraph(turn)?,
        };
        if self.can_have_article(act) { Some(act) } else { None }
    }

    /// The act that the paragraph has named in words since its last citation, if this one has no name at all.
    fn turn_to_act(&self) -> Option<&'a NamedAct> {
        let start = self.mention.span.start;
        let is_named = |other: &&Mention| {
            other.act_span.is_some() || (other.citation.act != ActRef::Unnamed && !other.is_inferred)
        };
        let earlier = self
            .neighbours
            .iter()
            .filter(is_named)
            .filter(|other| other.span.start < start && !self.is_in_note(other.span.start));
        let cited_to =
            earlier.map(|other| other.act_span.as_ref().unwrap_or(&other.span).end).max().unwrap_or_default();
        let mut nearest_first = named_before(self.named_acts, start).iter().rev().take(NEIGHBOURS);
        let named = nearest_first.find(|named| !self.is_in_note(named.start))?;
        let is_turn = named.start >= cited_to && self.is_nearby_in_paragraph(named.start);
        (is_turn && self.mention.back_reference.is_none()).then_some(named)
    }

    /// The act that the paragraph has turned to, or else that of its nearest citation, or else the one that the text
    /// has set. Where two signs disagree, there is none.
    fn act_of_paragraph(&self, turn: Option<&'a NamedAct>) -> Option<&'a ActRef> {
        let nearest = self.nearest_citation(|place| !self.is_in_note(place));
        if let Some(named) = turn {
            let later = nearest.filter(|other| other.span.start > self.mention.span.start);
            return later.is_none_or(|other| other.citation.act == named.act).then_some(&named.act);
        }
        let Some(nearest) = nearest else { return self.act_set_before() };
        let is_outside_brackets = |place| self.asides.around(place).is_none();
        let is_disputed = is_outside_brackets(self.mention.span.start)
            && self
                .nearest_citation(is_outside_brackets)
                .is_some_and(|other| other.citation.act != nearest.citation.act);
        (!is_disputed).then_some(&nearest.citation.act)
    }

    /// Whether the byte `place` is in a note that the citation is not in.
    fn is_in_note(&self, place: usize) -> bool {
        let aside = self.asides.around(place);
        aside.is_some_and(|aside| aside.is_note) && aside != self.asides.around(self.mention.span.start)
    }

    fn act_of_same_article(&self) -> Option<&'a ActRef> {
        let article = self.mention.citation.unit.article().flattened();
        let nearest = self
            .named_neighbours()
            .filter(|other| other.citation.unit.article().flattened() == article)
            .filter(|other| self.fits_back_reference(&other.citation.act))
            .min_by_key(|other| self.distance_to(other))?;
        Some(&nearest.citation.act)
    }

    /// Whether the paragraph has turned from the last act to a treaty, a regulation or a contract, which have articles too.
    fn follows_other_instrument(&self) -> bool {
        let start = self.mention.span.start;
        let cited_to = self.named_neighbours().map(|other| other.span.end).filter(|&end| end <= start).max();
        // The search starts within the last act's name, so that it does not find that name.
        let named_at =
            named_before(self.named_acts, start).last().map(|named| self.text.ceil_char_boundary(named.start + 1));
        let near = self.text.ceil_char_boundary(start.saturating_sub(OTHER_INSTRUMENT_BYTES));
        let since = cited_to.max(named_at).unwrap_or_default().max(near);
        let instrument = regex!(
            r"(?xi) (?-u:\b) (?: (?: konwencj | dyrektyw[aąyi] | traktat | rozporządzeni[eu](?-u:\b) | regulamin | statu[tc]
                      | (?-i: EKPC | CMR | Praw[aoe]m? \x20 \p{Ll}+ (?:ow|n|ki|cz) e (?:go)? \x20 ) ) [^\n]*
                    | umowa (?:\x20\p{L}+){0,2} \x20w\x20 ) $"
        );
        instrument.is_match(&self.text[since..start])
    }

    /// The last act of the right kind that is named before the citation, in words or in another citation.
    /// There is none if a note names it and the body was on another.
    fn act_last_named(&self) -> Option<&'a ActRef> {
        let start = self.mention.span.start;
        let in_words = named_before(self.named_acts, start).iter().rev().take(NEIGHBOURS);
        let in_words = in_words.map(|named| (named.start, &named.act));
        let in_citations = self.named_neighbours().filter(|other| other.span.start < start);
        let in_citations = in_citations.map(|other| (other.span.end - 1, &other.citation.act));
        let fitting = in_words.chain(in_citations).filter(|(_, act)| self.fits_back_reference(act));
        let fitting: Vec<_> = fitting.collect();
        let (_, act) = fitting.iter().max_by_key(|(place, _)| *place)?;
        let in_body = fitting.iter().filter(|(place, _)| !self.is_in_note(*place)).max_by_key(|(place, _)| *place);
        in_body.is_none_or(|(_, other)| other == act).then_some(*act)
    }

    /// The nearest citation in the paragraph, of those that start at a byte that `counts`.
    fn nearest_citation(&self, counts: impl Fn(usize) -> bool) -> Option<&'a Mention> {
        let nearby = self.named_neighbours().filter(|other| self.is_nearby_in_paragraph(other.span.start));
        nearby.filter(|other| counts(other.span.start)).min_by_key(|other| self.distance_to(other))
    }

    /// The act that is named last before the citation, if it is named in the same paragraph or in a heading, or if
    /// the text has named no other.
    fn act_set_before(&self) -> Option<&'a ActRef> {
        let start = self.mention.span.start;
        let named = named_before(self.named_acts, start);
        let cited = || self.named_neighbours().filter(|other| other.span.start < start);
        let act = self.act_last_named()?;
        let recently_named = named.iter().rev().take(NEIGHBOURS).map(|named| &named.act);
        if recently_named.chain(cited().map(|other| &other.citation.act)).all(|other| other == act) {
            return Some(act);
        }
        let last = named.last().filter(|last| last.act == *act)?;
        let is_in_paragraph = start - last.start < NEARBY_BYTES && !self.text[last.start..start].contains('\n');
        let is_own_mention = cited().all(|other| !other.span.contains(&last.start));
        (is_in_paragraph || (is_own_mention && self.is_heading_at(last.start))).then_some(act)
    }

    /// Whether the line that has the byte `place` is short and no sentence.
    fn is_heading_at(&self, place: usize) -> bool {
        let before = &self.text[self.text.ceil_char_boundary(place.saturating_sub(HEADING_BYTES))..place];
        let after = &self.text[place..self.text.floor_char_boundary(place + HEADING_BYTES)];
        let starts_near = place <= HEADING_BYTES || before.contains('\n');
        starts_near && regex!(r"^(?:[^\n]*[^\n.,;]|k(?:\.\p{Ll})+\.)\n").is_match(after)
    }

    /// The neighbours that name their own act. A guess is never the ground of another guess.
    fn named_neighbours(&self) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.neighbours.iter().filter(|other| other.citation.act != ActRef::Unnamed && !other.is_inferred)
    }

    fn distance_to(&self, other: &Mention) -> usize {
        other.span.start.abs_diff(self.mention.span.start)
    }

    fn is_nearby_in_paragraph(&self, place: usize) -> bool {
        let first = self.mention.span.start.min(place);
        let second = self.mention.span.start.max(place);
        second - first < NEARBY_BYTES && !self.text[first..second].contains('\n')
    }

    /// Whether `act` is of the kind that the citation points back to: `tegoż kodeksu` is a code, and `tej ustawy` is
    /// no code, constitution, regulation or treaty.
    fn fits_back_reference(&self, act: &ActRef) -> bool {
        match self.mention.back_reference {
            Some(BackReference::Code) => self.lower_case_title(act).starts_with("kodeks"),
            Some(BackReference::Statute) => {
                let other_kinds = regex!(r"^(?:kodeks|konstytucj|k\.|rozp|.*konwencj|dyrektyw|traktat)");
                !other_kinds.is_match(&self.lower_case_title(act))
            }
            None => true,
        }
    }

    fn lower_case_title(&self, act: &ActRef) -> String {
        match act {
            ActRef::Known(id) => self.registry.get(id).map(|act| act.name.title.to_lowercase()).unwrap_or_default(),
            ActRef::Unlisted(name) => name.title.to_lowercase(),
            ActRef::Unnamed => String::new(),
        }
    }

    /// Whether `act` has the cited article, or we hold no print to say that it has not.
    fn can_have_article(&self, act: &ActRef) -> bool {
        if !self.statutes.holds(act) {
            return true;
        }
        let resolved = self.statutes.resolve(CitedProvision { act: act.clone(), ..self.mention.citation.clone() });
        self.statutes.knows(act, &Unit::of_article(resolved.unit.article().clone()))
    }
}
