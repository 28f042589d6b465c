//! The report in a real browser.

use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::{Value, json};

use crate::support::browser::{Browser, ENTER};
use crate::support::chat::{COMPLETIONS, Chat, says};
use crate::support::papers::{FIRST, SECOND, THIRD};

const MARKUP: &str = "</script></pre><img src=x onerror=document.title='run'>";

fn report() -> (Chat, PathBuf) {
    let chat = Chat::new();
    let reply = json!({"answer": "B", "legal_basis": "art. 1^1 § 1 k.c.", "legal_basis_content": "Zbycie smoka wymaga formy ustnej."});
    chat.server.serve(COMPLETIONS, says(&reply.to_string()));
    for task in ["exams", "adversarial"] {
        chat.eval("openai/m", &format!("--task {task}")).exits(0);
    }
    chat.eval("baseline/verifier", "--task verifier").exits(0);
    let hostile = json!({"answer": "A", "legal_basis": "art. 999 k.c.", "legal_basis_content": MARKUP}).to_string();
    chat.workspace.score(&[(MARKUP, FIRST, &hostile), (MARKUP, SECOND, "A")]);
    chat.workspace.ok(&["report"]);
    let folder = chat.workspace.path("processed/report");
    (chat, folder)
}

fn texts(browser: &Browser, selector: &str) -> Value {
    browser.evaluate(&format!("[...document.querySelectorAll({})].map(it => it.textContent)", json!(selector)))
}

/// Presses Enter on a control, and waits for what it should bring.
#[track_caller]
fn follow(browser: &Browser, selector: &str, arrival: &str) {
    browser.tab_to(selector);
    browser.press(ENTER);
    let mut looks = (0..100).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(50)));
    assert!(looks.any(|_| texts(browser, arrival) != json!([])), "{arrival}");
}

