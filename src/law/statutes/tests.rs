use super::Certainty::{Changed, Confirmed, Missing, Nearest};
use super::*;
use crate::law::act::ActName;
use crate::law::made_up::{civil_code, day, print, provision, unit, wordless};
use crate::law::print::Provision;

const ARTICLE: &str = "art. 1";

/// A print in which the article reads `text`, and which dates no change.
fn undated(as_of: &str, text: &str) -> Print {
    print(as_of, vec![provision(ARTICLE, text)])
}

/// A print in which the article reads `stare` until `change`, and `nowe` from then on.
fn dated(as_of: &str, change: &str) -> Print {
    let old = Provision { valid_to: Some(day(change)), ..provision(ARTICLE, "stare") };
    let new = Provision { valid_from: Some(day(change)), ..provision(ARTICLE, "nowe") };
    print(as_of, vec![old, new])
}

/// As `dated`, but the old wording is not printed.
fn dated_without_old_wording(as_of: &str, change: &str) -> Print {
    let mut print = dated(as_of, change);
    print.provisions[0] = Provision { valid_to: Some(day(change)), ..wordless(ARTICLE, ProvisionStatus::NotPrinted) };
    print
}

fn unamended(print: Print, first: &str, last: &str) -> Print {
    Print { unamended: Some(day(first)..=day(last)), ..print }
}

/// `texts` are the likeliest text and then any other.
#[track_caller]
fn assert_wording(prints: &[Print], on: &str, certainty: Certainty, texts: &[&str]) {
    let statutes = Statutes::new(prints.to_vec());
    let wording = statutes.wording(&civil_code(), &unit(ARTICLE), day(on));
    assert_eq!(wording.certainty, certainty);
    assert_eq!(wording.text(), texts.first().copied());
    assert_eq!(wording.other_text(), texts.get(1).copied());
}

#[test]
fn a_unit_that_no_print_spells_out_is_missing() {
    assert_wording(&[], "2020-01-01", Missing, &[]);
    assert_wording(&[print("2020-01-01", vec![provision("art. 2", "inne")])], "2020-01-01", Missing, &[]);
    assert_wording(
        &[print("2020-01-01", vec![wordless(ARTICLE, ProvisionStatus::Omitted)])],
        "2020-01-01",
        Missing,
        &[],
    );
}

#[test]
fn a_lone_print_confirms_its_own_day_and_its_unamended_days() {
    let prints = [undated("2020-03-01", "stare")];
    assert_wording(&prints, "2020-03-01", Confirmed, &["stare"]);
    assert_wording(&prints, "2020-02-29", Nearest, &["stare"]);
    assert_wording(&prints, "2020-03-02", Nearest, &["stare"]);

    let prints = [unamended(undated("2020-03-01", "stare"), "2020-01-01", "2020-06-30")];
    assert_wording(&prints, "2020-01-01", Confirmed, &["stare"]);
    assert_wording(&prints, "2020-06-30", Confirmed, &["stare"]);
    assert_wording(&prints, "2020-07-01", Nearest, &["stare"]);
}

#[test]
fn a_lone_print_confirms_the_days_up_to_a_change_that_it_dates_within_a_year() {
    let prints = [dated("2020-03-01", "2020-07-01")];
    assert_wording(&prints, "2020-05-15", Confirmed, &["stare"]);
    assert_wording(&prints, "2020-07-01", Confirmed, &["nowe"]);
    assert_wording(&prints, "2020-07-02", Nearest, &["nowe"]);
    assert_wording(&[dated("2020-03-01", "2021-03-02")], "2020-05-15", Confirmed, &["stare"]);
    assert_wording(&[dated("2020-03-01", "2021-03-03")], "2020-05-15", Nearest, &["stare"]);
}

#[test]
fn before_a_silent_print_the_earlier_one_must_foretell_it_or_be_unamended() {
    let silent = dated_without_old_wording("2021-01-01", "2020-07-01");
    let on = "2020-05-15";
    assert_wording(&[undated("2020-03-01", "stare"), silent.clone()], on, Nearest, &["stare"]);
    assert_wording(&[dated("2020-03-01", "2020-07-01"), silent.clone()], on, Confirmed, &["stare"]);
    let earlier = unamended(undated("2020-03-01", "stare"), "2020-03-01", "2020-06-30");
    assert_wording(&[earlier, silent.clone()], on, Confirmed, &["stare"]);

    let mut unforeseen = silent;
    unforeseen.provisions[1].full_text = Some("trzecie".to_owned());
    assert_wording(&[dated("2020-03-01", "2020-07-01"), unforeseen], on, Nearest, &["stare"]);
}

#[test]
fn a_print_of_the_very_day_wins_over_a_later_one() {
    assert_wording(
        &[undated("2020-03-01", "inne"), dated("2020-09-01", "2020-01-01")],
        "2020-03-01",
        Confirmed,
        &["inne"],
    );
}

