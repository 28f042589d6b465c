//! What a release holds and keeps out, its splits, and `diff`.

use serde_json::{Value, json};

use crate::support::papers::{self, FIRST, SECOND};
use crate::support::{Run, Workspace, column, read_table, rulings};

const SECRETS: [&str; 12] = [
    "99010112345",
    "990101 54321",
    "SM1J/00012345/6",
    "SM1J / 00054321 / 7",
    "98765",
    "PL12 3456 7890 1234 5678 9012 3456",
    "65432109876543210987654321",
    "DE12 3456 7890 1234 5678 90",
    "135791",
    "246802",
    "10201055-1234567",
    "500100200",
];

const HARMLESS: &str = "III Kw 1234/13, II kw. 2004 r., rok obrachunkowy 2005-2006, 12 345 678,90 zł, 100000000 zł";

fn of_the_item(entry: &str) -> String {
    format!("[[{entry}]]\nruling = '{}'\narticle = 'art. 2 k.c.'\nreason = 'x'\n", rulings::ID)
}

/// The made-up exam, a ruling that makes an item and has numbers left in it, and one that makes none.
pub fn workspace() -> Workspace {
    let workspace = Workspace::with_exam();
    let [a, b, c, d, e, f, g, h, i, j, k, l] = SECRETS;
    let story = (0..150).map(|word| format!("opowieść{word}")).collect::<Vec<_>>().join(" ");
    let reasoning = format!(
        "<xText>=1+1 Żółć ({a}), PESEL: {b}, księgi {c} i {d}, KW nr {e}, konta {f}, {g} i {h}; w księdze wieczystej nr {i} i {j}, konto – {k}, telefon {l}; {HARMLESS}. {story}.</xText>\
         <xText>Zgodnie z art. 2 k.c. smoka trzyma się w pieczarze. Karmi się go węglem kamiennym.</xText>"
    );
    workspace.add(&format!("{}.xml", rulings::ID), rulings::xml("I C 12/98", &reasoning).as_bytes());
    let idle = format!("<xText>{}</xText>", "Sprawa bez przepisu. ".repeat(2000));
    workspace.add(&format!("{}.xml", rulings::ID.replace("12_", "13_")), rulings::xml("I C 13/98", &idle).as_bytes());
    workspace.write("pipelines/masks.toml", of_the_item("pin"));
    workspace.add("private-notes.txt", b"Not a document.");
    workspace.score(&[("m", FIRST, &format!("Odpowiedź: B, jak {a} mówi")), ("=m", SECOND, "-A")]);
    workspace
}