/// Gives the open item browser these filters, and returns the files of the items that it lists.
fn listed_for(browser: &Browser, filters: &str) -> Value {
    let hash = json!(filters);
    browser
        .evaluate(&format!("(history.replaceState(null, '', '#' + {hash}), dispatchEvent(new Event('hashchange')))"));
    browser.evaluate("[...document.querySelectorAll('#list a')].map(it => it.href.match(/([^/]*).html$/)[1])")
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn every_page_is_offline_keeps_markup_as_text_and_fits_a_phone_in_both_schemes() {
    let ((_chat, folder), browser) = (report(), Browser::start());
    let pages = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = pages.filter(|path| path.extension().is_some_and(|it| it == "html")).collect();
    assert!(pages.len() >= 11);
    browser.requests();
    for page in pages.into_iter().chain([folder.join(format!("items/{FIRST}.html"))]) {
        for (width, scheme) in [(360, "dark"), (1280, "light")] {
            browser.emulate(width, scheme);
            browser.open(&page);
            browser.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)");
            let found = browser.evaluate(
                "[document.documentElement.scrollWidth <= innerWidth, document.images.length, document.title.endsWith('aplikant'),
                  ['backgroundColor', 'color'].map(name => Number(getComputedStyle(document.body)[name].match(/\\d+/)) > 128)]",
            );
            assert_eq!(found, json!([true, 0, true, [scheme == "light", scheme == "dark"]]), "{page:?} at {width}");
            assert_eq!(browser.console(), json!([]), "{page:?}");
        }
    }
    let requests = browser.requests();
    assert!(requests.iter().any(|url| url.ends_with("style.css")));
    assert!(requests.iter().all(|url| url.starts_with("file:") || url.starts_with("data:")), "{requests:?}");
    browser.open(&folder.join("breakdown.html"));
    assert_eq!(
        browser
            .evaluate("['.multiples circle', '.wide circle', '.heat .figure'].every(it => document.querySelector(it))"),
        true
    );
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_keyboard_leads_from_the_leaderboard_to_why_a_point_was_lost() {
    let ((_chat, folder), browser) = (report(), Browser::start());
    let texts = |selector: &str| texts(&browser, selector);
    let follow = |selector: &str, arrival: &str| follow(&browser, selector, arrival);
    browser.open(&folder.join("index.html"));
    assert!(texts("tbody th").to_string().contains(MARKUP));
    follow("nav a[href='items.html']", "#list li");
    browser.tab_to("[name=search]");
    browser.press("KODEKSEM smoka");
    assert_eq!(texts("#list a").as_array().unwrap().len(), 2);
    browser.tab_to("[name=diagnosis]");
    browser.press("nonex");
    assert_eq!(texts("#list small"), json!(["art. 1¹ § 1 k.c. · unknown set-up: 0 of 1 right · closed: 1 of 1 right"]));

    follow("#list a", ".answer");
    assert_eq!(
        [texts(".answer:last-of-type del"), texts(".answer:last-of-type ins")],
        [json!(["pisemnej."]), json!(["ustnej."])]
    );
    let hostile = texts(".answer")[0].to_string();
    assert!(hostile.contains(MARKUP) && hostile.contains("Nonexistent provision"), "{hostile}");
    browser.back();
    assert_eq!(texts("#list a").as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_pages_open_with_a_finding_and_an_example_and_explain_their_columns() {
    let ((_chat, folder), browser) = (report(), Browser::start());
    browser.emulate(1280, "light");
    for page in ["adversarial", "verifier", "index"] {
        browser.open(&folder.join(format!("{page}.html")));
        let is_on_first_screen = "it => document.querySelector(it).getBoundingClientRect().top < innerHeight / 2";
        assert_eq!(browser.evaluate(&format!("['.headline', '.example'].every({is_on_first_screen})")), true, "{page}");
    }
    let suite_fits = "[document.querySelector('.heat .scroll')].every(it => it.scrollWidth <= it.clientWidth)";
    assert_eq!(browser.evaluate(suite_fits), true);
    follow(&browser, "thead .term", ":popover-open");
    assert!(texts(&browser, ":popover-open").to_string().contains("What the model was given"));

    for page in ["index", "breakdown", "errors", "adversarial", "verifier", "data"] {
        browser.open(&folder.join(format!("{page}.html")));
        assert_eq!(texts(&browser, ".board thead th:not(:first-child, :has(.term))"), json!([]), "{page}");
        assert_eq!(texts(&browser, "td.figure:not(:has(a))"), json!([]), "{page}");
    }
    for chart in std::fs::read_dir(folder.join("charts")).unwrap() {
        browser.open(&chart.unwrap().path());
        let parsed = "[document.documentElement.tagName, document.querySelectorAll('parsererror, img').length]";
        assert_eq!(browser.evaluate(parsed), json!(["svg", 0]));
    }
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn each_figure_leads_to_the_items_behind_it() {
    let ((chat, folder), browser) = (report(), Browser::start());
    let recomputed_count = check_links(&browser, &folder);
    assert!(recomputed_count > 50, "{recomputed_count}");

    // This model answered only two of the exam's three questions.
    chat.workspace.ok(&["report", "--model", MARKUP]);
    check_links(&browser, &folder);
    browser.open(&folder.join("data.html"));
    assert!(texts(&browser, ".held a").to_string().contains("2 with replies"));
}

/// Follows each link to the item browser, and returns how many figures were worked out again there.
fn check_links(browser: &Browser, folder: &Path) -> usize {
    let mut links = Vec::new();
    for page in ["index", "breakdown", "errors", "adversarial", "verifier", "data"] {
        browser.open(&folder.join(format!("{page}.html")));
        let found = browser.evaluate("[...document.querySelectorAll('main a[href^=\"items.html#\"]')].map(it => [it.hash.slice(1), it.textContent])");
        links.extend(found.as_array().unwrap().clone());
    }
    browser.open(&folder.join("items.html"));
    let whole_count =
        Regex::new(r"^(\d+)(?: questions| with replies| confirmed| nearest| changed| missing)?$").unwrap();
    let mut recomputed_count = 0;
    for link in &links {
        let [filters, figure] = [0, 1].map(|place| link[place].as_str().unwrap());
        let is_empty = listed_for(browser, filters) == json!([]);
        let [count, notice] = ["#count", "#notice"].map(|selector| texts(browser, selector)[0].clone());
        let count = count.as_str().unwrap();
        assert!(notice == "" && (!is_empty || figure.starts_with('0')), "{link}: {notice}");
        if let Some(number) = whole_count.captures(figure) {
            assert!(count.starts_with(&format!("{} of ", &number[1])), "{link}: {count}");
        } else if count.contains("out of") {
            assert!(count.contains(&format!(" {figure} out of")), "{link}: {count}");
            recomputed_count += 1;
        }
    }
    recomputed_count
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_phone_shows_each_tables_first_figure_without_scrolling() {
    let ((_chat, folder), browser) = (report(), Browser::start());
    browser.emulate(390, "light");
    browser.open(&folder.join("index.html"));
    let first_figures = "[...document.querySelectorAll('.scroll')].flatMap(it => it.querySelector('td.figure') ?? [])";
    let is_in_view = "it => it.getBoundingClientRect().right <= innerWidth";
    assert_eq!(browser.evaluate(&format!("{first_figures}.every({is_in_view})")), true);
    let under_name = browser.evaluate("getComputedStyle(document.querySelector('[data-standing]'), '::after').content");
    assert!(under_name.to_string().contains("set-up unknown"), "{under_name}");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn items_are_found_by_provision_however_it_is_typed() {
    let ((_chat, folder), browser) = (report(), Browser::start());
    browser.open(&folder.join("items.html"));
    let found = |query: &str| listed_for(&browser, &format!("task=exams&search={query}"));
    for query in [
        "art. 1¹ § 1 k.c.",
        "art.1^1§1kc",
        "1(1) par. 1 KC",
        "art. 1[1] § 1 Kodeksu cywilnego",
        "artykuł 11 paragraf 1",
        "art. 1 1 § 1 ustawy z dnia 23 kwietnia 1964 r. – Kodeks cywilny",
        "art. 1 ze zn. 1 § 1 DU/1964/93",
        "1 1 § 1 kc",
        "art. 1¹ § 1 i n. k.c.",
        "art. 1¹ § 1 i nast. k.c.",
        "art. 1¹ § 1 ustawy z 23 kwietnia 1964 r. Kodeks cywilny",
        "art. 1¹ § 1 ustawy z 23.04.1964 r. - Kodeks cywilny (t.j. Dz. U. z 2024 r. poz. 1061, 1237 ze zm.)",
        "art. 1¹ § 1 k.c. (Dz.U. z 2024 r. poz. 1061)",
    ] {
        assert_eq!(found(query), json!([FIRST]), "{query}");
    }
    for query in [
        "art. 1^1 k.c.",
        "kc",
        "art. 1–2 k.c.",
        "art. 1¹ § 1 i 2 k.c.",
        "art. 1¹ § 1-3 k.c.",
        "art. 1¹ § 1 pkt 4 i § 2 kc",
    ] {
        assert_eq!(found(query), json!([FIRST, SECOND]), "{query}");
    }
    assert_eq!(found("art. 5 TUE"), json!([THIRD]));
    assert_eq!([found("art. 1 k.c."), found("art. 5 k.c.")], [json!([]), json!([])]);
    for query in ["art. 1¹ § 1 k.c. i art. 5 TUE", "art. 5 TUE, art. 1¹ § 1 k.c.", "5 TUE, 1¹ § 1 kc"] {
        assert_eq!(found(query), json!([FIRST, THIRD]), "{query}");
    }
    for query in ["art. 3 ust. 1 lit. c, UE 2012/650", "art. 3 ust. 1 lit. a-d rozporządzenia (UE) nr 650/2012"] {
        let acts = "{'EU/2012/650': {abbreviations: [], titles: ['UE 2012/650']}}";
        let fits =
            format!("typedProvisions({}, {acts}).fits(['EU/2012/650', 'art. 3 ust. 1 lit. c', ''])", json!(query));
        assert_eq!(browser.evaluate(&fits), true, "{query}");
    }
    assert_eq!(found("art. 5 kodeksu smoczego"), json!([]));
    assert!(texts(&browser, "#notice:not([hidden])").to_string().contains("an act known as “kodeksu smoczego”"));
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_filters_outlive_the_skip_link_and_say_what_they_cannot_do() {
    let ((_chat, folder), browser) = (report(), Browser::start());
    browser.open(&folder.join("items.html"));
    let filters = "task=exams&model=openai/m&result=wrong";
    assert_eq!(listed_for(&browser, filters), json!([SECOND, THIRD]));
    follow(&browser, ".skip", "main:focus");
    assert_eq!(browser.evaluate("location.hash"), format!("#{filters}"));

    assert_eq!(listed_for(&browser, &format!("{filters}&mark=exact_match")), json!([FIRST, SECOND]));
    assert_eq!(listed_for(&browser, &format!("{filters}&search={FIRST}")), json!([]));
    assert!(texts(&browser, "#notice").to_string().contains("in 1 item another mark was lost"));

    assert_eq!(listed_for(&browser, "task=exams&model=nobody"), json!([FIRST, SECOND, THIRD]));
    let notice = "This report has no model “nobody”, so the list is not narrowed to it.";
    assert_eq!(texts(&browser, "#notice:not([hidden])"), json!([notice]));
}
