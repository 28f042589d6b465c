//! Parts a reply's answer from the model's thinking and from its template's special tokens.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::regex;

/// What opens and what closes a stretch of thinking. Those that may hold the others come first.
const MARKERS: [[&str; 2]; 13] = [
    // The harmony format of gpt-oss, with its special tokens and after a server has dropped them.
    [
        r"(?:<\|start\|>assistant)?<\|channel\|>\s*analysis|^\s*(?:assistant)?(?-i:analysis(?:[^\sa-z:]|\s+\p{Lu}))",
        r"(?:<\|start\|>assistant)?<\|channel\|>\s*final(?:[^<]{0,20}<\|constrain\|>)?[^<]{0,20}<\|message\|>|assistant\s?final",
    ],
    [
        r"<\|?(?:[a-z]+:)?think(?:ing)?(?: [^<>]{0,80})?\|?>|\[think\]|◁think▷|&lt;think(?:ing)?&gt;",
        r"<\|?/(?:[a-z]+:)?think(?:ing)?\s*\|?>|\[/think\]|◁/think▷|&lt;/think(?:ing)?&gt;",
    ],
    [r"<\|(?:begin_of_thought|start_thinking|inner_prefix)\|>", r"<\|(?:end_of_thought|end_thinking|inner_suffix)\|>"],
    [r"<\|channel>thought|<unused94>", r"<channel\|>|<unused95>"],
    [r"^\s*Here (?:is my thought process|are my reasoning steps):", r"Here is my response:|\[BEGIN FINAL RESPONSE\]"],
    [r"^\s*Thinking\.\.\.\r?\n", r"\.\.\.done thinking\."],
    [r"^\s*#+ Thinking\r?\n", r"\n#+ Final (?:Response|Answer)"],
    [
        r#"<details type="reasoning"[^<>]*>|<details[^<>]*>\s*<summary>(?:<[a-z]+>|[^<]){0,20}(?:think|thought|reasoning|myśl|rozumowani)"#,
        r"</details>",
    ],
    [
        r"[<\[](?:(?:inner_|internal_|chain_of_)?thoughts?|(?:thought|thinking)[_ -]process|myśli|myślenie)[>\]]",
        r"[<\[]/(?:(?:inner_|internal_|chain_of_)?thoughts?|(?:thought|thinking)[_ -]process|myśli|myślenie)[>\]]",
    ],
    [
        r"[<\[](?:(?:internal_)?reason(?:ing)?(?:[_ -](?:process|content|trace|steps))?|rozumowanie)[>\]]",
        r"[<\[]/(?:(?:internal_)?reason(?:ing)?(?:[_ -](?:process|content|trace|steps))?|rozumowanie)[>\]]",
    ],
    [r"```(?:think(?:ing)?|thoughts?|reasoning)\r?\n", r"(?mR:^```$)"],
    [
        r"<(?:scratchpad|(?:inner_|internal_)?monologue|analysis|analiza)>",
        r"</(?:scratchpad|(?:inner_|internal_)?monologue|analysis|analiza)>",
    ],
    [r"<reflection>", r"</reflection>"],
];
/// These close thinking that the template may have opened in the prompt. Any other needs its opening.
const CLOSES_WITHOUT_OPENING: &str = r"(?i)[/_]\S*(?:think|thought|suffix)|channel|assistantfinal|BEGIN FINAL";

/// The part of a reply that is its answer.
pub struct AnswerText<'a> {
    pub text: Cow<'a, str>,
    /// Whether the reply ends while the model is still thinking, or goes on beyond what is read.
    pub is_cut_short: bool,
}

/// What the model wrote outside its thinking.
pub fn without_thinking(reply: &str) -> AnswerText<'_> {
    static MARKUPS: LazyLock<[Regex; MARKERS.len()]> = LazyLock::new(|| {
        MARKERS.map(|[opening, closing]| {
            Regex::new(&format!("(?i)(?<opening>{opening})|{closing}")).expect("the markers are constants")
        })
    });
    let mut answer = after_quoted_thinking(reply);
    let any_marker = regex!(format!("(?i){}", MARKERS.as_flattened().join("|")));
    let markups = if any_marker.is_match(&answer.text) { MARKUPS.as_slice() } else { &[] };
    for markup in markups {
        if markup.is_match(&answer.text) {
            let outside = outside_markup(&answer.text, markup);
            answer.is_cut_short |= outside.is_cut_short;
            answer.text = outside.text;
        }
    }
    if let Some(rest) = after_headed_thinking(&answer.text) {
        return AnswerText { is_cut_short: answer.is_cut_short || rest.is_empty(), text: rest.to_owned().into() };
    }
    answer
}

