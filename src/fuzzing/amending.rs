//! The commands of amending acts.

use chrono::NaiveDate;

use crate::law::act::ActId;
use crate::law::amendment::Command;
use crate::law::amendment::apply::apply;
use crate::law::amendment::revision::{PublishedAct, compile};
use crate::law::running_text;
use crate::law::unit::Unit;

/// An act, an act that amends it, and an act that amends the second, parted by form feeds.
pub fn amendments(text: &str) {
    let mut texts = text.split('\u{c}');
    let mut next_tree = || running_text::articles(texts.next().unwrap_or_default());
    let (mut tree, amending, revising) = (next_tree(), next_tree(), next_tree());
    let commands_of = |tree, revisions: &[&Command]| {
        let day = NaiveDate::default();
        let act = PublishedAct { id: ActId::in_journal("1970", "1"), tree, published: Some(day), earliest: day };
        compile(act, revisions).commands
    };
    let revisions = commands_of(revising, &[]);
    for command in commands_of(amending, &revisions.iter().collect::<Vec<_>>()) {
        let before = tree.clone();
        assert!(apply(&mut tree, &command.operations).is_ok() || tree == before, "half of {command:?} was applied");
    }
    for (provision, _) in tree.values().flat_map(|article| article.provisions()) {
        assert!(provision.unit.to_string().parse::<Unit>().is_ok(), "{provision:?}");
    }
}