#[test]
fn prints_that_agree_but_for_spacing_confirm_the_days_between_them() {
    let prints = [undated("2015-01-01", "nie później"), undated("2025-01-01", "niepóźniej")];
    assert_wording(&prints, "2024-01-01", Confirmed, &["nie później"]);
}

#[test]
fn a_date_in_the_later_print_settles_a_disagreement() {
    let prints = [undated("2019-01-01", "stare"), dated("2021-01-01", "2020-07-01")];
    assert_wording(&prints, "2020-08-01", Confirmed, &["nowe"]);
}

#[test]
fn a_change_that_the_earlier_print_foretells_settles_a_disagreement() {
    let prints = [dated("2018-01-01", "2020-07-01"), undated("2021-01-01", "nowe")];
    assert_wording(&prints, "2020-06-30", Confirmed, &["stare"]);
}

#[test]
fn unamended_days_settle_a_disagreement_unless_both_prints_claim_them() {
    let earlier = unamended(undated("2020-01-01", "stare"), "2020-01-01", "2020-08-31");
    let later = unamended(undated("2021-01-01", "nowe"), "2020-08-01", "2021-01-01");
    let prints = [earlier, later];
    assert_wording(&prints, "2020-07-31", Confirmed, &["stare"]);
    assert_wording(&prints, "2020-09-01", Confirmed, &["nowe"]);
    assert_wording(&prints, "2020-08-15", Changed, &["nowe", "stare"]);
}

#[test]
fn an_undated_change_puts_first_the_side_in_force_and_then_the_nearer() {
    let prints = [undated("2020-01-01", "stare"), undated("2020-01-11", "nowe")];
    assert_wording(&prints, "2020-01-06", Changed, &["stare", "nowe"]);
    assert_wording(&prints, "2020-01-07", Changed, &["nowe", "stare"]);

    let repealed = print("2020-01-11", vec![wordless(ARTICLE, ProvisionStatus::Repealed)]);
    assert_wording(&[undated("2020-01-01", "stare"), repealed], "2020-01-10", Changed, &["stare"]);
}

#[test]
fn a_first_paragraph_is_found_without_its_label() {
    let statutes = Statutes::new(vec![print("2020-01-01", vec![provision("art. 499 pkt 1", "punkt")])]);
    assert!(statutes.knows(&civil_code(), &unit("art. 499 § 1 pkt 1")));
    assert!(!statutes.knows(&civil_code(), &unit("art. 499 § 2 pkt 1")));
}

#[test]
fn the_history_runs_through_each_print_in_order_of_time() {
    let statutes = Statutes::new(vec![undated("2022-01-01", "trzecie"), dated("2020-03-01", "2020-07-01")]);
    let texts: Vec<_> = statutes.history(&civil_code(), &unit(ARTICLE)).iter().map(PrintReading::text).collect();
    assert_eq!(texts, [Some("stare"), Some("nowe"), Some("trzecie")]);
}

#[test]
fn resolving_identifies_the_act_and_restores_an_index_that_only_one_unit_explains() {
    let addresses = ["art. 385^1", "art. 385^1 § 2", "art. 1^11", "art. 11^1", "art. 21", "art. 2^1"];
    let statutes = Statutes::new(vec![print("2020-01-01", addresses.map(|it| provision(it, "tekst")).to_vec())]);
    let resolved = |address: &str| {
        let act = ActRef::Unlisted(ActName { date: None, title: "Kodeksu cywilnego".to_owned() });
        statutes.resolve(CitedProvision { act, unit: unit(address), sentence: None }).to_string()
    };
    assert_eq!(resolved("art. 3851 § 2"), "art. 385^1 § 2 DU/1964/93");
    assert_eq!(resolved("art. 111"), "art. 111 DU/1964/93");
    assert_eq!(resolved("art. 21"), "art. 21 DU/1964/93");
}

/// It has the one article of the prints of 2020, and fails for any other.
struct OnlyOf2020;

impl PrintSource for OnlyOf2020 {
    fn fill(&self, title_page: Print) -> anyhow::Result<Print> {
        anyhow::ensure!(title_page.as_of == day("2020-01-01"), "the disk is gone");
        Ok(Print { provisions: vec![provision(ARTICLE, "stare")], ..title_page })
    }
}

#[test]
fn a_print_is_read_only_when_it_is_needed_and_a_failure_is_told() {
    let of_other_act = Print { act: ActRef::Known("DU/2099/1".parse().unwrap()), ..print("2021-01-01", Vec::new()) };
    let other_act = of_other_act.act.clone();
    let statutes = Statutes::on_demand(vec![print("2020-01-01", Vec::new()), of_other_act], Box::new(OnlyOf2020));
    assert_eq!(statutes.wording(&civil_code(), &unit(ARTICLE), day("2020-01-01")).text(), Some("stare"));
    assert!(statutes.holds(&other_act) && statutes.has_prints());
    assert!(statutes.ensure_read().is_ok());

    statutes.knows(&other_act, &unit(ARTICLE));
    assert_eq!(statutes.ensure_read().unwrap_err().to_string(), "the disk is gone");
}