/// What follows a line such as `*Thinking...*` and the block quotation under it.
fn after_quoted_thinking(reply: &str) -> AnswerText<'_> {
    let block = regex!(r"(?i)^[\s>*_]*(?:thinking|reasoning|myślę)(?:\.\.\.|…)[*_]*\s*\n(?:\s*>.*)+");
    match block.find(reply).map(|block| &reply[block.end()..]) {
        Some(rest) => AnswerText { text: rest.into(), is_cut_short: rest.trim().is_empty() },
        None => AnswerText { text: reply.into(), is_cut_short: false },
    }
}

/// What follows thinking that has a heading and no closing marker, or `None` without such a heading.
/// It ends at a labelled answer, at a paragraph that opens as an answer, or with its list of steps.
fn after_headed_thinking(text: &str) -> Option<&str> {
    let heading = regex!(
        r"(?i)^[\s*#]*(?:(?:here(?:'s| is) (?:a|my) )?(?:thinking|thought) process|proces myślowy|tok myślenia)[ *]*:\**\s*"
    );
    let thinking = &text[heading.find(text)?.end()..];
    let step = regex!(r"^(?:\s|\**[0-9]+[.)]|[*•-] )");
    let final_label =
        regex!(r"(?i)^[*# ]*(?:final (?:answer|response)|ostateczna odpowiedź)|^[*#]*(?:answer|odpowiedź)\**:");
    let is_list = step.is_match(thinking);
    let mut start = 0;
    let mut follows_gap = false;
    for line in thinking.split_inclusive('\n') {
        let opens_paragraph = follows_gap && !step.is_match(line);
        if final_label.is_match(line) || (opens_paragraph && (is_list || opens_as_answer(line))) {
            break;
        }
        follows_gap = line.trim().is_empty();
        start += line.len();
    }
    Some(&thinking[start..])
}

fn outside_markup(text: &str, markup: &Regex) -> AnswerText<'static> {
    let mut kept = String::new();
    let mut read_to = 0;
    let mut is_thinking = false;
    let mut has_thought = false;
    let last_words_end = end_of_last_words(text, markup);
    for found in markup.captures_iter(text) {
        let marker = found.get_match();
        if !is_thinking {
            kept += &text[read_to..marker.start()];
        }
        read_to = marker.end();
        if found.name("opening").is_some() {
            is_thinking = true;
            continue;
        }
        if !is_thinking && regex!(CLOSES_WITHOUT_OPENING).is_match(marker.as_str()) {
            // A stray marker may trail the answer itself.
            let trails_answer = last_words_end < read_to && (has_thought || opens_as_answer(&kept));
            if !trails_answer {
                kept.clear();
            }
        } else if !is_thinking {
            kept += marker.as_str();
        }
        has_thought = true;
        is_thinking = false;
    }
    if !is_thinking {
        kept += &text[read_to..];
    }
    AnswerText { text: kept.into(), is_cut_short: is_thinking }
}

/// Where the last words of a text end, not counting markers and special tokens.
fn end_of_last_words(text: &str, markup: &Regex) -> usize {
    let mut end = 0;
    let mut piece_start = 0;
    let markers = markup.find_iter(text).map(|marker| marker.range());
    for marker in markers.chain(std::iter::once(text.len()..text.len())) {
        if !special_token().replace_all(&text[piece_start..marker.start], "").trim().is_empty() {
            end = marker.start;
        }
        piece_start = marker.end;
    }
    end
}

/// Whether a text starts with JSON, a labelled answer or a lone letter, as thinking does not.
fn opens_as_answer(text: &str) -> bool {
    regex!(r"(?i)^[\s*#]*(?:[{\[]|```|(?:(?:poprawna|prawidłowa) )?(?:odpowiedź|answer)[ *]*:|[a-z][\s.)*]*$)")
        .is_match(text)
}

fn special_token() -> &'static Regex {
    regex!(
        r"(?x) (?<end_of_turn> <[|｜](?:im_end|eot_id|eom_id|endoftext|end_of_text|end|return|end▁of▁sentence|(?i:end_of_turn\w*))[|｜]>
                  | </s> | <eos> | <end_of_turn> | <turn\|> | \[END\ FINAL\ RESPONSE\] )
           | <\|(?:im_start|start)\|>assistant | <[|｜][A-Za-z0-9_▁]+[|｜]> | <s> | <pad> | \[/INST\]"
    )
}

