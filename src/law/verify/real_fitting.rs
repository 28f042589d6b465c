//! Measures the verifier on real rulings: its alarms on them as they are, and the errors that it finds in copies.
//!
//! Most rulings are older than any print, and on their own day nearly nothing can be blamed. So each is also judged
//! on a day that the prints cover. The law may have changed by then, and an alarm still counts as false.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use rayon::prelude::*;

use super::Corpus;
use super::calibration::{AlarmCount, EvidenceClass, PlantedKind, RealHalf, RealRecord, RightCount};
use super::cases::CalibrationPart;
use super::findings::Finding;
use super::limits::VerifierLimits;
use super::planting::plant;
use super::review::{Review, TextToReview};
use super::rulings::HeldRuling;
use crate::law::verdict::{Evidence, Verdict};

/// More rulings would take longer and tell no more.
pub const MOST_RULINGS: usize = 2000;

/// What one ruling showed.
struct RulingTrial {
    part: CalibrationPart,
    own_day: AlarmCount,
    printed_day: AlarmCount,
    /// Each planted error, and whether it was caught.
    planted: Vec<(PlantedKind, bool)>,
    /// Each finding whose truth is known, and whether it was right.
    judged: Vec<(Evidence, bool)>,
}

/// `None` if no ruling has a date and a text.
pub fn measure(law: &Corpus, rulings: &[HeldRuling], seed: u64) -> Option<RealRecord> {
    let today = rulings.iter().filter_map(|ruling| ruling.date).max()?;
    let trials: Vec<RulingTrial> =
        rulings.par_iter().filter_map(|ruling| try_ruling(law, ruling, rulings, today, seed)).collect();
    if trials.is_empty() {
        return None;
    }
    let (mut fitted, mut tested) = (RealHalf::default(), RealHalf::default());
    let mut classes = BTreeMap::<Evidence, EvidenceClass>::new();
    for trial in trials {
        let half = if trial.part == CalibrationPart::Fitted { &mut fitted } else { &mut tested };
        half.rulings += 1;
        half.own_day.add(&trial.own_day);
        half.printed_day.add(&trial.printed_day);
        for (kind, is_caught) in trial.planted {
            half.caught.entry(kind).or_insert_with(RightCount::default).add(is_caught);
        }
        for (evidence, is_right) in trial.judged {
            let evidence = evidence.on_any_day();
            classes.entry(evidence).or_insert_with(|| EvidenceClass::empty(evidence)).count(trial.part).add(is_right);
        }
    }
    Some(RealRecord { fitted, tested, classes: classes.into_values().collect() })
}

fn try_ruling(
    law: &Corpus,
    ruling: &HeldRuling,
    held: &[HeldRuling],
    today: NaiveDate,
    seed: u64,
) -> Option<RulingTrial> {
    let read = |text: &str| TextToReview::of(text, law, VerifierLimits::OF_DOCUMENT).ok();
    let text = read(ruling.text.as_deref()?)?;
    let own_day = ruling.date?;
    let day = printed_day(law, &text).map_or(own_day, |printed| printed.max(own_day));
    let untouched = law.review(&text, held, day, today).ok()?;
    let copy = plant(law, text.prepared(), day, seed);
    let altered = law.review(&read(&copy.text)?, held, day, today).ok()?;

    // A court cites repealed law on purpose, so a ruling cannot show that verdict to be right or wrong.
    let telling = |finding: &&Finding| !matches!(finding.evidence.verdict, Verdict::NotInForce | Verdict::Unchecked);
    let mut judged: Vec<(Evidence, bool)> =
        untouched.findings.iter().filter(telling).map(|finding| (finding.evidence, !finding.is_alarm())).collect();
    let mut planted = Vec::new();
    for (kind, place) in copy.errors {
        let finding = altered.findings.iter().find(|finding| place.contains(&finding.start));
        let cited_ruling = altered.rulings.iter().find(|ruling| place.contains(&ruling.place.start));
        let is_caught =
            finding.is_some_and(Finding::is_alarm) || cited_ruling.is_some_and(|it| it.verdict().is_fault());
        planted.push((kind, is_caught));
        judged.extend(finding.filter(telling).map(|finding| (finding.evidence, is_caught)));
    }
    Some(RulingTrial {
        part: CalibrationPart::of_name(&ruling.id),
        own_day: alarms_in(&law.review(&text, held, own_day, today).ok()?),
        printed_day: alarms_in(&untouched),
        planted,
        judged,
    })
}

/// The first printed day of the act that the text cites most, of those that are held.
fn printed_day(law: &Corpus, text: &TextToReview) -> Option<NaiveDate> {
    let mut counts = BTreeMap::<NaiveDate, usize>::new();
    for mention in &text.prepared().mentions {
        if let Some(day) = law.first_printed_day(&mention.citation.act) {
            *counts.entry(day).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(day, _)| day)
}

/// A provision or a signature counts once in a ruling.
fn alarms_in(review: &Review) -> AlarmCount {
    let provisions = |is_counted: fn(Evidence) -> bool| {
        let counted = review.findings.iter().filter(|finding| is_counted(finding.evidence));
        counted.map(|finding| finding.citation.in_id()).collect::<BTreeSet<_>>().len() as u32
    };
    let rulings = |is_counted: fn(Verdict) -> bool| {
        let counted = review.rulings.iter().filter(|ruling| is_counted(ruling.verdict()));
        counted.map(|ruling| ruling.cited.signature.key()).collect::<BTreeSet<_>>().len() as u32
    };
    AlarmCount {
        cited: provisions(|_| true),
        checked: provisions(|evidence| evidence.verdict != Verdict::Unchecked),
        faults: provisions(|evidence| matches!(evidence.verdict, Verdict::NotFound | Verdict::Misquoted)),
        doubts: provisions(|evidence| evidence.is_doubted),
        rulings_cited: rulings(|_| true),
        rulings_at_fault: rulings(Verdict::is_fault),
    }
}
