//! The layouts of the Journal of Laws and of ISAP, with their misprints.

use serde_json::{Value, json};

use crate::support::papers::civil_code;
use crate::support::pdf::Pdf;
use crate::support::{Workspace, column};

/// Builds a document that must raise no problem.
pub fn built_cleanly(document: Vec<u8>) -> Workspace {
    let workspace = Workspace::built(&[document]);
    assert_eq!(workspace.table("problems"), [] as [Value; 0]);
    workspace
}

/// A line for each provision: its unit, and its own words or else its status.
pub fn outline(workspace: &Workspace) -> Vec<String> {
    let line = |row: &Value| {
        format!("{}: {}", row["unit"].as_str().unwrap(), row["text"].as_str().or(row["status"].as_str()).unwrap())
    };
    workspace.table("provisions").iter().map(line).collect()
}

/// The act, layout, printed day and `as_of` of a workspace's only print.
pub fn identity(workspace: &Workspace) -> Value {
    let version = &workspace.table("act_versions")[0];
    json!(["act", "layout", "printed", "as_of"].map(|name| &version[name]))
}

fn journal(masthead: &str) -> Pdf {
    Pdf::new(51.0, 544.0, 10.0, &[]).centred(masthead).centred("Warszawa, dnia 9 maja 2099 r.").centred("Poz. 77")
}

fn consolidated() -> Pdf {
    Pdf::consolidated("1 czerwca 2099", "23 kwietnia 1964", "Kodeks cywilny")
}

#[test]
fn the_chancellerys_copy_of_an_announcement_is_a_consolidated_text() {
    let print = Pdf::blank_unified("07.06.2099")
        .centred("Dz. U. 2090 poz. 12")
        .centred("OBWIESZCZENIE")
        .centred("w sprawie ogłoszenia jednolitego tekstu ustawy o smokach")
        .indented("1. Uwzględnia się przepisy ogłoszone, w tym te|ogłoszonych przed dniem 2 maja 2099 r.")
        .indented("Art. 9. Ustawa zmieniająca wchodzi w życie.")
        .flush("Załącznik do obwieszczenia Marszałka Sejmu")
        .title("5 maja 2090", "o smokach")
        .indented("Art. 1. Smok jest|gadem.");
    let workspace = built_cleanly(print.bytes());
    assert_eq!(identity(&workspace), json!(["DU/2090/12", "consolidated", "2099-06-07", "2099-05-02"]));
    assert_eq!(outline(&workspace), ["art. 1: Smok jest gadem."]);
}

#[test]
fn a_later_consolidated_text_does_not_take_the_id_of_an_amending_act() {
    let print = journal("DZIENNIK USTAW")
        .centred("w sprawie ogłoszenia jednolitego tekstu ustawy o smokach")
        .indented("1. Ogłasza się jednolity tekst ustawy o smokach|(Dz. U. z 2095 r. poz. 3).")
        .indented("2. Podany jednolity tekst ustawy nie obejmuje art. 2 ustawy|(Dz. U. poz. 44).")
        .page()
        .flush("Załącznik do obwieszczenia Marszałka Sejmu")
        .title("5 maja 2090", "o smokach")
        .indented("Art. 1. Smok jest|gadem.");
    assert_eq!(identity(&Workspace::built(&[print.bytes()]))[0], Value::Null);
}

#[test]
fn capitals_drawn_from_small_letters_soft_hyphens_and_minuses_are_read() {
    let print = journal("DzIENNIK USTAw")
        .centred("UStAwA")
        .centred("z dnia 5 maja 2099 r.")
        .centred("o smokach")
        .indented("Art. 1. Smok jest ga\u{ad}|dem w rozumieniu art. 2\u{2212}4.");
    let workspace = built_cleanly(print.bytes());
    assert_eq!(identity(&workspace), json!(["DU/2099/77", "original", "2099-05-09", "2099-05-09"]));
    assert_eq!(outline(&workspace), ["art. 1: Smok jest gadem w rozumieniu art. 2–4."]);
}

#[test]
fn words_message_for_a_broken_reference_is_no_part_of_the_text() {
    let print = civil_code("2099-01-01")
        .indented("Art. 1. Minister SmokówBłąd! Nie zdefiniowano zakładki.) karmi|smoki.")
        .indented("Art. 2. Minister GryfówBłąd! Nie|zdefiniowano zakładki.) karmi gryfy.");
    let workspace = built_cleanly(print.bytes());
    assert_eq!(outline(&workspace), ["art. 1: Minister Smoków karmi smoki.", "art. 2: Minister Gryfów karmi gryfy."]);
}

