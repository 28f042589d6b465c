use serde_json::{Value, json};

use crate::support::papers::civil_code;
use crate::support::pdf::Pdf;
use crate::support::{Workspace, column};

/// Each case is a unit of the Civil Code, a day, its text and how sure that is.
#[track_caller]
pub fn assert_wordings(workspace: &Workspace, cases: &[(&str, &str, Option<&str>, &str)]) {
    for (unit, day, text, wording) in cases {
        let shown = workspace.show(&format!("{unit} k.c."), day);
        assert_eq!((&shown["text"], &shown["wording"]), (&json!(text), &json!(wording)), "{unit} on {day}");
    }
}

#[test]
fn bracketed_wordings_switch_on_the_day_in_their_note() {
    let print = civil_code("2099-01-01")
        .indented("Art. 1. [§ 1. Smok jest|gadem.]")
        .indented("<§ 1. Smok jest ptakiem.>")
        .note("Nowe brzmienie § 1|w art. 1 wejdzie w życie|z dn. 1.03.2099 r.")
        .indented("§ 2. Karmi się go co [siedem|dni] <tydzień>, nie rzadziej.")
        .note("Zmiana w § 2 w art. 1|wejdzie w życie z dniem|1 maja 2099 r (Dz. U.|z 2098 r. poz. 5).")
        .indented("<Art. 1a. § 1. Gryf|")
        .note("Dodany art. 1a wejdzie|w życie z dn. 1.07.2099 r.")
        .page()
        .flush("lata.")
        .indented("§ 2. Gryf śpi.>")
        .indented("[Art. 2. Bazyliszek patrzy.]")
        .note("Przepis uchylający art. 2|wejdzie w życie z dn.|1.09.2099 r.")
        .indented("Art. 3. <§ 1.> Feniks płonie.")
        .indented("<§ 2. Feniks wraca.>")
        .note("Ozn. § 1 oraz dodany § 2|w art. 3 wejdą w życie|z dn. 1.11.2099 r.");
    let workspace = Workspace::built(&[print.bytes()]);
    assert_eq!(workspace.table("problems"), [] as [Value; 0]);
    assert_wordings(
        &workspace,
        &[
            ("art. 1 § 1", "2098-12-31", Some("Smok jest gadem."), "nearest"),
            ("art. 1 § 1", "2099-02-28", Some("Smok jest gadem."), "confirmed"),
            ("art. 1 § 1", "2099-03-01", Some("Smok jest ptakiem."), "confirmed"),
            ("art. 1 § 1", "2110-03-01", Some("Smok jest ptakiem."), "nearest"),
            (
                "art. 1",
                "2099-04-30",
                Some("§ 1. Smok jest ptakiem.\n§ 2. Karmi się go co siedem dni, nie rzadziej."),
                "confirmed",
            ),
            ("art. 1 § 2", "2099-05-01", Some("Karmi się go co tydzień, nie rzadziej."), "confirmed"),
            ("art. 1a § 2", "2099-06-30", None, "confirmed"),
            ("art. 1a § 1", "2099-07-01", Some("Gryf lata."), "confirmed"),
            ("art. 2", "2099-08-31", Some("Bazyliszek patrzy."), "confirmed"),
            ("art. 2", "2099-09-01", None, "confirmed"),
            ("art. 3", "2099-10-31", Some("Feniks płonie."), "confirmed"),
            ("art. 3 § 1", "2099-11-01", Some("Feniks płonie."), "confirmed"),
        ],
    );
}

#[test]
fn undated_and_misprinted_changes_are_reported_and_read_safely() {
    let print = civil_code("2099-01-01")
        .indented("Art. 1. [Smok jest|gadem.] <Smok jest ptakiem.>")
        .note("Nowe brzmienie art. 1 wejdzie|w życie z dniem określonym|na podstawie ustawy z dn.|18.11.2098 r.")
        .indented("Art. 2. § 1. Gryf lata.")
        .indented("Art. 3. [§ 1. Feniks płonie.")
        .indented("<§ 1. Feniks gaśnie.>")
        .note("Nowe brzmienie § 1 w art. 33|wejdzie w życie z dn. 1.03.2099 r.")
        .indented("§ 2. Feniks wraca.")
        .page()
        .flush("Wraca co rok.")
        .page()
        .indented("Art. 4. <§ 1.> Bazyliszek [patrzy] <mruga>.");
    let workspace = Workspace::built(&[print.bytes()]);
    assert_eq!(column(&workspace.problems("undated_change"), "record"), json!(["art. 1"]));
    assert_eq!(column(&workspace.problems("bracket"), "record"), json!(["art. 3", "art. 4"]));
    assert_eq!(workspace.row("provisions", "status", "pending")["text"], "Smok jest ptakiem.");
    assert_wordings(
        &workspace,
        &[
            ("art. 1", "2105-01-01", Some("Smok jest gadem."), "nearest"),
            ("art. 3 § 1", "2099-02-28", Some("Feniks płonie."), "confirmed"),
            ("art. 3", "2099-03-01", Some("§ 1. Feniks gaśnie.\n§ 2. Feniks wraca. Wraca co rok."), "confirmed"),
            ("art. 4 § 1", "2099-01-01", Some("Bazyliszek mruga."), "confirmed"),
        ],
    );
}

