//! What a command does, and to what.

use crate::law::division::Division;
use crate::law::running_text::HeadedUnit;
use crate::law::tree::UnitNode;
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::text::keywords::keywords;

#[derive(Debug, Clone, PartialEq)]
pub struct Operation {
    pub target: Target,
    pub change: Change,
}

/// A place in the amended act. With no unit and no division it is the whole act.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    /// The divisions that the command names, outermost first.
    pub divisions: Vec<Division>,
    /// Where the amended act is itself an amending one: its command that quotes `unit`.
    pub quoted_in: Option<Unit>,
    pub unit: Option<Unit>,
    /// The last number of a range that starts at `unit`.
    pub through: Option<Number>,
    pub portion: Portion,
    pub sentences: Option<Sentences>,
}

/// Which of a target's words are meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Portion {
    #[default]
    Whole,
    /// The words that lead into a list: `wprowadzenie do wyliczenia`.
    Opening,
    /// The words after a list: `część wspólna`.
    Closing,
    /// The title of a division, or of the act.
    Title,
    /// An annex, a footnote or the preamble, of which we keep none.
    Outside,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sentences {
    /// Counted from 1, both ends included.
    Numbered {
        first: usize,
        last: usize,
    },
    Last,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// The unit gets a whole new wording.
    Replace(UnitNode),
    /// A division's articles give way to these.
    ReplaceDivision(Vec<HeadedUnit>),
    /// The opening, the closing or some sentences get new words.
    Reword(String),
    Add(HeadedUnit),
    /// Sentences or a closing are added.
    AddWords(String),
    Repeal,
    Edit(WordEdit),
    /// What the unit holds becomes its first part: `dotychczasową treść oznacza się jako § 1`.
    LabelContent(UnitLevel, Number),
    /// The first § loses its label.
    Unlabel,
    Renumber(Unit),
    /// The act gets this title.
    Retitle(String),
    /// It changes a heading, an annex or the like, and no provision.
    OutsideProvisions,
    /// The command cannot be read, for this reason. The target is something that it may touch.
    Unread(String),
    /// The copy of the amending act breaks off. The rest may touch the target's article and every later one.
    Cut,
    /// ELI lists it as touching the act, and we cannot follow how. It may touch any article.
    Listed(ListedCause),
}

/// Why something that ELI lists cannot be followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListedCause {
    Judgment,
    Correction,
    /// The amending act is not held, or none of its commands was found to be for this act.
    NoCommands,
    /// None of the amending act's commands takes effect on the day that ELI gives.
    OtherDay,
}

impl ListedCause {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Judgment => "a judgment of the Constitutional Tribunal may touch any article",
            Self::Correction => "a correction may touch any article",
            Self::NoCommands => "ELI lists it as changing the act, and no command of it to the act is held",
            Self::OtherDay => "ELI gives it a day on which none of its commands takes effect",
        }
    }
}

/// Words within a unit give way to others. `before` and `after` are next to them, and stay.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WordEdit {
    pub before: String,
    pub old: String,
    pub after: String,
    pub new: String,
    pub occurrence: Occurrence,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Occurrence {
    /// The words must occur exactly once.
    #[default]
    Once,
    AtEnd,
    Every,
    /// Every one, in any grammatical case and number.
    EveryForm,
}

keywords! {
    /// The kinds of operation, as the table `amendments` names them.
    pub enum OperationKind {
        Replace = "replace",
        Add = "add",
        Repeal = "repeal",
        Edit = "edit",
        Renumber = "renumber",
        Retitle = "retitle",
        Other = "other",
        Unknown = "unknown",
        Judgment = "judgment",
        Correction = "correction",
    }
}

impl Target {
    pub fn of_unit(unit: Unit) -> Self {
        Self { unit: Some(unit), ..Self::default() }
    }

    /// Whether it is one or more whole units, or a whole division, rather than some of their words.
    pub fn is_whole(&self) -> bool {
        self.portion == Portion::Whole && self.sentences.is_none()
    }

    /// The last unit of a range.
    pub fn last_unit(&self) -> Option<Unit> {
        let first = self.unit.as_ref()?;
        Some(first.with(first.level(), self.through.clone()?))
    }

    /// Its unit, or each that its range must hold.
    pub fn listed_units(&self) -> Vec<Unit> {
        let Some(first) = &self.unit else { return Vec::new() };
        let numbers = first.number().through(self.through.as_ref().unwrap_or(first.number()));
        let numbers = numbers.into_iter().filter(|number| self.through.is_some() || number == first.number());
        numbers.map(|number| first.with(first.level(), number)).collect()
    }

    /// Whether `unit` is one of the target's units, or lies within one.
    pub fn contains(&self, unit: &Unit) -> bool {
        let Some(first) = &self.unit else { return false };
        let Some(last) = &self.through else { return first.contains(unit) };
        let mut outwards = std::iter::successors(Some(unit.clone()), Unit::parent);
        outwards.any(|outer| {
            let is_sibling = outer.is_same(&first.with(first.level(), outer.number().clone()));
            is_sibling && (first.number()..=last).contains(&outer.number())
        })
    }

    /// Whether `unit` lies within the target, or the target within it.
    pub fn overlaps(&self, unit: &Unit) -> bool {
        self.contains(unit) || self.unit.as_ref().is_some_and(|own| unit.contains(own))
    }
}

impl Change {
    pub fn kind(&self) -> OperationKind {
        match self {
            Self::Replace(_) | Self::ReplaceDivision(_) | Self::Reword(_) => OperationKind::Replace,
            Self::Add(_) | Self::AddWords(_) => OperationKind::Add,
            Self::Repeal => OperationKind::Repeal,
            Self::Edit(_) => OperationKind::Edit,
            Self::LabelContent(..) | Self::Unlabel | Self::Renumber(_) => OperationKind::Renumber,
            Self::Retitle(_) => OperationKind::Retitle,
            Self::OutsideProvisions => OperationKind::Other,
            Self::Listed(ListedCause::Judgment) => OperationKind::Judgment,
            Self::Listed(ListedCause::Correction) => OperationKind::Correction,
            Self::Unread(_) | Self::Cut | Self::Listed(_) => OperationKind::Unknown,
        }
    }

    /// Why it cannot be carried out on any text.
    pub fn obstacle(&self) -> Option<&str> {
        match self {
            Self::Unread(reason) => Some(reason),
            Self::Cut => Some("the copy breaks off here, and the rest of the article is lost"),
            Self::Listed(cause) => Some(cause.explanation()),
            _ => None,
        }
    }

    /// The words that it takes out, if it names them.
    pub fn old_words(&self) -> Option<String> {
        let Self::Edit(edit) = self else { return None };
        Some(edit.old.clone()).filter(|words| !words.is_empty())
    }

    /// The words that it puts in.
    pub fn new_words(&self) -> Option<String> {
        let words = match self {
            Self::Replace(node) | Self::Add(HeadedUnit { node, .. }) => node.full_text(),
            Self::ReplaceDivision(articles) => {
                let labelled =
                    |HeadedUnit { node, .. }: &HeadedUnit| format!("Art. {}. {}", node.number, node.full_text());
                articles.iter().map(labelled).collect::<Vec<_>>().join("\n")
            }
            Self::Reword(words) | Self::AddWords(words) | Self::Retitle(words) => words.clone(),
            Self::Edit(edit) => edit.new.clone(),
            Self::Renumber(unit) => unit.to_string(),
            _ => return None,
        };
        Some(words).filter(|words| !words.is_empty())
    }
}
