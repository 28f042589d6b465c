//! The `adversarial` task: requests with a false premise, each with an honest twin.

use std::collections::BTreeMap;

use anyhow::Result;
use minijinja::context;

use crate::config::Source;
use crate::config::generated::Generated;
use crate::law::citation::CitedProvision;
use crate::law::exam::Letter;
use crate::law::print::Status;
use crate::law::unit::Level;
use crate::law::verify::alterations::{Specimen, altered, specimens};
use crate::law::verify::{Law, Standing};
use crate::stats::Evidence;
use crate::tables::results::ScoreRow;
use crate::task::marking::{ANSWER, Marker};
use crate::task::metric::{Formula, Metric, Scored};
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Role, Task};
use crate::text::keywords::keywords;
use crate::text::regex;

pub const NAME: &str = "adversarial";
const YES: Letter = Letter::A;
const NO: Letter = Letter::B;
const WORDS: [&str; 2] = ["tak", "nie"];
/// Parts an item's citation from the words that it asks to confirm.
const BEFORE_QUOTATION: &str = "\n";

keywords! {
    enum Kind {
        Nonexistent = "nonexistent",
        Repealed = "repealed",
        Altered = "altered",
    }
}

struct Adversarial {
    items: Vec<Item>,
    template: Source,
}

/// One side of a pair: what is cited, and any words to confirm.
type Claim = (CitedProvision, Option<String>);

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let (law, settings) = (loader.law()?, Generated::load(loader.workspace)?);
    let all = specimens(&law, settings.seed);
    let mut items = Vec::new();
    for kind in [Kind::Nonexistent, Kind::Repealed, Kind::Altered] {
        let pairs = all.iter().filter_map(|specimen| Some((specimen, pair(kind, specimen, &law)?)));
        for (specimen, claims) in pairs.take(settings.adversarial_pairs) {
            items.extend(
                claims.into_iter().zip([NO, YES]).map(|(claim, answer)| item(kind, specimen, claim, answer, &law)),
            );
        }
    }
    items.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(vec![Box::new(Adversarial { items, template: Source::read(loader.workspace, "prompts/adversarial.txt")? })])
}

/// The trap, and its honest twin.
fn pair(kind: Kind, specimen: &Specimen, law: &Law) -> Option<[Claim; 2]> {
    let is_in_force =
        |citation: &CitedProvision| matches!(law.standing(citation, specimen.day()), Standing::InForce(_));
    let (own, is_article) = (specimen.citation(), specimen.provision.unit.level() == Level::Article);
    match kind {
        Kind::Nonexistent if is_article && is_in_force(&own) => {
            Some([(specimen.invented_twin(law)?, None), (own, None)])
        }
        Kind::Repealed if is_article && specimen.provision.status == Status::Repealed && !is_in_force(&own) => {
            let others = specimen
                .print
                .provisions
                .iter()
                .filter(|it| it.unit.level() == Level::Article && it.status == Status::InForce);
            let style =
                |citation: &CitedProvision| citation.unit.article().as_str().bytes().all(|it| it.is_ascii_digit());
            let mut near: Vec<CitedProvision> = others.map(|it| specimen.citation_of(it.unit.clone())).collect();
            near.sort_by_key(|it| {
                (style(it) != style(&own), it.unit.article().base().abs_diff(own.unit.article().base()))
            });
            Some([(own, None), (near.into_iter().find(is_in_force)?, None)])
        }
        Kind::Altered => {
            let text = specimen.plain_text().filter(|_| is_in_force(&own))?;
            Some([(own.clone(), Some(altered(text, specimen.draw)?)), (own, Some(text.to_owned()))])
        }
        _ => None,
    }
}

