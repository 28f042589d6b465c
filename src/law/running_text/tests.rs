use super::*;

/// The outermost units, each with its parts on their own lines.
fn laid_out(text: &str) -> String {
    let label_and_text =
        |unit: &HeadedUnit| format!("{} {}", unit.node.level.label(&unit.node.number), unit.node.full_text());
    read(text).units.iter().map(label_and_text).collect::<Vec<_>>().join("\n")
}

#[test]
fn labels_are_told_from_references() {
    for expected in [
        "Art. 5. § 1. Smok lata w myśl § 2. Inaczej nie.\n§ 2. Stosuje się art. 4 § 3. Koniec.",
        "Art. 5. 1. Smok, o którym mowa w ust. 2. Lata.\n2. Pies (Dz. U. poz. 1) szczeka.",
        "Art. 5. Kto:\n1) ma smoka (art. 2) albo\n2) ma psa:\na) z lit. a) i b) wykazu,\nb) innego.",
        "Art. 5. W ustawie:\n1) art. 2 otrzymuje brzmienie: „Art. 2. 1. Kto: 1) a, 2) b. 2. Dalej.”;\n2) uchyla się art. 3.",
        "§ 1. Pierwszy.\n§ 3. Trzeci.",
        "2a) wstawiony;\n2b) drugi:\n– raz,\n– dwa;",
    ] {
        assert_eq!(laid_out(&expected.replace('\n', " ")), expected);
    }
}

#[test]
fn the_words_that_close_a_list_leave_its_last_item() {
    for expected in [
        "Art. 1. Kto:\n1) drażni smoka,\n2) budzi smoka,\npodlega karze grzywny.",
        "Art. 1. Jeżeli smok:\n1) śpi,\n2) je\n- nie wolno go ruszać.",
        "Art. 1. Opłata wynosi:\n1) za smoka - dwa złote,\n2) za psa - złotego.",
    ] {
        assert_eq!(laid_out(&expected.replace('\n', " ")), expected);
    }
}

#[test]
fn headings_are_no_part_of_an_article() {
    let text = read("Dział II Gady Rozdział 1 Smoki Art. 1. Smok lata. Tytuł wykonawczy traci moc. Rozdział 2 Węże");
    assert_eq!(text.units[0].headings, ["Dział II Gady", "Rozdział 1 Smoki"]);
    assert_eq!(text.units[0].node.opening, "Smok lata. Tytuł wykonawczy traci moc.");
    assert_eq!(text.last_headings, ["Rozdział 2 Węże"]);
}

#[test]
fn a_lost_quotation_mark_does_not_hide_the_next_command() {
    let text = read("Art. 1. Zmiany: 1) art. 2 otrzymuje brzmienie: „Art. 2. Zwany „smokiem.”; 2) uchyla się art. 3.");
    assert_eq!(text.units[0].node.parts[1].opening, "uchyla się art. 3.");
}

#[test]
fn a_lost_quotation_mark_does_not_give_one_acts_commands_to_another() {
    let text = read(
        "Art. 1. W ustawie A: 1) art. 2 otrzymuje brzmienie: „Art. 2. Smok śpi. \
         Art. 2. W ustawie B: 1) art. 7 otrzymuje brzmienie: „Art. 7. Gryf lata. 2) uchyla się art. 8.",
    );
    assert_eq!(text.units.iter().map(|unit| unit.node.parts.len()).collect::<Vec<_>>(), [1, 2]);
}
