//! Made-up workbooks.

use super::docx::archive;

const OWN_FORMATS: [&str; 4] =
    [r#"0"%""#, r#"0" dni""#, r#"[=1]0" rok";0" lata""#, r#"_-* #,##0.00\ [$zł-415]_-;\-#,##0.00"#];

/// A workbook with these tabs, each given as the XML within `<worksheet>`. Styles 1 to 3 are a date, `0%` and `d-mmm`,
/// those from 4 are `OWN_FORMATS`, and 8 is struck out.
/// A tab whose name starts with a dot is hidden.
pub fn workbook(tabs: &[(&str, &str)]) -> Vec<u8> {
    workbook_with(tabs, "")
}

/// As `workbook`, with the mark by which a library leaves the formulas for Excel to calculate.
pub fn uncalculated_workbook(tabs: &[(&str, &str)]) -> Vec<u8> {
    workbook_with(tabs, r#"<calcPr calcId="124519" fullCalcOnLoad="1"/>"#)
}

fn workbook_with(tabs: &[(&str, &str)], settings: &str) -> Vec<u8> {
    let mut listed = String::new();
    let mut related = String::new();
    let mut parts = Vec::new();
    for (number, (name, xml)) in tabs.iter().enumerate() {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        listed += &format!(r#"<sheet name="{name}" sheetId="{number}" state="{state}" r:id="r{number}"/>"#);
        related += &format!(r#"<Relationship Id="r{number}" Type="a/worksheet" Target="worksheets/{number}.xml"/>"#);
        parts.push((format!("xl/worksheets/{number}.xml"), format!("<worksheet>{xml}</worksheet>")));
    }
    let styles = [0, 14, 9, 16, 164, 165, 166, 167].map(|format| format!(r#"<xf numFmtId="{format}"></xf>"#)).concat();
    let declared =
        |(code, id): (&str, u32)| format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, code.replace('"', "&quot;"));
    let formats: String = OWN_FORMATS.into_iter().zip(164..).map(declared).collect();
    let main = r#"<Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/>"#;
    let fonts = r#"<fonts><font><strike val="false"/></font><font><strike/></font></fonts>"#;
    let styles = format!(r#"<cellXfs>{styles}<xf numFmtId="0" fontId="1"></xf></cellXfs>"#);
    let styles = format!("<styleSheet><numFmts>{formats}</numFmts>{fonts}{styles}</styleSheet>");
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        ("xl/workbook.xml".into(), format!(r#"<workbook xmlns:r="r"><sheets>{listed}</sheets>{settings}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{related}</Relationships>")),
        ("xl/styles.xml".into(), styles),
    ]);
    archive(&parts.iter().map(|(name, xml)| (name.as_str(), xml.as_str())).collect::<Vec<_>>())
}

/// What follows `sheet_data` to merge regions such as `A1:C1`.
pub fn merged(regions: &[&str]) -> String {
    let cells: String = regions.iter().map(|region| format!(r#"<mergeCell ref="{region}"/>"#)).collect();
    format!("<mergeCells>{cells}</mergeCells>")
}

/// Cells are parted by `|`. One such as `0.5@2` is a number in a style, `0@b` is FALSE, and `{…}` is raised.
/// `=0` is a formula with its saved value, `=` one with none and `=""` one with an empty text. `#N/A` is an error.
pub fn sheet_data(rows: &[&str]) -> String {
    let run = |(index, text): (usize, &str)| {
        let properties = ["", r#"<rPr><vertAlign val="superscript"/><sz val="11"/></rPr>"#][index % 2];
        format!(r#"<r>{properties}<t xml:space="preserve">{text}</t></r>"#)
    };
    let cell = |typed: &str| match typed.split_once('@') {
        None if typed == "#N/A" => r#"<c t="e"><v>#N/A</v></c>"#.to_owned(),
        None if typed == r#"="""# => r#"<c t="str"><f>Z1</f><v></v></c>"#.to_owned(),
        None if typed.starts_with('=') => format!("<c><f>Z1</f><v>{}</v></c>", &typed[1..]),
        Some((truth, "b")) => format!(r#"<c t="b"><v>{truth}</v></c>"#),
        Some((number, style)) => format!(r#"<c s="{style}"><v>{number}</v></c>"#),
        None => format!(
            r#"<c t="inlineStr"><is>{}</is></c>"#,
            typed.split(['{', '}']).enumerate().map(run).collect::<String>()
        ),
    };
    let row = |typed: &&str| format!("<row>{}</row>", typed.split('|').map(cell).collect::<String>());
    format!("<sheetData>{}</sheetData>", rows.iter().map(row).collect::<String>())
}