pub fn export(workspace: &Workspace, folder: &str, args: &str) -> Run {
    let folder = workspace.path(folder).display().to_string();
    workspace.ok(&["export", "--out", &folder].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

pub fn all_text(workspace: &Workspace, folder: &str) -> String {
    let files =
        walkdir::WalkDir::new(workspace.path(folder)).into_iter().flatten().filter(|entry| entry.path().is_file());
    let text = |path: &std::path::Path| match path.extension().is_some_and(|it| it == "parquet") {
        true => json!(read_table(path)).to_string(),
        false => String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned(),
    };
    files.map(|file| text(file.path())).collect()
}

#[test]
fn no_format_holds_a_login_or_an_identifier_and_offsets_still_hold() {
    let workspace = workspace();
    for format in ["hf", "jsonl", "csv", "lm-eval", "inspect"] {
        let flags =
            if ["lm-eval", "inspect"].contains(&format) { "" } else { " --with-sources --with-replies --all-rulings" };
        export(&workspace, format, &format!("--format {format}{flags}"));
        let text = all_text(&workspace, format);
        for secret in SECRETS.iter().chain(&["xEditor", "private-notes"]) {
            assert!(
                !text.contains(&format!("{secret},"))
                    && !text.contains(&format!(" {secret}"))
                    && !text.contains(&format!("({secret}")),
                "{format}: {secret}"
            );
        }
        assert!(
            text.contains("Żółć (XXXXXXXXXXX), PESEL: XXXXXX XXXXX, księgi XXXX/XXXXXXXX/X") && text.contains(HARMLESS),
            "{format}"
        );
        assert!(!text.contains("xEditor") && !text.contains("private-notes"), "{format}");
    }
    let table = |name: &str| read_table(&workspace.path(&format!("hf/data/{name}.parquet")));
    let (ruling, mask) = (table("rulings").remove(0), table("masks").remove(0));
    let text: Vec<char> = ruling["text"].as_str().unwrap().chars().collect();
    assert_eq!(
        text[mask["start"].as_u64().unwrap() as usize..mask["end"].as_u64().unwrap() as usize]
            .iter()
            .collect::<String>(),
        "art. 2 k.c."
    );
    assert_eq!([table("rulings").len(), table("responses").len()], [2, 2]);

    // The plain release takes the fuller one's place.
    workspace.write("hf/.git/HEAD", "mine");
    let printed = export(&workspace, "hf", "--format HF").stdout;
    assert!(
        printed.contains(workspace.table("scores")[0]["release"].as_str().unwrap()) && printed.contains("2026.1.0+"),
        "{printed}"
    );
    assert_eq!(table("rulings").len(), 1);
    assert!(!all_text(&workspace, "hf").contains("Odpowiedź: B") && workspace.path("hf/.git/HEAD").exists());
}

#[test]
fn an_export_replaces_only_its_own_files_and_a_refused_one_leaves_none() {
    let workspace = workspace();
    let run = |folder: &str, args: &str| {
        let folder = workspace.path(folder).display().to_string();
        workspace.run(&["export", "--out", &folder].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
    };
    run("", "--format jsonl").exits(1).says("is a workspace");
    run("tasks", "--format lm-eval --with-replies").exits(2).says("--with-replies does not go with");

    let own = workspace.write("out/pipelines/errata.toml", "# mine");
    run("out", "--format hf --with-replies").exits(1).says("has its own pipelines/errata.toml");
    assert!(std::fs::read_to_string(&own).unwrap() == "# mine" && !workspace.path("out/data").exists());
    std::fs::remove_file(own).unwrap();
    run("out", "--format hf --with-replies --with-sources").exits(0).says("it lacks 2 documents");
    run("out", "--format hf").exits(0).says("it lacks 5 documents");
    assert!(!workspace.path("out/data/responses.parquet").exists() && !workspace.path("out/sources").exists());

    workspace.write("pipelines/release.toml", "version = 2026.10");
    run("out", "--format hf").exits(1).says("expected a string");
}

#[test]
fn exports_into_one_folder_take_turns() {
    let workspace = workspace();
    workspace.ok(&["build"]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| export(&workspace, "release", "--format hf"));
        }
    });
    let listing = std::fs::read_to_string(workspace.path("release/SHA256SUMS")).unwrap();
    let names: Vec<&str> = listing.lines().map(|line| line.split_once("  ").unwrap().1).collect();
    assert!(names.len() > 10 && names.iter().all(|name| workspace.path("release").join(name).is_file()));
}

#[test]
fn a_csv_has_no_formula_and_no_cell_too_long_for_excel() {
    let workspace = workspace();
    export(&workspace, "csv", "--format csv --with-replies --all-rulings --semicolons");
    let rows = |name: &str| {
        let text = std::fs::read_to_string(workspace.path(&format!("csv/data/{name}.csv"))).unwrap();
        let mut builder = csv::ReaderBuilder::new();
        let reader =
            builder.delimiter(b';').has_headers(false).from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
        reader.into_records().map(Result::unwrap).collect::<Vec<_>>()
    };
    assert!(rows("responses")[1].iter().any(|cell| cell == "'-A") && &rows("responses")[1][0] == "'=m");
    let rulings = rows("rulings");
    let text = rulings[0].iter().position(|name| name == "text").unwrap();
    assert_eq!(
        (&rulings[0][text + 1], rulings[2][text].to_owned() + &rulings[2][text + 1]),
        ("text_2", workspace.table("rulings")[1]["text"].as_str().unwrap().to_owned())
    );
}

