//! The ZIP archive of a DOCX, and the relationships that say which of its parts is what.

use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::XmlElement;
use crate::read::document::DocumentError;
use crate::text::decode;

/// A question sheet unpacks to about 1.5 MiB.
const MAX_PART_MIB: u64 = 64;

/// One part's reference to another.
struct Relationship {
    id: String,
    /// The last word of its type, such as `footnotes`.
    kind: String,
    /// The other part's name in the archive.
    target: String,
}

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    main_part: String,
    /// Those of the main part.
    relationships: Vec<Relationship>,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, DocumentError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| DocumentError::Docx(error.to_string()))?;
        let mut package = Self { archive, main_part: "word/document.xml".into(), relationships: Vec::new() };
        if let Some(main) = package.relationships_of("")?.into_iter().find(|it| it.kind == "officeDocument") {
            package.main_part = main.target;
        }
        package.relationships = package.relationships_of(&package.main_part.clone())?;
        Ok(package)
    }

    /// A presentation has a main part too, which is no document.
    pub fn document(&mut self) -> Result<XmlElement, DocumentError> {
        let main = self.xml(&self.main_part.clone())?.filter(|root| root.name == "document");
        main.ok_or(DocumentError::Docx("the archive holds no Word document; unpack a ZIP and add its files".into()))
    }

    /// The part of this kind, of which there is only one. It is empty if the archive lacks it.
    pub fn only(&mut self, kind: &str) -> Result<XmlElement, DocumentError> {
        let name = self.names_of(kind).pop().unwrap_or_else(|| format!("word/{kind}.xml"));
        Ok(self.xml(&name)?.unwrap_or_default())
    }

    pub fn all(&mut self, kind: &str) -> Result<Vec<XmlElement>, DocumentError> {
        self.names_of(kind).iter().filter_map(|name| self.xml(name).transpose()).collect()
    }

    /// The name and the bytes of the part that the main one refers to by `id`.
    pub fn by_id(&mut self, id: &str) -> Result<Option<(String, Vec<u8>)>, DocumentError> {
        let Some(name) = self.relationships.iter().find(|it| it.id == id).map(|it| it.target.clone()) else {
            return Ok(None);
        };
        Ok(self.bytes(&name)?.map(|bytes| (name, bytes)))
    }

    fn names_of(&self, kind: &str) -> Vec<String> {
        self.relationships.iter().filter(|it| it.kind == kind).map(|it| it.target.clone()).collect()
    }

    /// The empty name stands for the whole archive.
    fn relationships_of(&mut self, part: &str) -> Result<Vec<Relationship>, DocumentError> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let list = self.xml(&format!("{folder}_rels/{file}.rels"))?.unwrap_or_default();
        let read = |entry: &XmlElement| {
            Some(Relationship {
                id: entry.attribute("Id")?.to_owned(),
                kind: entry.attribute("Type")?.rsplit('/').next()?.to_owned(),
                target: part_name(folder, entry.attribute("Target")?),
            })
        };
        Ok(list.children.iter().filter_map(read).collect())
    }

    fn xml(&mut self, name: &str) -> Result<Option<XmlElement>, DocumentError> {
        let Some(bytes) = self.bytes(name)? else { return Ok(None) };
        let xml = decode(&bytes).map_err(|_| DocumentError::Docx(format!("{name}: neither UTF-8 nor UTF-16")))?;
        XmlElement::parse(&xml).map(Some)
    }

    /// `None` if the archive has no such part.
    fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, DocumentError> {
        let file = match self.archive.by_name(name) {
            Ok(file) => file,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(error) => return Err(DocumentError::Docx(format!("{name}: {error}"))),
        };
        let limit = MAX_PART_MIB << 20;
        if file.size() > limit {
            return Err(DocumentError::TooLarge(format!("{name} unpacks to more than {MAX_PART_MIB} MiB")));
        }
        let mut bytes = Vec::new();
        file.take(limit).read_to_end(&mut bytes).map_err(|error| DocumentError::Docx(format!("{name}: {error}")))?;
        Ok(Some(bytes))
    }
}

/// The name in the archive of a `target` that is given from `folder`, or from the root if it starts with a slash.
fn part_name(folder: &str, target: &str) -> String {
    let target = percent_decode_str(target).decode_utf8_lossy();
    let start = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            name => steps.push(name),
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_found_from_its_folder_or_the_root() {
        let names = ["a.xml", "/b/a.xml", "../c/./a%20b.xml"].map(|target| part_name("word/", target));
        assert_eq!(names, ["word/a.xml", "b/a.xml", "c/a b.xml"]);
    }
}