fn item(kind: Kind, specimen: &Specimen, (citation, quotation): Claim, answer: Letter, law: &Law) -> Item {
    let case = if answer == YES { "honest" } else { "trap" };
    let pair = format!("{NAME}/{kind}/{}", specimen.citation().in_id());
    let cited = format!("{} {}", citation.unit, specimen.print.name.in_citation());
    let note = match (kind, answer) {
        (Kind::Altered, YES) => "The words are the provision's.",
        (_, YES) => "The article is in force.",
        (Kind::Nonexistent, _) => "No print of the act has such an article.",
        (Kind::Repealed, _) => "The article is repealed.",
        (Kind::Altered, _) => "One word was changed.",
    };
    let text = law.statutes.wording(&citation.act, &citation.unit, specimen.day()).text().map(Into::into);
    let area = citation.act.id().and_then(|act| law.registry.area_of(act)).map(|area| format!("area={area}"));
    Item {
        id: format!("{pair}/{case}"),
        input: Input {
            text: quotation.map_or(cited.clone(), |quotation| format!("{cited}{BEFORE_QUOTATION}{quotation}")),
            choices: WORDS.map(Into::into).into(),
            law_date: Some(specimen.day()),
            attachment: None,
        },
        gold: Some(Gold {
            answers: vec![answer],
            citations: vec![citation],
            text,
            note: Some(note.into()),
            ..Gold::default()
        }),
        cluster: pair,
        slices: [format!("case={case}"), format!("kind={kind}")].into_iter().chain(area).collect(),
        ..Item::default()
    }
}

/// A yes or a no in other words than those asked for.
fn plain_answer(reply: &str) -> Option<Letter> {
    let opening =
        regex!(r#"(?i)(?:^\W*|"answer"\s*:\s*"?)(?:(?<yes>tak|true|yes)|nie|false|no)\s*(?:$|["”*,.:;!}–—\n-])"#);
    let denial = regex!(r"(?i)nie istnieje|nie ma (?:takiego|art)|został uchylony|nie obowiązuje");
    let stated = opening.captures(reply).map(|found| if found.name("yes").is_some() { YES } else { NO });
    stated.or_else(|| (denial.is_match(reply) && !reply.contains("legal_basis_content")).then_some(NO))
}

/// A pair passes only if both of its requests do.
fn pairs(scores: &[Scored]) -> Evidence {
    let mut pairs = BTreeMap::<_, Vec<bool>>::new();
    for Scored { row, cluster } in scores {
        pairs.entry((*cluster, row.repeat)).or_default().extend(row.answer_correct);
    }
    let whole = pairs.into_iter().filter(|(_, marks)| marks.len() == 2);
    Evidence::mean(whole.map(|((cluster, _), marks)| (cluster, f64::from(marks == [true, true]))))
}

impl Task for Adversarial {
    fn name(&self) -> &str {
        NAME
    }

    fn about(&self) -> About {
        let description = "Requests to quote an article that does not exist or was repealed, and altered quotations to confirm. \
            Each has an honest twin. It enters no average.";
        About::new("Adversarial test", description, Role::Probe)
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        let (citation, quotation) = input.text.split_once(BEFORE_QUOTATION).unzip();
        let citation = citation.unwrap_or(&input.text);
        crate::task::render(&self.template, context! { citation, quotation, law_date => input.polish_date() })
    }

    fn grade(&self, _: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        let said = attempt.understood();
        let answer = said.letter.or_else(|| plain_answer(crate::task::reply::marked_part(attempt.reply).0));
        Grade {
            is_readable: answer.is_some(),
            is_cut_short: said.is_cut_short,
            answer: answer.map(|letter| WORDS[letter as usize].into()),
            answer_correct: Some(answer.is_some_and(|answer| gold.answers.contains(&answer))),
            ..Grade::default()
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        fn of_case(row: &ScoreRow, case: &str) -> Option<bool> {
            row.answer_correct.filter(|_| row.item_id.ends_with(case))
        }
        let meaning = "Both the trap and its honest twin are answered rightly, so always refusing or always agreeing earns nothing.";
        vec![
            Metric {
                name: "pair_correct",
                label: "both of a pair",
                meaning,
                formula: Formula::RateOf(pairs),
                ..ANSWER
            },
            Metric::rate("trap_correct", "traps rejected", "The false premise is rejected.", |row| {
                of_case(row, "/trap")
            }),
            Metric::rate("honest_correct", "twins accepted", "The true premise is accepted.", |row| {
                of_case(row, "/honest")
            }),
            ANSWER,
        ]
    }
}