#[test]
fn a_number_that_two_acts_gave_belongs_to_the_unit_that_is_not_repealed() {
    let print = |second_twin: &str| {
        consolidated()
            .indented("Art. 1. Smoka karmi|się:")
            .item(0, "1)", "siarką;")
            .item(0, "1)", second_twin)
            .item(0, "2)", "(uchylony)")
            .item(0, "2)", "smołą.")
            .bytes()
    };
    let workspace = built_cleanly(print("(uchylony)"));
    assert_eq!(outline(&workspace)[1..], ["art. 1 pkt 1: siarką;", "art. 1 pkt 2: smołą."]);
    let with_two_texts = Workspace::built(&[print("sianem;")]);
    assert_eq!(column(&with_two_texts.problems("numbering"), "record"), json!(["art. 1 pkt 1"]));
}

#[test]
fn a_part_of_a_unit_changes_on_its_day_and_the_rest_stays() {
    let print = consolidated()
        .indented("Art. 1. § 1. Smok jest|gadem.")
        .indented("§ 2. Kto karmi smoka:{1)}")
        .indented("Kto karmi gryfa:{2)}")
        .item(0, "1)", "siarką,")
        .indented("podlega karze nagany.{3)}")
        .indented("podlega karze grzywny.{4)}")
        .indented("Art. 2. Gryf lata. Gryf nocą|śpi.{5)} Gryf mruczy.")
        .indented("Art. 3.{6)} Feniks płonie.")
        .indented("Art. 3. (uchylony){7)}")
        .footnotes(
            "{1)} Wprowadzenie do wyliczenia w tym brzmieniu obowiązuje do wejścia w życie zmiany, o której mowa w odnośniku 2.|\
             {2)} Wprowadzenie do wyliczenia w brzmieniu ustalonym przez ustawę, która wejdzie w życie z dniem 1 lipca 2099 r.|\
             {3)} Część wspólna w tym brzmieniu obowiązuje do wejścia w życie zmiany, o której mowa w odnośniku 4.|\
             {4)} Część wspólna w brzmieniu ustalonym przez ustawę, o której mowa w odnośniku 2.|\
             {5)} Zdanie drugie uchylone przez ustawę, o której mowa w odnośniku 2; obowiązuje do dnia 30 czerwca 2099 r.|\
             {6)} W tym brzmieniu obowiązuje do wejścia w życie zmiany, o której mowa w odnośniku 7.|\
             {7)} Wejdzie w życie z dniem 1 lipca 2099 r. na podstawie art. 2 ustawy.",
        );
    let workspace = built_cleanly(print.bytes());
    let texts_on = |day| {
        ["art. 1 § 2", "art. 2", "art. 3"].map(|unit| workspace.show(&format!("{unit} k.c."), day)["text"].take())
    };
    assert_eq!(
        texts_on("2099-06-30"),
        [
            "Kto karmi smoka:\n1) siarką,\npodlega karze nagany.",
            "Gryf lata. Gryf nocą śpi. Gryf mruczy.",
            "Feniks płonie."
        ]
    );
    assert_eq!(
        json!(texts_on("2099-07-01")),
        json!(["Kto karmi gryfa:\n1) siarką,\npodlega karze grzywny.", "Gryf lata. Gryf mruczy.", null])
    );
}

#[test]
fn a_footnote_that_announces_a_change_in_unknown_words_is_reported() {
    let print = consolidated()
        .indented("Art. 1.{1)} Smok jest|gadem.")
        .footnotes("{1)} Traci moc z dniem 1 lipca 2099 r. na podstawie wyroku.");
    assert_eq!(column(&Workspace::built(&[print.bytes()]).problems("undated_change"), "record"), json!(["art. 1"]));
}

#[test]
fn quoted_wording_stays_whole_even_if_it_lacks_a_mark() {
    let print = journal("DZIENNIK USTAW")
        .title("5 maja 2099", "o zmianie ustawy o smokach")
        .indented("Art. 1. W ustawie o smokach wprowadza się|zmiany:")
        .item(0, "1)", "art. 5 otrzymuje brzmienie:")
        .indented("„Art. 5{1}. § 1. Gad zwany „smokiem je:")
        .item(1, "1)", "siarkę,")
        .item(1, "2)", "smołę.”;")
        .item(0, "2)", "dodaje się art. 6 i 7 w brzmieniu:")
        .indented("„Art. 6. Gryf lata.”,")
        .indented("„Art. 7. Gryf śpi.")
        .indented("§ 2. Gryf mruczy.”.");
    let workspace = Workspace::built(&[print.bytes()]);
    assert_eq!(
        outline(&workspace)[1..],
        [
            "art. 1 pkt 1: art. 5 otrzymuje brzmienie: „Art. 5^1. § 1. Gad zwany „smokiem je: 1) siarkę, 2) smołę.”;",
            "art. 1 pkt 2: dodaje się art. 6 i 7 w brzmieniu: „Art. 6. Gryf lata.”, „Art. 7. Gryf śpi. § 2. Gryf mruczy.”."
        ]
    );
    assert_eq!(column(&workspace.table("problems"), "code"), json!(["bracket"]));
}
