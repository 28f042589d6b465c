//! Where a day lies among the prints of an act, which tells a reader why its wording is not confirmed.

use chrono::NaiveDate;

use super::Statutes;
use crate::law::act::ActRef;

/// A day for which the wording of an act, or of one of its units, is not confirmed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextGap {
    /// The title on the act's last print.
    pub act_title: String,
    pub day: NaiveDate,
    pub place: GapPlace,
}

/// Each date is the day whose law a print states.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GapPlace {
    Before { earliest: NaiveDate },
    Between { earlier: NaiveDate, later: NaiveDate },
    After { latest: NaiveDate },
}

impl Statutes {
    /// Where `day` lies among the act's prints, or `None` if there are none. It reads only their title pages.
    pub fn gap_around(&self, act: &ActRef, day: NaiveDate) -> Option<TextGap> {
        let prints: Vec<_> = self.held_of(act).map(|held| &held.title_page).collect();
        let earlier = prints.iter().map(|print| print.as_of).rfind(|&as_of| as_of <= day);
        let later = prints.iter().map(|print| print.as_of).find(|&as_of| as_of > day);
        let place = match (earlier, later) {
            (None, Some(earliest)) => GapPlace::Before { earliest },
            (Some(earlier), Some(later)) => GapPlace::Between { earlier, later },
            (Some(latest), None) => GapPlace::After { latest },
            (None, None) => return None,
        };
        Some(TextGap { act_title: prints.last()?.name.title.clone(), day, place })
    }

    /// Whether a print states the law of `day`, or is known to have stood unamended then.
    pub fn has_print_for(&self, act: &ActRef, day: NaiveDate) -> bool {
        let mut prints = self.held_of(act).map(|held| &held.title_page);
        prints.any(|print| print.as_of == day || print.unamended.as_ref().is_some_and(|days| days.contains(&day)))
    }
}
