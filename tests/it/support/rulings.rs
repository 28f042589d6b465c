//! A made-up ruling in each of its formats.

use serde_json::{Value, json};

pub const ID: &str = "159905000000503_I_C_000012_2098_Uz_2099-03-05_001";
pub const REASONING: &str =
    "Powód żądał żółtego smoka na podstawie art. 1^1 § 1 k.c.\n1. Smok ma trzy głowy.\n- Jedna śpi.";

pub fn xml(signature: &str, reasoning: &str) -> String {
    format!(
        r#"<xPart xEditor="login"><xName>Wyrok+Uzasadnienie</xName><xBlock><xText>Sygn. akt {signature}</xText>
        <xUnit xIsTitle="true"><xName>WYROK</xName><xText>Dnia 4 marca 2099 r.</xText>
          <xText>Sąd Okręgowy w Smoczej Jamie I Wydział Cywilny oddala powództwo.</xText></xUnit>
        <xUnit xIsTitle="true"><xName>UZASADNIENIE</xName>{reasoning}</xUnit>
        <xUnit xIsTitle="true"><xName>ZARZĄDZENIE</xName><xText>Doręczyć.</xText></xUnit></xBlock></xPart>"#
    )
}

pub fn whole_xml() -> String {
    xml(
        "I C 12/98",
        r#"<xText>Powód żądał <xAnon>żółtego</xAnon> smoka na podstawie <xLexLink xArt="art. 11">art. 1
             <xSUPx>( 1) </xSUPx>§ 1 k.c.</xLexLink></xText>
        <xUnit xIsTitle="false"><xName xSffx=".">1</xName><xText>Smok ma trzy głowy.</xText></xUnit>
        <xEnum><xBullet>-</xBullet><xEnumElem><xText>Jedna śpi.</xText></xEnumElem></xEnum>"#,
    )
}

pub const HTML: &str = "<p>Sygn. akt I C 12/98</p><div><h2>WYROK</h2><p>Dnia 4 marca 2099 r.</p>\
    <p>Sąd Okręgowy w Smoczej Jamie I Wydział Cywilny oddala powództwo.</p></div><div><h2>UZASADNIENIE</h2>\
    <p>Powód żądał żółt<strong>\n<!-- -->ego</strong> smoka na podstawie <a href=\"x\">art. 1<sup>\n<!-- -->(</sup><sup>1)</sup> § 1 k.c.</a></p>\
    <p>1.&nbsp;\n Smok ma trzy głowy.</p><dl><dt>-</dt><dd><p>Jedna śpi.</p></dd></dl></div><div><h2>ZARZĄDZENIE</h2><p>Doręczyć.</p></div>";

pub fn plain_text() -> String {
    format!(
        "\u{feff}Sygn. akt IC 12/98\r\n\r\nWYROK\r\nDnia 4 marca 2099 r.\r\nSąd Okręgowy w Smoczej Jamie I Wydział Cywilny oddala powództwo.\r\n\
         U Z A S A D N I E N I E\r\n{}\r\nZARZĄDZENIE\r\nDoręczyć.",
        REASONING.replace("^1", "¹")
    )
}

pub fn fields(id: &str, kinds: &str, updated: &str) -> String {
    format!(
        "<signature>I C 12/98</signature><date>{} 01:00:00.0 CET</date><publicationDate>2099-12-01 18:40:06.0 CET</publicationDate>\
         <lastUpdate>{updated}</lastUpdate><courtId>{}</courtId><type>{kinds}</type>",
        id.rsplit('_').nth(1).unwrap(),
        &id[..8]
    )
}

pub fn details(id: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<judgement id=\"{id}\">{}<judges><judge>X</judge></judges><legalBases/></judgement>",
        fields(id, "REASON", "1")
    )
}

pub fn saos(id: &str, html: &str, date: &str) -> Value {
    json!({"id": 7, "courtType": "COMMON", "courtCases": [{"caseNumber": "I C 12/98"}], "judgmentDate": date,
           "source": {"judgmentId": id, "publicationDate": "2099-12-01"}, "textContent": html})
}
