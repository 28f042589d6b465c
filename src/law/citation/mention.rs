//! A citation together with its place in a text.

use std::ops::Range;

use super::act_names::BackReference;
use crate::law::cited_provision::CitedProvision;

/// A citation and where it stands, in bytes.
#[derive(Debug, Clone)]
pub struct Mention {
    pub citation: CitedProvision,
    /// The citation's own words, with the act's name if that comes next. The members of a range share the range's.
    pub span: Range<usize>,
    /// Whether the act comes from elsewhere in the text.
    pub is_inferred: bool,
    /// The words that name the act, which may stand at the end of a list.
    pub(super) act_span: Option<Range<usize>>,
    /// Set if those words only point back, as `tej ustawy` does.
    pub(super) back_reference: Option<BackReference>,
}
