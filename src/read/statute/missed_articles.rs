//! Finds the articles of a plain text that were read as more words of the one before, as after a mistyped label.

use crate::law::tree::PlacedArticle;
use crate::law::unit::Number;
use crate::tables::problems::{Code, Problem};
use crate::text::{regex, shortened};

const LONGEST_SHOWN: usize = 60;

/// A warning for whatever looks like a label within an article, and has a number that would fit in after it.
pub fn among(articles: &[PlacedArticle]) -> Vec<Problem> {
    let label = regex!(
        r"(?x) (?: A(?i: rt (?: \. | ykuł )? ) | \.\s art\. ) \s?
          (?<number> [0-9]{1,4} [a-z]{0,3} (?: \^ [0-9]{1,3} [a-z]{0,3} )? )
          [-–.,:*_\s]+ (?: (?: §\s )? 1\.\s )? \p{Lu}"
    );
    let mut problems = Vec::new();
    // A cut article may end within a quotation, whose labels are another act's.
    for (place, article) in articles.iter().enumerate().filter(|(_, article)| !article.node.is_cut()) {
        let own_number = &article.node.number;
        let next_number = articles.get(place + 1).map(|next| &next.node.number);
        let text = without_quotations(&article.node.full_text()).replace('\n', " ");
        for found in label.captures_iter(&text) {
            let number = Number::new(&found["number"]);
            if number >= *own_number && next_number.is_none_or(|next| number < *next) {
                let words = shortened(text[found.get_match().start()..].trim_start_matches(['.', ' ']), LONGEST_SHOWN);
                let message = format!(
                    "`{words}` is read as part of art. {own_number}; if it starts an article, check its label, \
                     and that the sentence and any quotation before it are closed"
                );
                problems.push(Problem::warning(Code::StrayText, message));
            }
        }
    }
    problems
}

/// A quotation that is never closed stays.
fn without_quotations(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut openings = Vec::new();
    for character in text.chars() {
        if character == '„' {
            openings.push(kept.len());
        }
        kept.push(character);
        if character == '”'
            && let Some(opening) = openings.pop()
        {
            kept.truncate(opening);
        }
    }
    kept
}