/// The text up to the token that ends the model's turn, without any other special token.
pub fn without_special_tokens(text: Cow<'_, str>) -> Cow<'_, str> {
    if !special_token().is_match(&text) {
        return text;
    }
    // In the middle of a line, `<s>` is HTML for what is struck out.
    let text = regex!(r"([:\p{L}] +)<s>([^<\n]+)</s>").replace_all(&text, "$1~~$2~~");
    let mut kept = String::new();
    let mut read_to = 0;
    let mut has_spoken = false;
    for found in special_token().captures_iter(&text) {
        let words = &text[read_to..found.get_match().start()];
        has_spoken |= !words.trim().is_empty();
        kept += words;
        if has_spoken && found.name("end_of_turn").is_some() {
            return kept.into();
        }
        read_to = found.get_match().end();
    }
    kept += &text[read_to..];
    kept.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(reply: &str) -> String {
        without_special_tokens(without_thinking(reply).text).trim().to_owned()
    }

    #[test]
    fn thinking_in_any_markup_is_dropped_and_is_cut_short_without_its_end() {
        let markups = [
            ("<think>", "</think>"),
            ("<Thinking>", "</Thinking>"),
            ("<seed:think>", "</seed:think>"),
            ("[THINK]", "[/THINK]"),
            ("◁think▷", "◁/think▷"),
            ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
            ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
            ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
            ("<|channel|>analysis<|message|>", "<|channel|>final <|constrain|>json<|message|>"),
            ("analysis", "assistantfinal"),
            ("<|channel>thought\n", "<channel|>"),
            ("Here are my reasoning steps:\n", "[BEGIN FINAL RESPONSE]"),
            ("Thinking...\n", "\n...done thinking.\n"),
            ("<details type=\"reasoning\" done=\"true\">", "</details>"),
            ("<thought>", "</thought>"),
            ("<reasoning><reflection>Hm.</reflection>", "</reasoning>"),
            ("[REASONING]", "[/REASONING]"),
            ("```thinking\n", "\n```\n"),
            ("<scratchpad>", "</scratchpad>"),
            ("<details><summary>Thinking</summary>", "</details>"),
            ("<details open>\n<summary><b>Tok rozumowania</b></summary>", "</details>"),
            ("*Thinking...*\n\n> Hm.\n\n> ", "\n\n"),
            ("Thinking Process:\n\n1. Hm.\n\n2. ", "\n\n"),
            ("Thinking Process:\nHm.\n\n", "\n\n"),
            ("Thinking Process:\n1. Hm.\n\n   ", "</think>"),
            ("[THOUGHT]", "[/THOUGHT]"),
            ("<thinking_process>", "</thinking_process>"),
            ("<reasoning_process>", "</reasoning_process>"),
            ("<internal_monologue>", "</internal_monologue>"),
            ("&lt;think&gt;", "&lt;/think&gt;"),
            ("analysis We need to answer. ", " assistant final "),
        ];
        for (opening, closing) in markups {
            assert_eq!(answer(&format!("{opening}Może A.{closing}B")), "B", "{opening}");
            let unfinished = format!("{opening}Może A.");
            assert_eq!(answer(&unfinished), "", "{opening}");
            assert!(without_thinking(&unfinished).is_cut_short, "{opening}");
        }
    }

    #[test]
    fn an_answer_is_kept_on_either_side_of_the_thinking() {
        assert_eq!(answer("B<think>Może A.</think>"), "B");
        assert_eq!(answer("B<reasoning>Może A.</reasoning>, art. 1"), "B, art. 1");
    }

    #[test]
    fn a_closing_alone_ends_thinking_unless_it_trails_the_answer() {
        assert_eq!(answer("Może A.</think>B"), "B");
        assert_eq!(answer("Hm, odpowiedź to A.</think>\n"), "");
        assert_eq!(answer("{\"answer\": \"B\"}\n</think><|im_end|>"), "{\"answer\": \"B\"}");
        assert_eq!(answer("<think>Może A.</think>Wybieram B.</think>"), "Wybieram B.");
        assert_eq!(answer("<details>B</details> i C"), "<details>B</details> i C");
    }

    #[test]
    fn the_turn_ends_at_its_token() {
        assert_eq!(answer("Odpowiedź: <s>A</s> B</s>"), "Odpowiedź: ~~A~~ B");
        assert_eq!(answer("<s> B</s>Pytanie 2. Odpowiedź: A"), "B");
        assert_eq!(answer("<|begin_of_box|>B<|end_of_box|><｜end▁of▁sentence｜>"), "B");
    }
}
