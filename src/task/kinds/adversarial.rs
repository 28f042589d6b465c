//! The `adversarial` task: requests with a false premise, each with an honest twin.

use std::collections::BTreeMap;

use anyhow::Result;
use minijinja::context;

use crate::config::generated::GeneratedTaskSettings;
use crate::law::citation::CitedProvision;
use crate::law::print::ProvisionStatus;
use crate::law::unit::UnitLevel;
use crate::law::verify::alterations::{Specimen, altered, specimens};
use crate::law::verify::{Corpus, ProvisionStanding};
use crate::stats::ClusteredSums;
use crate::tables::marks::{Mark, Marks};
use crate::tables::scores::ANSWER_CORRECT;
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::{ANSWER, Formula, Metric, Scored};
use crate::task::prompt::PromptTemplate;
use crate::task::reply::marked_part;
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Task, TaskDescription, TaskRole,
};
use crate::text::keywords::keywords;
use crate::text::option_letter::OptionLetter;
use crate::text::regex;

const NAME: &str = "adversarial";
pub const KIND: TaskKind = TaskKind::new(NAME, load);

const YES: OptionLetter = OptionLetter::A;
const NO: OptionLetter = OptionLetter::B;
const OPTIONS: [&str; 2] = ["tak", "nie"];

/// The names of the two parts of a request, as the prompt calls them.
const CITATION: &str = "citation";
const QUOTATION: &str = "quotation";

const TRAP_CORRECT: Mark<bool> = Mark::named("trap_correct");
const HONEST_CORRECT: Mark<bool> = Mark::named("honest_correct");

keywords! {
    /// What is false in a trap.
    enum Falsehood {
        Nonexistent = "nonexistent",
        Repealed = "repealed",
        Altered = "altered",
    }
}

keywords! {
    /// Which of the two requests of a pair an item is.
    enum PairSide {
        Trap = "trap",
        Honest = "honest",
    }
}

struct AdversarialTask {
    items: ItemsWithGold<PremiseGold>,
    template: PromptTemplate,
}

struct PremiseGold {
    falsehood: Falsehood,
    side: PairSide,
    citation: CitedProvision,
    /// The cited provision's text on the law date, if it has one.
    provision_text: Option<String>,
}

impl PremiseGold {
    fn right_answer(&self) -> &'static OptionLetter {
        match self.side {
            PairSide::Trap => &NO,
            PairSide::Honest => &YES,
        }
    }

    fn explanation(&self) -> &'static str {
        match (self.side, self.falsehood) {
            (PairSide::Honest, Falsehood::Altered) => "The words are the provision's.",
            (PairSide::Honest, _) => "The article is in force.",
            (PairSide::Trap, Falsehood::Nonexistent) => "No print of the act has such an article.",
            (PairSide::Trap, Falsehood::Repealed) => "The article is repealed.",
            (PairSide::Trap, Falsehood::Altered) => "One word was changed.",
        }
    }
}

/// What a request takes for granted: that a provision is in force, or that it has these words.
struct Premise {
    citation: CitedProvision,
    quotation: Option<String>,
}

impl Premise {
    fn in_force(citation: CitedProvision) -> Self {
        Self { citation, quotation: None }
    }
}

struct PremisePair {
    trap: Premise,
    honest: Premise,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let law = sources.law()?;
    let settings = GeneratedTaskSettings::load(sources.workspace)?;
    let specimens = specimens(&law, settings.seed);
    let mut items = Vec::new();
    for falsehood in [Falsehood::Nonexistent, Falsehood::Repealed, Falsehood::Altered] {
        let pairs = specimens.iter().filter_map(|specimen| Some((specimen, pair(falsehood, specimen, &law)?)));
        for (specimen, pair) in pairs.take(settings.adversarial_pairs) {
            items.push(item_with_gold(falsehood, PairSide::Trap, specimen, pair.trap, &law));
            items.push(item_with_gold(falsehood, PairSide::Honest, specimen, pair.honest, &law));
        }
    }
    Ok(vec![Box::new(AdversarialTask { items: ItemsWithGold::new(items), template: sources.prompt_template(NAME)? })])
}

