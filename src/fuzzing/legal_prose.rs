//! What people write about the law, read against a made-up civil code.

use std::sync::LazyLock;

use chrono::NaiveDate;

use crate::config::built_in_registry;
use crate::law::act::ActRef;
use crate::law::case_law::{Signature, cited_rulings};
use crate::law::print::{Print, Replay};
use crate::law::search::{HeldAct, SearchIndex, without_opening_act};
use crate::law::statutes::Statutes;
use crate::law::unit::Unit;
use crate::law::verify::Corpus;
use crate::law::verify::limits::VerifierLimits;
use crate::law::verify::review::TextToReview;
use crate::read::statute::{self, Statute};

const CIVIL_CODE: &str = "Dz.U. 1964 poz. 93
USTAWA
z dnia 23 kwietnia 1964 r.
Kodeks cywilny
Art. 1. § 1. Smok nie jest rzeczą i nie może latać nad miastem. § 2. Właściciel smoka: 1) karmi go; 2) gasi pożary.
Art. 2. Roszczenie o zwrot smoka przedawnia się z upływem trzech lat, chyba że smok jest wart mniej niż 500 złotych.
Art. 3. (uchylony)";
const DAY: NaiveDate = NaiveDate::from_ymd_opt(2099, 9, 26).unwrap();
const MOST_HITS: usize = 2;
/// A longer register may have been written with a space, and is then not read back without it.
const LONGEST_REGISTER: usize = 5;

static LAW: LazyLock<Corpus> = LazyLock::new(|| Corpus::new(built_in_registry(), civil_code()));
static INDEX: LazyLock<SearchIndex> = LazyLock::new(|| SearchIndex::new(civil_code()));

/// Any prose, through the grammars and the verifier, and as a query.
pub fn citations(text: &str) {
    verify(text);
    find_rulings(text);
    search(text);
}

fn verify(text: &str) {
    let read = TextToReview::of(text, &LAW, VerifierLimits::OF_DOCUMENT);
    let Ok(review) = read.and_then(|read| LAW.review(&read, &[], DAY, DAY)) else { return };
    let length = text.chars().count();
    for place in review.rulings.iter().map(|it| &it.place).chain(review.other_sources.iter().map(|it| &it.place)) {
        assert!(place.start < place.end && place.end as usize <= length, "{place:?}");
    }
    for finding in review.findings {
        assert!(finding.start < finding.end && finding.end as usize <= length, "{finding:?}");
        assert!(finding.citation.unit.to_string().parse::<Unit>().is_ok(), "{finding:?}");
    }
}

fn find_rulings(text: &str) {
    for ruling in cited_rulings(text) {
        assert!(text.get(ruling.whole.clone()).is_some(), "{ruling:?}");
        assert!(ruling.whole.start <= ruling.span.start && ruling.span.end <= ruling.whole.end, "{ruling:?}");
        if ruling.signature.register.len() <= LONGEST_REGISTER {
            let read_back = Signature::parse(&ruling.signature.to_string());
            assert_eq!(read_back.map(|it| it.key()), Some(ruling.signature.key()), "{ruling:?}");
        }
    }
}

fn search(query: &str) {
    let hits = INDEX.search(query, DAY, MOST_HITS, &LAW.registry);
    assert!(hits.len() <= MOST_HITS);
    assert!(hits.iter().all(|hit| hit.score.is_finite() && hit.score > 0.0));
    assert!(hits.is_sorted_by(|better, worse| better.score >= worse.score));
    let acts = HeldAct::all(&LAW.statutes);
    assert!(query.ends_with(without_opening_act(query, &acts, &LAW.statutes, &LAW.registry)));
}

fn civil_code() -> Statutes {
    let Ok(Some(Statute { title_page, provisions, .. })) = statute::from_plain_text(CIVIL_CODE, &mut Vec::new()) else {
        panic!("the made-up code is not read");
    };
    Statutes::new(vec![Print {
        id: "code".to_owned(),
        act: ActRef::Known(title_page.id.unwrap()),
        name: title_page.name,
        as_of: DAY,
        unamended: None,
        layout: title_page.layout,
        wholly_in_force: Some(title_page.as_of),
        provisions,
        replay: Replay::default(),
    }])
}
