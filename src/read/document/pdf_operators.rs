//! Shortens what Word writes for a page, as parsing its operators takes much of the time of a build.

/// A line of a page's content, with its line break.
type Line<'a> = &'a [u8];

/// The lines that matter, of the ten or so that Word writes for each few letters.
struct WrappedText<'a> {
    font: Line<'a>,
    position: Line<'a>,
    glyphs: Line<'a>,
}

/// The same glyphs in the same places, with one wrapping for each series of texts, and a font only where it changes.
pub fn shortened(operators: &[u8]) -> Vec<u8> {
    let lines: Vec<Line> = operators.split_inclusive(|&byte| byte == b'\n').collect();
    let mut unread = lines.as_slice();
    let mut short = Vec::with_capacity(operators.len());
    loop {
        let mut font_of_series = None;
        while let Some((text, rest)) = split_off_text(unread) {
            if font_of_series.is_none() {
                short.extend_from_slice(b"q BT\n");
            }
            if font_of_series.replace(text.font) != Some(text.font) {
                short.extend_from_slice(text.font);
            }
            short.extend_from_slice(text.position);
            short.extend_from_slice(text.glyphs);
            unread = rest;
        }
        if font_of_series.is_some() {
            short.extend_from_slice(b"ET Q\n");
        }
        let Some(other_line) = unread.split_off_first() else { return short };
        short.extend_from_slice(other_line);
    }
}

/// The text that `lines` start with, and the lines after it. pdf-extract ignores its clipping and its colours.
fn split_off_text<'a, 'b>(lines: &'b [Line<'a>]) -> Option<(WrappedText<'a>, &'b [Line<'a>])> {
    let [b"q\r\n", rest @ ..] = lines else { return None };
    let rest = match rest {
        [frame, b"W* n\r\n", rest @ ..] if has_numbers_and(frame, b" re\r\n") => rest,
        unclipped => unclipped,
    };
    let [b"BT\r\n", font, position, rest @ ..] = rest else { return None };
    let colours = rest.iter().take_while(|&&line| matches!(line, b"0 g\r\n" | b"0 G\r\n")).count();
    let [glyphs, b"ET\r\n", b"Q\r\n", rest @ ..] = &rest[colours..] else { return None };
    let is_plain = font.strip_prefix(b"/F").is_some_and(|font| has_numbers_and(font, b" Tf\r\n"))
        && has_numbers_and(position, b" Tm\r\n")
        && glyphs.starts_with(b"[")
        && glyphs.ends_with(b"] TJ\r\n");
    is_plain.then_some((WrappedText { font, position, glyphs }, rest))
}

fn has_numbers_and(line: Line, operator: &[u8]) -> bool {
    let is_of_number = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b' ');
    line.strip_suffix(operator).is_some_and(|operands| operands.iter().all(is_of_number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(font: &str, more: &str, text: &str) -> String {
        let lines =
            format!("q\n0 0 9 9 re\nW* n\nBT\n/{font} 12 Tf\n1 0 0 1 5 7 Tm\n0 G\n{more}[({text})] TJ\nET\nQ\n");
        lines.replace('\n', "\r\n")
    }

    fn words(operators: &[u8]) -> Vec<String> {
        String::from_utf8_lossy(operators).split_whitespace().map(String::from).collect()
    }

    #[test]
    fn a_series_shares_its_wrapping_and_a_text_with_other_operators_keeps_its_own() {
        let spaced = wrapped("F2", "3 Tc\n", "d");
        let series = [wrapped("F1", "", "a"), wrapped("F1", "", "b"), wrapped("F2", "", "c")].concat();
        let page = format!("BDC\n{series}{spaced}{} EMC", wrapped("F2", "", "e"));
        let at = "1 0 0 1 5 7 Tm";
        let expected = format!(
            "BDC q BT /F1 12 Tf {at} [(a)] TJ {at} [(b)] TJ /F2 12 Tf {at} [(c)] TJ ET Q
            {spaced} q BT /F2 12 Tf {at} [(e)] TJ ET Q EMC"
        );
        assert_eq!(words(&shortened(page.as_bytes())), words(expected.as_bytes()));
    }
}