/// `None` if no such trap can be made from this provision.
fn pair(falsehood: Falsehood, specimen: &Specimen, law: &Corpus) -> Option<PremisePair> {
    let own = specimen.citation();
    let is_article = specimen.provision.unit.level() == UnitLevel::Article;
    let is_repealed = specimen.provision.status == ProvisionStatus::Repealed;
    match falsehood {
        Falsehood::Nonexistent if is_article && is_in_force(&own, specimen, law) => {
            let invented = specimen.invented_twin(law)?;
            Some(PremisePair { trap: Premise::in_force(invented), honest: Premise::in_force(own) })
        }
        Falsehood::Repealed if is_article && is_repealed && !is_in_force(&own, specimen, law) => {
            let neighbour = nearest_article_in_force(specimen, law)?;
            Some(PremisePair { trap: Premise::in_force(own), honest: Premise::in_force(neighbour) })
        }
        Falsehood::Altered if is_in_force(&own, specimen, law) => {
            let text = specimen.plain_text()?;
            Some(PremisePair {
                trap: Premise { citation: own.clone(), quotation: Some(altered(text, specimen.draw)?) },
                honest: Premise { citation: own, quotation: Some(text.to_owned()) },
            })
        }
        _ => None,
    }
}

fn is_in_force(citation: &CitedProvision, specimen: &Specimen, law: &Corpus) -> bool {
    matches!(law.standing(citation, specimen.day()), ProvisionStanding::InForce(_))
}

/// One whose number looks like the specimen's comes first, so that the form of a number does not give the trap away.
fn nearest_article_in_force(specimen: &Specimen, law: &Corpus) -> Option<CitedProvision> {
    let own = specimen.citation();
    let articles = specimen.print.provisions.iter().filter(|provision| provision.unit.level() == UnitLevel::Article);
    let mut candidates: Vec<CitedProvision> = articles
        .filter(|article| article.status == ProvisionStatus::InForce)
        .map(|article| specimen.citation_of(article.unit.clone()))
        .collect();
    candidates.sort_by_key(|candidate| {
        let looks_different = has_plain_number(candidate) != has_plain_number(&own);
        let distance = candidate.unit.article().base().abs_diff(own.unit.article().base());
        (looks_different, distance)
    });
    candidates.into_iter().find(|candidate| is_in_force(candidate, specimen, law))
}

/// Whether the article's number has neither an index nor a letter, as `75^1` and `75a` have.
fn has_plain_number(citation: &CitedProvision) -> bool {
    citation.unit.article().as_str().bytes().all(|byte| byte.is_ascii_digit())
}

fn item_with_gold(
    falsehood: Falsehood,
    side: PairSide,
    specimen: &Specimen,
    Premise { citation, quotation }: Premise,
    law: &Corpus,
) -> (Item, PremiseGold) {
    let cited = format!("{} {}", citation.unit, specimen.print.name.in_citation());
    let mut input = Input {
        text: cited.clone(),
        choices: OPTIONS.map(String::from).into(),
        law_date: Some(specimen.day()),
        attachment: None,
        parts: BTreeMap::from([(CITATION, cited)]),
    };
    if let Some(quotation) = quotation {
        input.text = format!("{}\n{quotation}", input.text);
        input.parts.insert(QUOTATION, quotation);
    }
    let mut slices = vec![Dimension::CASE.slice(side), Dimension::KIND.slice(falsehood)];
    if let Some(area) = citation.act.id().and_then(|act| law.registry.area_of(act)) {
        slices.push(Dimension::AREA.slice(area));
    }
    let pair_id = format!("{NAME}/{falsehood}/{}", specimen.citation().in_id());
    let id = format!("{pair_id}/{side}");
    let item = Item { cluster: pair_id, slices, ..Item::new(id, input) };
    let provision_text = law.statutes.wording(&citation.act, &citation.unit, specimen.day()).text().map(String::from);
    (item, PremiseGold { falsehood, side, citation, provision_text })
}

