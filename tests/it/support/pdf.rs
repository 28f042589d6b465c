//! Writes PDFs whose every glyph is where the test puts it.
//!
//! In a text, `{…}` is raised and `|` breaks the line. Lines before a break are stretched to the
//! margin, as justified text is.

use std::collections::BTreeSet;

use pdf_extract::{Document, Object, Stream, dictionary};

const PAGE_HEIGHT: f32 = 842.0;
/// Every glyph is this share of the type size wide.
const WIDTH: f32 = 0.4;

pub struct Pdf {
    pages: Vec<String>,
    characters: BTreeSet<char>,
    running_heads: Vec<(f32, f32, String)>,
    left: f32,
    right: f32,
    size: f32,
    y: f32,
}

impl Pdf {
    /// `running_heads` are at x and y on every page, with `#` for its number.
    pub fn new(left: f32, right: f32, size: f32, running_heads: &[(f32, f32, &str)]) -> Self {
        let running_heads = running_heads.iter().map(|&(x, y, text)| (x, y, text.to_owned())).collect();
        Self { pages: Vec::new(), characters: BTreeSet::new(), running_heads, left, right, size, y: 0.0 }.page()
    }

    /// The title of a unified text.
    pub fn unified(printed: &str, enacted: &str, title: &str) -> Self {
        Self::blank_unified(printed).title(enacted, title)
    }

    pub fn blank_unified(printed: &str) -> Self {
        Self::new(57.0, 468.0, 12.0, &[(57.0, 54.0, "©Kancelaria Sejmu s. #/9"), (421.0, 804.0, printed)])
    }

    /// The announcement of a consolidated text, which quotes an article, and the title of its annex.
    pub fn consolidated(cut_off: &str, enacted: &str, title: &str) -> Self {
        let pdf = Self::new(51.0, 544.0, 10.0, &[(51.0, 58.0, "Dziennik Ustaw – # – Poz. 77")])
            .centred("DZIENNIK USTAW")
            .centred(&format!("Warszawa, dnia {cut_off} r."))
            .centred("w sprawie ogłoszenia jednolitego tekstu ustawy")
            .indented(&format!(
                "1. Ogłasza się tekst z uwzględnieniem stanu prawnego na dzień {cut_off} r. Nie obejmuje on:"
            ))
            .indented("Art. 3. Ustawa zmieniająca wchodzi w życie po upływie miesiąca.")
            .page();
        pdf.at(335.0, 81.0, 8.0, "Załącznik do obwieszczenia Marszałka Sejmu").title(enacted, title)
    }

    pub fn title(self, enacted: &str, title: &str) -> Self {
        self.centred("U S T AWA").centred(&format!("z dnia {enacted} r.")).centred(title)
    }

    pub fn blank_page(mut self) -> Self {
        self.pages.push(String::new());
        self.y = 90.0;
        self
    }

    pub fn page(mut self) -> Self {
        self = self.blank_page();
        for (x, y, text) in self.running_heads.clone() {
            let text = text.replace('#', &self.pages.len().to_string());
            self = self.at(x, y, 9.0, &text);
        }
        self
    }

    pub fn at(mut self, x: f32, y: f32, size: f32, text: &str) -> Self {
        self.draw(x, y, size, 1.0, text);
        self
    }

    fn draw(&mut self, x: f32, y: f32, size: f32, stretch: f32, text: &str) {
        let mut content = format!("BT {} Tz 1 0 0 1 {x} {} Tm", 100.0 * stretch, PAGE_HEIGHT - y);
        for (index, run) in text.split(['{', '}']).enumerate() {
            let (size, rise) = if index % 2 == 1 { (size * 2.0 / 3.0, size / 3.0) } else { (size, 0.0) };
            let codes: String = run.chars().map(|character| format!("{:04X}", character as u32)).collect();
            content += &format!(" /F1 {size} Tf {rise} Ts <{codes}> Tj");
            self.characters.extend(run.chars());
        }
        self.pages.last_mut().unwrap().push_str(&(content + " ET\n"));
    }

