//! Parts the words that close a list from its last item, which they run on from.

use crate::law::tree::UnitNode;
use crate::law::unit::UnitLevel;
use crate::text::regex;

/// Moves the closing words of the unit's list, if it has any, from the last item to the unit.
pub fn split_off(node: &mut UnitNode) {
    let Some((last, earlier)) = node.parts.split_last_mut() else { return };
    if last.level < UnitLevel::Point {
        return;
    }
    let dashes_of_others = earlier.iter().map(|item| dashes_in(&item.opening).len()).max().unwrap_or_default();
    let item = last_leaf(last);
    if item.is_cut() {
        return;
    }
    let unquoted = item.opening.rfind('”').unwrap_or_default();
    let plain_start = regex!(r"[,;] (?:[-–−] |podlega (?:kar|grzywn|tej ))").find_at(&item.opening, unquoted);
    let start = match plain_start {
        Some(found) => found.start() + 1,
        None => {
            // With no comma before it, a dash closes the list only if the other items have no such dash.
            let dashes = dashes_in(&item.opening);
            let Some(&last_dash) = dashes.last() else { return };
            item.trust.is_inferred = true;
            if dashes.len() != dashes_of_others + 1 {
                return;
            }
            last_dash
        }
    };
    node.closing = item.opening.split_off(start).trim_start().to_owned();
}

fn last_leaf(node: &mut UnitNode) -> &mut UnitNode {
    match node.parts.len().checked_sub(1) {
        Some(last) => last_leaf(&mut node.parts[last]),
        None => node,
    }
}

/// Where each dash before a lower-case word stands, after any quotation. One before a capital is in an act's title.
fn dashes_in(words: &str) -> Vec<usize> {
    let unquoted = words.rfind('”').unwrap_or_default();
    regex!(r" [-–−] \p{Ll}").find_iter(&words[unquoted..]).map(|found| unquoted + found.start()).collect()
}
