//! Places in the body of a print.

use std::ops::{Range, RangeInclusive};

/// A place in the body. Positions sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The index of the line.
    pub line: usize,
    /// The byte offset in the line.
    pub offset: usize,
}

impl Position {
    pub fn start_of(line: usize) -> Self {
        Self { line, offset: 0 }
    }

    /// The position just past the one-byte character at this one, such as a bracket.
    pub fn next_byte(self) -> Self {
        Self { offset: self.offset + 1, ..self }
    }
}

/// The text between two positions.
pub type Stretch = Range<Position>;

/// The lines that a stretch has text in. One that ends at the start of a line has none in that line.
pub fn lines_of(stretch: &Stretch) -> RangeInclusive<usize> {
    let last = if stretch.end.offset == 0 { stretch.end.line.saturating_sub(1) } else { stretch.end.line };
    stretch.start.line..=last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_that_ends_at_the_start_of_a_line_leaves_that_line_out() {
        assert_eq!(lines_of(&(Position::start_of(2)..Position::start_of(5))), 2..=4);
        assert_eq!(lines_of(&(Position::start_of(2)..Position { line: 5, offset: 1 })), 2..=5);
    }
}
