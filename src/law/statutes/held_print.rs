//! A print whose provisions may be read only when they are first needed.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use super::indexed_print::IndexedPrint;
use crate::law::act::{ActName, NameInWords};
use crate::law::print::Print;

/// Where the provisions of a print come from.
pub trait PrintSource: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The print with its provisions and its replay's changes.
    fn fill(&self, title_page: Print) -> anyhow::Result<Print>;
}

pub struct HeldPrint {
    /// The print without its provisions and its replay's changes.
    pub title_page: Print,
    /// The act's name on the print and any that amendments give it, ready to be compared with cited names.
    pub names: Vec<NameInWords>,
    pub whole: OnceLock<IndexedPrint>,
}

impl HeldPrint {
    pub fn unread(title_page: Print) -> Self {
        let titles = std::iter::once(&title_page.name.title).chain(&title_page.replay.titles);
        let names = titles.map(|title| ActName { date: title_page.name.date, title: title.clone() }.in_words());
        Self { names: names.collect(), title_page, whole: OnceLock::new() }
    }

    pub fn of_whole(mut print: Print) -> Self {
        let provisions = std::mem::take(&mut print.provisions);
        let changes = std::mem::take(&mut print.replay.changes);
        let unread = Self::unread(print.clone());
        print.provisions = provisions;
        print.replay.changes = changes;
        Self { whole: IndexedPrint::new(print).into(), ..unread }
    }
}
