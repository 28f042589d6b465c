//! The doubts that a command gives rise to.

use std::ops::Range;

use chrono::NaiveDate;

use super::{Doubt, DoubtCause};
use crate::law::amendment::Command;
use crate::law::amendment::operation::{Change, ListedCause, Operation};
use crate::law::unit::{Unit, UnitLevel};

impl Doubt {
    /// A doubt about one unit on the days before a command takes effect.
    pub fn before(command: &Command, cause: DoubtCause, unit: &Unit, days: Range<NaiveDate>) -> Self {
        Self {
            amending_act: Some(command.amending_act.clone()),
            to: Some(days.end),
            unit: Some(unit.clone()),
            ..Self::of_article(cause, unit.article(), days.start)
        }
    }

    /// A doubt for each of the command's targets. `cause` is that of an operation which was read.
    pub fn of_command(command: &Command, cause: DoubtCause) -> Vec<Self> {
        let touches_provisions =
            |operation: &&Operation| !matches!(operation.change, Change::Retitle(_) | Change::OutsideProvisions);
        let mut doubts: Vec<Self> = Vec::new();
        for Operation { target, change } in command.operations.iter().filter(touches_provisions) {
            let unit = target.quoted_in.as_ref().or(target.unit.as_ref());
            let first_article = unit.map(|unit| unit.article().clone());
            let last_article = match (change, unit) {
                (Change::Cut, _) => None,
                (_, Some(unit)) if unit.level() == UnitLevel::Article => {
                    target.through.clone().or(first_article.clone())
                }
                _ => first_article.clone(),
            };
            let cause = match change {
                Change::Cut => DoubtCause::Cut,
                Change::Unread(_) => DoubtCause::Unread,
                Change::Listed(ListedCause::Judgment) => DoubtCause::Judgment,
                Change::Listed(ListedCause::Correction) => DoubtCause::Correction,
                Change::Listed(_) => DoubtCause::Listed,
                _ => cause,
            };
            let amending_act = Some(command.amending_act.clone());
            let to = command.timing.complete.filter(|_| cause == DoubtCause::Phased);
            let from = command.timing.earliest;
            let doubt = Self { cause, amending_act, from, to, first_article, last_article, unit: None };
            let other_unit = match change {
                Change::Renumber(new) => Some(new),
                _ => target.unit.as_ref().filter(|_| target.quoted_in.is_some()),
            };
            if let Some(other) = other_unit {
                let article = Some(other.article().clone());
                doubts.push(Self { first_article: article.clone(), last_article: article, ..doubt.clone() });
            }
            doubts.push(doubt);
        }
        doubts.dedup();
        doubts
    }
}