fn consolidated() -> Vec<u8> {
    Pdf::consolidated("1 czerwca 2099", "23 kwietnia 1964", "Kodeks cywilny")
        .indented("Art. 1.{1)} Smok jest|gadem.")
        .indented("Art. 1.{2)} Smok jest ptakiem.")
        .indented("Art. 2. § 1.{4)} Gryf szybuje.")
        .indented("§ 2.{5)} Gryf śpi.")
        .footnotes(
            "{1)} W tym brzmieniu obowiązuje do wejścia w życie zmiany, o której mowa w odnośniku 2.|\
             {2)} W brzmieniu ustalonym przez art. 1 ustawy, o której mowa w odnośniku 3.|\
             {3)} Dodany przez art. 2 ustawy z dnia 5 maja 2099 r., która wejdzie w życie z dniem 1 paździer-|\
             nika 2099 r.; wejdzie w życie z dniem 1 grudnia 2099 r.|\
             {4)} W brzmieniu ustalonym przez art. 1 ustawy z dnia 2 stycznia 2099 r., która weszła w życie z dniem 1 marca 2099 r.|\
             {5)} Dodany przez art. 2 ustawy wymienionej jako pierwsza w odnośniku 4.",
        )
        .indented("Art. 3.{3)} Feniks płonie.")
        .bytes()
}

#[test]
fn footnotes_date_a_consolidated_text_through_their_chains() {
    assert_wordings(
        &Workspace::built(&[consolidated()]),
        &[
            ("art. 1", "2099-09-30", Some("Smok jest gadem."), "confirmed"),
            ("art. 1", "2099-10-01", Some("Smok jest ptakiem."), "confirmed"),
            ("art. 3", "2099-11-30", None, "confirmed"),
            ("art. 3", "2099-12-01", Some("Feniks płonie."), "confirmed"),
            ("art. 2 § 1", "2099-04-01", Some("Gryf szybuje."), "confirmed"),
            ("art. 2 § 1", "2099-02-28", None, "missing"),
            ("art. 2", "2099-02-28", None, "missing"),
            ("art. 2 § 2", "2099-02-28", None, "nearest"),
        ],
    );
}

#[test]
fn prints_merge_into_one_timeline() {
    let print = |printed, first: &str, second: &str| {
        civil_code(printed)
            .indented(&format!("Art. 1. Smok jest|{first}."))
            .indented(&format!("Art. 2. § 1. Gryf {second}."))
            .bytes()
    };
    let workspace =
        Workspace::built(&[consolidated(), print("2097-01-01", "rybą", "lata"), print("01.01.2098", "gadem", "lata")]);
    assert_wordings(
        &workspace,
        &[
            ("art. 1", "2096-01-01", Some("Smok jest rybą."), "nearest"),
            ("art. 1", "2097-01-01", Some("Smok jest rybą."), "confirmed"),
            ("art. 1", "2097-02-01", Some("Smok jest rybą."), "changed"),
            ("art. 1", "2097-12-01", Some("Smok jest gadem."), "changed"),
            ("art. 1", "2098-06-01", Some("Smok jest gadem."), "confirmed"),
            ("art. 2 § 1", "2097-06-01", Some("Gryf lata."), "confirmed"),
            ("art. 2 § 1", "2099-02-28", Some("Gryf lata."), "nearest"),
            ("art. 2 § 1", "2099-03-01", Some("Gryf szybuje."), "confirmed"),
            ("art. 2 § 2", "2099-02-28", None, "confirmed"),
        ],
    );
    assert_eq!(workspace.show("art. 1 k.c.", "2097-02-01")["other"]["text"], "Smok jest gadem.");
}

#[test]
fn a_dated_change_does_not_confirm_a_wording_that_a_later_print_contradicts() {
    let earlier = civil_code("2097-01-01")
        .indented("Art. 1. Smok jest|[gadem] <ptakiem>.")
        .note("Zmiana w art. 1 wejdzie|w życie z dn. 1.01.2099 r.");
    let later = |text: &str| civil_code("2099-06-01").indented(&format!("Art. 1. Smok jest|{text}.")).bytes();
    let earlier = earlier.bytes();
    assert_wordings(
        &Workspace::built(&[earlier.clone(), later("ptakiem")]),
        &[("art. 1", "2097-06-01", Some("Smok jest gadem."), "confirmed")],
    );
    assert_wordings(
        &Workspace::built(&[earlier, later("rybą")]),
        &[("art. 1", "2097-06-01", Some("Smok jest gadem."), "changed")],
    );
}

#[test]
fn a_distant_change_confirms_nothing_and_each_clause_of_a_note_has_its_own_day() {
    let print = civil_code("2099-01-01")
        .indented("Art. 1. § 1. Smok jest|[gadem] <ptakiem>.")
        .note("Zmiana w § 1 w art. 1 wejdzie|w życie z dn. 1.03.2099 r.,|a w § 2 z dn. 1.01.2104 r.")
        .indented("§ 2. Gryf [lata] <biega>.");
    assert_wordings(
        &Workspace::built(&[print.bytes()]),
        &[
            ("art. 1 § 1", "2099-03-01", Some("Smok jest ptakiem."), "confirmed"),
            ("art. 1 § 2", "2101-01-01", Some("Gryf lata."), "nearest"),
            ("art. 1 § 2", "2104-01-01", Some("Gryf biega."), "nearest"),
        ],
    );
}