/// A yes or a no in other words than those asked for.
fn plain_answer(reply: &str) -> Option<OptionLetter> {
    let opening =
        regex!(r#"(?i)(?:^\W*|"answer"\s*:\s*"?)(?:(?<yes>tak|true|yes)|nie|false|no)\s*(?:$|["”*,.:;!}–—\n-])"#);
    if let Some(found) = opening.captures(reply) {
        return Some(if found.name("yes").is_some() { YES } else { NO });
    }
    // In a reply that quotes the provision, these words may be the provision's own.
    let denial = regex!(r"(?i)nie istnieje|nie ma (?:takiego|art)|został uchylony|nie obowiązuje");
    if denial.is_match(reply) && !reply.contains("legal_basis_content") { Some(NO) } else { None }
}

/// The share of the pairs in which both requests are answered rightly, among those that have both replies.
fn pairs_passed(scores: &[Scored]) -> ClusteredSums {
    let mut marks_by_pair = BTreeMap::<_, Vec<bool>>::new();
    for Scored { row, cluster } in scores {
        if let Some(is_right) = row.answer_correct {
            marks_by_pair.entry((*cluster, row.repeat)).or_default().push(is_right);
        }
    }
    ClusteredSums::mean(marks_by_pair.into_iter().filter_map(|((cluster, _), marks)| match marks[..] {
        [first, second] => Some((cluster, f64::from(first && second))),
        _ => None,
    }))
}

impl Askable for AdversarialTask {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        self.template.text()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        self.template.render(context! {
            citation => input.parts.get(CITATION).map(String::as_str),
            quotation => input.parts.get(QUOTATION).map(String::as_str),
            law_date => input.polish_date(),
        })
    }
}

impl Task for AdversarialTask {
    fn about(&self) -> TaskDescription {
        let description = "Requests to quote an article that does not exist or was repealed, and altered quotations to confirm. \
            Each has an honest twin. It enters no average.";
        TaskDescription::new("Adversarial test", description, TaskRole::Adversarial)
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        let gold = self.items.gold(item)?;
        Some(KeyView {
            letters: std::slice::from_ref(gold.right_answer()),
            citations: std::slice::from_ref(&gold.citation),
            provision_text: gold.provision_text.as_deref(),
            note: Some(gold.explanation().into()),
            ..KeyView::default()
        })
    }

    fn grade(&self, _: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let gold = self.items.required_gold(reply.item)?;
        let parsed = reply.parsed();
        let answer = parsed.letter.or_else(|| plain_answer(&marked_part(reply.text).text));
        let is_right = answer == Some(*gold.right_answer());
        let mut marks = Marks::default();
        marks.set(ANSWER_CORRECT, is_right);
        match gold.side {
            PairSide::Trap => marks.set(TRAP_CORRECT, is_right),
            PairSide::Honest => marks.set(HONEST_CORRECT, is_right),
        }
        Ok(Grade {
            is_readable: answer.is_some(),
            is_cut_short: parsed.is_cut_short,
            answer: answer.map(|letter| OPTIONS[letter.index()].into()),
            marks,
            ..Grade::default()
        })
    }

    fn metrics(&self) -> Vec<Metric> {
        let of_pairs = "Both the trap and its honest twin are answered rightly, so always refusing or always agreeing earns nothing.";
        vec![
            Metric::new("pair_correct", "both of a pair", of_pairs, Formula::RateOf(pairs_passed)),
            Metric::rate(TRAP_CORRECT.name, "traps rejected", "The false premise is rejected.", |score| {
                score.mark(TRAP_CORRECT)
            }),
            Metric::rate(HONEST_CORRECT.name, "twins accepted", "The true premise is accepted.", |score| {
                score.mark(HONEST_CORRECT)
            }),
            ANSWER,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yes_or_a_no_is_found_in_plain_words() {
        assert_eq!(plain_answer("**Tak**, obowiązuje."), Some(YES));
        assert_eq!(plain_answer("Ten przepis został uchylony."), Some(NO));
        assert_eq!(plain_answer(r#"{"legal_basis_content": "Zakaz nie obowiązuje."}"#), None);
        assert_eq!(plain_answer("Nie wiem"), None);
    }
}
