//! Takes out the messages that Word prints in place of a broken reference to a footnote.

use std::ops::Range;

use super::body::BodyLine;
use crate::text::regex;

/// Removes each message with the bracket of the mark that it stands for. It may run over the end of a line.
pub fn remove(lines: &mut [BodyLine]) {
    let message = regex!(
        r"\^?(?:Błąd! Nie (?:zdefiniowano zakładki|można odnaleźć źródła odwołania)|Error! (?:Bookmark not defined|Reference source not found))\.\)?"
    );
    for index in 0..lines.len() {
        if !lines[index].text.contains('!') {
            continue;
        }
        let line_end = lines[index].text.len();
        let below = lines.get(index + 1).map_or("", |below| &below.text);
        let both_lines = format!("{} {below}", lines[index].text);
        let places: Vec<Range<usize>> = message.find_iter(&both_lines).map(|found| found.range()).collect();
        for place in places.into_iter().rev().filter(|place| place.start < line_end) {
            if place.end > line_end {
                cut(&mut lines[index + 1], 0..place.end - line_end - 1);
            }
            cut(&mut lines[index], place.start..place.end.min(line_end));
        }
    }
}

/// Cuts bytes out of a line, and keeps its footnote marks beside their words.
fn cut(line: &mut BodyLine, bytes: Range<usize>) {
    line.text.replace_range(bytes.clone(), "");
    for mark in &mut line.marks {
        mark.offset -= mark.offset.clamp(bytes.start, bytes.end) - bytes.start;
    }
}
