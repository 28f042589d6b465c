//! A citation together with its place in a text.

use std::ops::Range;

use super::act_names::BackReference;
use crate::law::cited_provision::CitedProvision;
use crate::text::plain::PlainText;

/// A citation and where it stands, in bytes.
#[derive(Debug, Clone)]
pub struct Mention {
    pub citation: CitedProvision,
    /// The citation's own words, with the act's name if that comes next. The members of a range share the range's.
    pub span: Range<usize>,
    /// Whether the act comes from elsewhere in the text.
    pub is_inferred: bool,
    /// Where it stands in a range, if it is a member of one.
    pub range_place: Option<RangePlace>,
    /// The words that name the act, which may stand at the end of a list.
    pub(super) act_span: Option<Range<usize>>,
    /// Set if those words only point back, as `tej ustawy` does.
    pub(super) back_reference: Option<BackReference>,
}

/// In `art. 5–7`, the text itself names the ends, and only implies art. 6.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RangePlace {
    End,
    Inside,
}

/// Moves the spans of `mentions` from the `plain` text to the one that it was made of.
pub(super) fn restore_spans(mentions: &mut [Mention], plain: &PlainText) {
    for mention in mentions {
        mention.span = plain.original_span(&mention.span);
        mention.act_span = mention.act_span.as_ref().map(|span| plain.original_span(span));
    }
}