    fn width(&self, text: &str) -> f32 {
        let ems = text
            .split(['{', '}'])
            .enumerate()
            .map(|(index, run)| run.chars().count() as f32 * [1.0, 2.0 / 3.0][index % 2]);
        ems.sum::<f32>() * WIDTH * self.size
    }

    /// A paragraph whose first and further lines are indented so far.
    pub fn paragraph(mut self, first: f32, further: f32, text: &str) -> Self {
        let lines: Vec<&str> = text.split('|').collect();
        self.y += 0.5 * self.size;
        for (index, line) in lines.iter().enumerate() {
            let x = self.left + if index == 0 { first } else { further };
            let to_margin = (self.right - x) / self.width(line);
            self.y += 1.7 * self.size;
            self.draw(x, self.y, self.size, if index + 1 < lines.len() { to_margin } else { to_margin.min(1.0) }, line);
        }
        self
    }

    pub fn flush(self, text: &str) -> Self {
        self.paragraph(0.0, 0.0, text)
    }

    pub fn indented(self, text: &str) -> Self {
        self.paragraph(25.0, 0.0, text)
    }

    pub fn centred(self, text: &str) -> Self {
        let indent = (self.right - self.left - self.width(text)) / 2.0;
        self.paragraph(indent, indent, text)
    }

    /// A list item with a hanging label: depth 0 for a pkt, 1 for a lit., 2 for a tiret.
    pub fn item(self, depth: u8, label: &str, text: &str) -> Self {
        let indent = 25.0 * f32::from(depth);
        let (x, y, size) = (self.left + indent, self.y + 2.2 * self.size, self.size);
        self.at(x, y, size, label).paragraph(indent + 25.0, indent + 25.0, text)
    }

    /// A note in the right margin, beside the last line.
    pub fn note(mut self, text: &str) -> Self {
        for (index, line) in text.split('|').enumerate() {
            self.draw(self.right + 25.0, self.y + 11.5 * index as f32, 10.0, 0.5, line);
        }
        self
    }

    /// Small lines at the foot of the page. Those without a mark are indented.
    pub fn footnotes(mut self, text: &str) -> Self {
        for (index, line) in text.split('|').enumerate() {
            let x = self.left + if line.starts_with('{') { 0.0 } else { 14.0 };
            self.draw(x, 690.0 + 11.0 * index as f32, self.size * 0.85, 0.5, line);
        }
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        let mut document = Document::with_version("1.7");
        let pairs: String = self.characters.iter().map(|&it| format!("<{0:04X}> <{0:04X}>\n", it as u32)).collect();
        let to_unicode = format!(
            "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n{} beginbfchar\n{pairs}endbfchar\n",
            self.characters.len()
        );
        let to_unicode = document.add_object(Stream::new(dictionary! {}, to_unicode.into_bytes()));
        // Widths as a range, the form that pdf-extract misreads unless it is rewritten.
        let widths: Vec<Object> = vec![0.into(), 0x2100.into(), ((WIDTH * 1000.0) as i64).into()];
        let cid_font = dictionary! { "Type" => "Font", "Subtype" => "CIDFontType2", "FontDescriptor" => dictionary! {}, "W" => widths };
        let font = document.add_object(dictionary! {
            "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "Test", "Encoding" => "Identity-H",
            "DescendantFonts" => vec![Object::from(cid_font)], "ToUnicode" => to_unicode,
        });
        let tree = document.new_object_id();
        let add_page = |content: String| {
            let content = document.add_object(Stream::new(dictionary! {}, content.into_bytes()));
            Object::from(document.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content }))
        };
        let pages: Vec<Object> = self.pages.into_iter().map(add_page).collect();
        let root = dictionary! {
            "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages,
            "MediaBox" => vec![0.into(), 0.into(), 595.into(), PAGE_HEIGHT.into()],
            "Resources" => dictionary! { "Font" => dictionary! { "F1" => font } },
        };
        document.objects.insert(tree, root.into());
        let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
        document.trailer.set("Root", catalog);
        let mut bytes = Vec::new();
        document.save_to(&mut bytes).unwrap();
        bytes
    }
}
