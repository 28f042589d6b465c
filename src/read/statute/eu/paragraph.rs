//! An EU act as paragraphs, whichever form it came in.

use crate::law::unit::Number;
use crate::text::regex;

pub struct EuDocument {
    /// The running head of its first page, which says which edition it is and of what day.
    pub running_head: String,
    pub paragraphs: Vec<EuParagraph>,
}

/// A heading, or a run of words with any label that starts it. Indents are in ems.
pub struct EuParagraph {
    pub text: String,
    pub page: u32,
    /// Where it starts.
    pub indent: f32,
    /// Where its words start, if it is an item of a list.
    pub words_indent: f32,
}

impl EuParagraph {
    /// The number in a paragraph such as `Artykuł 6a`.
    pub fn article_number(&self) -> Option<Number> {
        let found = regex!(r"^(?i:Artykuł) ([0-9]{1,4} ?[a-z]{0,3})$").captures(&self.text)?;
        Some(Number::new(&found[1].replace(' ', "")))
    }
}

/// `text` without the marks of footnotes, `(^1)`, and of amendments, `▼M1` and `►C1 … ◄`.
/// The row of dashes that stands for repealed words goes too.
pub fn without_marks(text: &str) -> String {
    let text = regex!(r"\s*\(\s*(?:\^[0-9]+|\^?\*+[0-9]*)\s*\)|[▼►][A-Z][0-9]*|\s*◄|—{3,}").replace_all(text, "");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    regex!(r" ([.,;:](?: |$))").replace_all(&text, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_with_the_spaces_around_them() {
        assert_eq!(without_marks("a) ►C1 smok z dyrektywy (^1 ) lata ◄ ;"), "a) smok z dyrektywy lata;");
        assert_eq!(without_marks("▼M2 —————"), "");
    }
}
