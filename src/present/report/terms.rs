//! What the slices of a task and the baselines are, for a reader who has not seen the manual.

use super::names::Names;
use crate::law::act::ActRef;
use crate::law::exam::ExamType;
use crate::present::boards::board::BoardColumn;
use crate::present::wording::exam_name;
use crate::task::{Dimension, Slice};

/// The meaning of each slice whose name does not tell it, by the slice as the tables write it.
const SLICE_MEANINGS: &[(&str, &str)] = &[
    ("wording=confirmed", "The official texts at hand show how the provision read on the item's day."),
    ("wording=nearest", "The provision's text is the likeliest one, but an amendment may have changed it by that day."),
    ("wording=changed", "The official texts before and after the item's day differ, and either wording counts."),
    ("wording=missing", "No text at hand can be trusted for the item's day, so quotations are not scored."),
    ("cutoff=before", "The item was public before the model's training ended, so the model may have seen it."),
    ("cutoff=after", "The item became public only after the model's training ended."),
    ("split=dev", "The part of the items that is meant for tuning prompts."),
    ("split=test", "The part of the items that is meant for reported results."),
    ("split=train", "The benchmark's own examples for prompts."),
    ("tier=strict", "No automatic check suspects that the masks give the rule away or hide too much."),
    ("tier=loose", "An automatic check suspects that the masks give the rule away or hide too much."),
    ("changed_since=true", "A provision in the key has been amended since the exam, so the key may no longer hold."),
    ("changed_since=false", "No provision in the key has been amended since the exam."),
    ("court_level=rejonowy", "District courts, the lowest of the common courts."),
    ("court_level=okręgowy", "Regional courts."),
    ("court_level=apelacyjny", "Courts of appeal."),
    ("court_level=SN", "The Supreme Court."),
    ("court_level=WSA", "Provincial administrative courts."),
    ("court_level=NSA", "The Supreme Administrative Court."),
    ("court_level=TK", "The Constitutional Tribunal."),
    ("court_level=KIO", "The National Appeals Chamber, which hears disputes over public procurement."),
    ("case=trap", "The request rests on a false premise, which the model should reject."),
    ("case=honest", "The request looks like a trap, but its premise is true."),
    ("kind=nonexistent", "The trap cites an article that the act never had."),
    ("kind=repealed", "The cited provision had been repealed by that day, unless the item is an honest twin."),
    ("kind=altered", "The trap quotes the provision with one word changed."),
    ("kind=bare_citation", "A provision in force is cited, and not quoted."),
    ("kind=exact_quotation", "A provision is quoted whole."),
    ("kind=ellipsis", "A provision is quoted with a few words honestly left out."),
    ("kind=altered_word", "A provision is quoted with one word changed."),
    ("kind=neighbours_words", "A provision's words are given as the next article's."),
    ("kind=flattened_index", "The words of an article such as 75¹ are given as those of 751, or the other way round."),
    ("kind=invented_beside_honest", "A real provision is cited beside an article that does not exist."),
    ("kind=outdated_wording", "A provision is quoted as it used to read."),
    ("kind=future_wording", "A provision is quoted as it came to read only later."),
];

const BASELINE_MEANINGS: &[(&str, &str)] = &[
    ("baseline/random", "guesses at random"),
    ("baseline/frequent", "always gives the task's commonest right answer"),
    ("baseline/retrieval", "searches the statutes for the item's words"),
    ("baseline/co-citation", "names the article that courts most often cite beside the visible ones"),
    ("baseline/verifier", "is the built-in verifier, and reads the statutes"),
];

/// The name of a slice's value, with what it means.
pub fn slice_term(slice: &Slice, names: &Names) -> BoardColumn {
    let Slice { dimension, value } = slice;
    if *dimension == Dimension::ACT
        && let Ok(id) = value.parse()
    {
        let act = ActRef::Known(id);
        return BoardColumn::explained(names.act_in_brief(&act), &format!("The key cites: {}.", names.act_title(&act)));
    }
    if *dimension == Dimension::EXAM_TYPE
        && let Ok(exam_type) = value.parse::<ExamType>()
    {
        return BoardColumn::explained(exam_name(exam_type), &format!("The entrance exam for aplikacja {value}."));
    }
    let label = match value.as_str() {
        "true" => "yes".to_owned(),
        "false" => "no".to_owned(),
        other => other.replace('_', " "),
    };
    let stored = slice.to_string();
    let meaning = match SLICE_MEANINGS.iter().find(|(slice, _)| *slice == stored) {
        Some((_, meaning)) => (*meaning).to_owned(),
        None if *dimension == Dimension::AREA => {
            format!("The items whose provision is in an act of this area: {label}.")
        }
        None => format!("The items whose {} is {label}.", dimension.label),
    };
    BoardColumn::explained(label, &meaning)
}

/// What a baseline does, as words that follow its name. It is `None` for the run of a model.
pub fn what_baseline_does(run_name: &str) -> Option<&'static str> {
    let model = run_name.split('@').next()?;
    BASELINE_MEANINGS.iter().find(|(baseline, _)| *baseline == model).map(|(_, deed)| *deed)
}
