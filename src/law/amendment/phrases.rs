//! Reads references from a command's tokens: `w art. 5 w § 1 i 2 oraz w art. 7 w zdaniu drugim`.

use super::operation::{Portion, Sentences, Target};
use super::tokens::Token;
use crate::law::division::Division;
use crate::law::unit::{Number, Unit, UnitLevel};

/// No command names more places. The limit keeps a list within a list from multiplying.
const MOST_TARGETS: usize = 2000;

/// One step of a reference.
#[derive(Debug, Clone)]
enum Step {
    Unit { level: UnitLevel, number: Number, through: Option<Number> },
    Division(Division),
    Portion(Portion),
    Sentences(Sentences),
    Act,
}

/// A list of references, which is yet to be set within the places that the command has named before.
#[derive(Debug, Clone, Default)]
pub struct References {
    /// Each step, and whether a comma or conjunction stands before it.
    steps: Vec<(Step, bool)>,
}

impl References {
    /// Reads the references with which `tokens` start, and gives the tokens after them.
    pub fn starting<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Self, &'t [Token<'a>])> {
        let mut references = Self::default();
        let mut rest = tokens;
        // In `uchyla się § 2 i w § 3 …`, the second `w` starts another clause.
        let is_of_places = tokens.first() == Some(&Token::In);
        loop {
            let joiners = rest.iter().take_while(|token| **token == Token::And).count();
            let is_joined = joiners > 0;
            let after_preposition = match &rest[joiners..] {
                [Token::In, ..] if is_joined && !is_of_places => break,
                [Token::In, after @ ..] => after,
                after => after,
            };
            if is_joined && references.steps.is_empty() {
                break;
            }
            let Some((step, after)) = references.next_step(after_preposition, is_joined) else { break };
            references.steps.push((step, is_joined));
            rest = after;
        }
        (!references.steps.is_empty()).then_some((references, rest))
    }

    fn next_step<'t, 'a>(&self, tokens: &'t [Token<'a>], is_joined: bool) -> Option<(Step, &'t [Token<'a>])> {
        let tiret = |level, place: &u32| Step::Unit { level, number: Number::new(&place.to_string()), through: None };
        Some(match tokens {
            [Token::Level(level), Token::Number(_), ..] => numbered(*level, &tokens[1..])?,
            [Token::Level(level), Token::Ordinal(first), Token::Dash, Token::Ordinal(last), rest @ ..]
                if *level >= UnitLevel::Tiret =>
            {
                let [number, through] = [first, last].map(|place| Number::new(&place.to_string()));
                (Step::Unit { level: *level, number, through: Some(through) }, rest)
            }
            [Token::Level(level), Token::Ordinal(place), rest @ ..]
            | [Token::Ordinal(place), Token::Level(level), rest @ ..]
                if *level >= UnitLevel::Tiret =>
            {
                (tiret(*level, place), rest)
            }
            [Token::Sentence, Token::Last, rest @ ..] | [Token::Last, Token::Sentence, rest @ ..] => {
                (Step::Sentences(Sentences::Last), rest)
            }
            [Token::Sentence, Token::Ordinal(first), rest @ ..]
            | [Token::Ordinal(first), Token::Sentence, rest @ ..] => sentences(*first, rest),
            [Token::Ordinal(place), rest @ ..] if is_joined => match self.steps.last()? {
                (Step::Unit { level, .. }, _) if *level >= UnitLevel::Tiret => (tiret(*level, place), rest),
                _ => return None,
            },
            [Token::Number(number), ..] if is_joined => match self.steps.last()? {
                (Step::Division(last), _) => {
                    (Step::Division(Division { rank: last.rank, number: number.to_string() }), &tokens[1..])
                }
                _ => numbered(self.level_continued_by(number)?, tokens)?,
            },
            [Token::Division(division), rest @ ..] => (Step::Division(division.clone()), rest),
            [Token::Portion(portion), rest @ ..] => (Step::Portion(*portion), rest),
            [Token::TitleOf, rest @ ..] => (Step::Portion(Portion::Title), rest),
            [Token::Act, rest @ ..] => (Step::Act, rest),
            _ => return None,
        })
    }

    /// The level of a bare number in a list. In `pkt 4 lit. c, 5`, the 5 is a point.
    fn level_continued_by(&self, number: &Number) -> Option<UnitLevel> {
        let mut levels = self.steps.iter().rev().filter_map(|(step, _)| match step {
            Step::Unit { level, .. } if *level < UnitLevel::Tiret => Some(*level),
            _ => None,
        });
        levels.find(|level| (*level == UnitLevel::Letter) == (number.base() == 0))
    }

    /// Each reference of the list by itself.
    pub fn split(self) -> Vec<Self> {
        let mut references: Vec<Self> = Vec::new();
        for (step, is_joined) in self.steps {
            match references.last_mut() {
                Some(last) if !is_joined => last.steps.push((step, false)),
                _ => references.push(Self { steps: vec![(step, false)] }),
            }
        }
        references
    }

    /// The places that these references name within each of `scopes`.
    pub fn within(&self, scopes: &[Target]) -> Option<Vec<Target>> {
        if scopes.len() * self.steps.len() > MOST_TARGETS {
            return None;
        }
        let mut all: Vec<Target> = Vec::new();
        for scope in scopes {
            for target in self.within_one(scope)? {
                if !all.contains(&target) {
                    all.push(target);
                }
            }
        }
        Some(all)
    }

    fn within_one(&self, scope: &Target) -> Option<Vec<Target>> {
        let mut targets = Vec::new();
        let mut current = scope.clone();
        let mut may_enter_quotation = false;
        for (step, is_joined) in &self.steps {
            let starts_another = *is_joined && !goes_deeper(&current, step);
            if starts_another {
                targets.push(current.clone());
            }
            take_step(&mut current, step, may_enter_quotation && !starts_another, starts_another)?;
            may_enter_quotation = true;
        }
        targets.push(current);
        Some(targets)
    }
}