#[test]
fn a_release_with_its_sources_is_rebuilt_byte_for_byte() {
    let (workspace, copy) = (Workspace::with_exam(), Workspace::new());
    workspace.write("pipelines/errata.toml", format!("[[question]]\nid = '{FIRST}'\naccept = 'A'\nreason = 'x'"));
    export(&workspace, "release", "--format hf --with-sources");
    copy.write("pipelines/errata.toml", std::fs::read(workspace.path("release/pipelines/errata.toml")).unwrap());
    copy.ok(&["add", workspace.path("release/sources").to_str().unwrap()]);
    copy.ok(&["fetch", "--lock", workspace.path("release/manifest.jsonl").to_str().unwrap()]);
    export(&copy, "release", "--format hf");
    let tables = |workspace: &Workspace| {
        std::fs::read_to_string(workspace.path("release/SHA256SUMS"))
            .unwrap()
            .lines()
            .filter(|it| it.ends_with("parquet"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert!(tables(&workspace).len() > 10 && tables(&workspace) == tables(&copy));
}

#[test]
fn a_year_that_is_added_moves_no_question_and_twins_stay_together() {
    // Question N of each year is a twin of the others, but each year's key cites another article first.
    let exam = |year: u32| {
        let row = |number: u32| {
            let words = (1..9)
                .map(|step| format!("{:x}", (number * 9 + step).wrapping_mul(2_654_435_761)))
                .collect::<Vec<_>>()
                .join(" ");
            format!(
                "notarialna,{year}-09-26,{number},{words},{words},y,z,A,art. {} i art. {number} k.c.\n",
                7 * year + number
            )
        };
        ("exam_type,exam_date,number,question,a,b,c,answer,legal_basis\n".to_owned()
            + &(1..=60).map(row).collect::<String>())
            .into_bytes()
    };
    let workspace = Workspace::built(&[exam(2050)]);
    let before = column(&workspace.table("questions"), "split");
    let in_dev = before.as_array().unwrap().iter().filter(|split| *split == "dev").count();
    assert!((5..=20).contains(&in_dev), "{before}");
    workspace.ok(&["eval", "--model", "baseline/random", "--split", "dev"]).says(&format!("{in_dev} new replies"));
    for year in [2051, 2049] {
        workspace.add(&year.to_string(), &exam(year));
    }
    workspace.ok(&["build"]);
    assert!(workspace.table("questions").chunks(60).all(|year| column(year, "split") == before));
}

#[test]
fn diff_names_what_was_added_removed_and_changed() {
    let workspace = workspace();
    export(&workspace, "old", "--format hf");
    // A release has this folder if it carries reviews, and is still no workspace.
    std::fs::create_dir_all(workspace.path("old/raw/reviews")).unwrap();
    let [old, new] = ["old", ""].map(|name| workspace.path(name).display().to_string());
    workspace.ok(&["diff", &old, &new]).says("no differences");
    let (mut key, mut sheet) = (papers::KEY, papers::QUESTIONS);
    (key[0][1], sheet[1][2]) = ("C", "B. trawą,");
    workspace.add("key", &papers::key(&key));
    workspace.add("sheet", &papers::sheet(&sheet));
    workspace.add(
        "print",
        &papers::civil_code("2105-01-01").indented("Art. 1. Inna treść.").indented("Art. 2. Smoka trzyma się.").bytes(),
    );
    workspace.write("pipelines/masks.toml", of_the_item("pin") + &of_the_item("span") + "add = 'opowieść7 opowieść8'");
    workspace
        .ok(&["diff", &old, &new])
        .says("built first")
        .prints("answer: [-B-] {+C+}")
        .prints("removed provision art. 11 DU/1964/93")
        .prints("changed masks");
    let found: Vec<Value> = workspace.ok(&["diff", &new, &old, "--json"]).json();
    assert_eq!(
        found[0],
        json!({"subject": "question", "change": "changed", "id": SECOND, "fields": {"choice_b": ["trawą,", "sianem,"]}})
    );
    assert!(found.iter().any(|it| it["change"] == "added" && it["id"] == "art. 11 DU/1964/93"));
    workspace.run(&["diff", &old, "nowhere"]).exits(1).says("nowhere is neither");
}
