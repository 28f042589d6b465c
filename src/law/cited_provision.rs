//! A provision as a text names it: a unit of some act.

use std::fmt;

use super::act::ActRef;
use super::unit::Unit;

/// One provision that a text cites, such as `art. 415 § 1 k.c.`. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CitedProvision {
    pub act: ActRef,
    pub unit: Unit,
    /// The 2 of `zd. 2` or `zdanie drugie`.
    pub sentence: Option<u32>,
}

impl CitedProvision {
    /// Whether both name one unit of one act, whatever sentence of it they mean.
    pub fn is_same_provision(&self, other: &Self) -> bool {
        self.act.is_same(&other.act) && self.unit.is_same(&other.unit)
    }

    /// Whether both lie in one article of one act.
    pub fn is_same_article(&self, other: &Self) -> bool {
        self.act.is_same(&other.act) && self.unit.article() == other.unit.article()
    }

    /// The citation with no spaces, as it stands in an item's id: `DU/1964/93/art.415par.1`.
    pub fn in_id(&self) -> String {
        let unit = self.unit.to_string().replace(' ', "").replace('§', "par.");
        format!("{}/{unit}", self.act)
    }
}

impl fmt::Display for CitedProvision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.unit, self.act)
    }
}