/// A unit's number, or a range of them.
fn numbered<'t, 'a>(level: UnitLevel, tokens: &'t [Token<'a>]) -> Option<(Step, &'t [Token<'a>])> {
    let (number, through, rest) = match tokens {
        [Token::Number(first), Token::Dash, Token::Number(last), rest @ ..] => (first, Some(last), rest),
        [Token::Number(first), Token::Dash, Token::Level(again), Token::Number(last), rest @ ..] if *again == level => {
            (first, Some(last), rest)
        }
        [Token::Number(only), rest @ ..] => (only, None, rest),
        _ => return None,
    };
    Some((Step::Unit { level, number: number.clone(), through: through.cloned() }, rest))
}

/// `zdanie drugie i trzecie`, from after the first ordinal.
fn sentences<'t, 'a>(first: u32, mut rest: &'t [Token<'a>]) -> (Step, &'t [Token<'a>]) {
    let mut last = first;
    while let [joiner @ (Token::And | Token::Dash | Token::In), Token::Ordinal(next), after @ ..] = rest
        && (*next == last + 1 || (*joiner != Token::And && *next > last))
    {
        last = *next;
        rest = after;
    }
    (Step::Sentences(Sentences::Numbered { first: first as usize, last: last as usize }), rest)
}

/// Whether the step narrows the target, as `§ 2` does in `w art. 5, w § 2`.
fn goes_deeper(target: &Target, step: &Step) -> bool {
    match (step, &target.unit) {
        (Step::Unit { level, .. }, Some(unit)) => target.is_whole() && level.rank() > unit.level().rank(),
        (Step::Sentences(_) | Step::Portion(_), Some(_)) => target.is_whole(),
        _ => false,
    }
}

fn take_step(target: &mut Target, step: &Step, may_enter_quotation: bool, starts_another: bool) -> Option<()> {
    if target.portion == Portion::Outside {
        return Some(());
    }
    match step {
        Step::Unit { level, number, through } => {
            // In `zdanie drugie § 2`, the sentence is named before its unit.
            if starts_another || !may_enter_quotation {
                (target.portion, target.sentences) = (Portion::Whole, None);
            }
            let is_within_range = target.through.is_some() && target.unit.as_ref()?.level().rank() < level.rank();
            if is_within_range {
                return None;
            }
            let is_quoted = *level == UnitLevel::Article && may_enter_quotation && target.unit.is_some();
            if is_quoted {
                target.quoted_in = target.unit.take();
            }
            target.unit = Some(match level {
                UnitLevel::Article => Unit::of_article(number.clone()),
                _ => target.unit.as_ref()?.with(*level, number.clone()),
            });
            target.through = through.clone();
        }
        Step::Division(division) => {
            target.divisions.retain(|outer| outer.rank != division.rank);
            target.divisions.push(division.clone());
            target.divisions.sort_by_key(|division| division.rank);
            target.unit = None;
        }
        Step::Portion(portion) => (target.portion, target.sentences) = (*portion, None),
        Step::Sentences(sentences) => target.sentences = Some(*sentences),
        Step::Act => {}
    }
    Some(())
}
