//! The zip file: its parts by name, and the relationships between them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipResult;

use super::{Damage, Document};

pub type Zip = ZipArchive<Cursor<Arc<[u8]>>>;

#[derive(Debug)]
pub struct Archive {
    zip: Zip,
    /// The index of each entry, by [`part_key`].
    entries: BTreeMap<String, usize>,
}

/// A link from one part to another in the same package.
#[derive(Debug, Clone)]
pub struct Relationship {
    pub id: String,
    /// The last word of its type, which Strict and Transitional files share: `worksheet`, `styles`.
    pub kind: String,
    pub part: String,
}

impl Archive {
    pub fn new(bytes: Arc<[u8]>) -> ZipResult<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes))?;
        let entries = zip.file_names().enumerate().map(|(index, name)| Ok((part_key(&name?), index)));
        Ok(Self { entries: entries.collect::<ZipResult<_>>()?, zip })
    }

    /// A reader of its own over the same bytes.
    pub fn zip(&self) -> Zip {
        self.zip.clone()
    }

    pub fn has(&self, part: &str) -> bool {
        self.index(part).is_ok()
    }

    pub fn index(&self, part: &str) -> Result<usize, Damage> {
        self.entries.get(&part_key(part)).copied().ok_or_else(|| Damage::new(part, "is missing"))
    }

    pub fn bytes(&self, part: &str) -> Result<Vec<u8>, Damage> {
        let mut zip = self.zip();
        let mut entry = zip.by_index(self.index(part)?).map_err(|error| Damage::unreadable(part, error))?;
        let mut bytes = Vec::with_capacity(entry.size() as usize);
        entry.read_to_end(&mut bytes).map_err(|error| Damage::unreadable(part, error))?;
        Ok(bytes)
    }

    pub fn document(&self, part: &str) -> Result<Document, Damage> {
        let text = String::from_utf8(self.bytes(part)?).map_err(|_| Damage::new(part, "is not UTF-8 text"))?;
        Document::parse(part, text)
    }

    /// The links from a part, or from the package itself if `part` is empty. Links out of the package are left out.
    pub fn relationships(&self, part: &str) -> Result<Vec<Relationship>, Damage> {
        let list = relationships_part(part);
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        let document = self.document(&list)?;
        let links = document.root().children().filter_map(|link| {
            let internal = link.attribute("TargetMode").as_deref() != Some("External");
            internal.then_some(Relationship {
                id: link.attribute("Id")?.into_owned(),
                kind: link.attribute("Type")?.rsplit('/').next()?.to_owned(),
                part: resolve(part, &link.attribute("Target")?),
            })
        });
        Ok(links.collect())
    }

    /// The parts that the links of one kind lead to, where they exist.
    pub fn linked<'a>(&'a self, links: &'a [Relationship], kind: &'a str) -> impl Iterator<Item = &'a str> {
        links.iter().filter(move |link| link.kind == kind && self.has(&link.part)).map(|link| link.part.as_str())
    }

    /// The first part that a link of this kind leads to.
    pub fn linked_document(&self, links: &[Relationship], kind: &str) -> Result<Option<Document>, Damage> {
        self.linked(links, kind).next().map(|part| self.document(part)).transpose()
    }
}

/// The form in which two spellings of one part's name are equal.
pub fn part_key(name: &str) -> String {
    name.replace('\\', "/").replace("%20", " ").trim_start_matches('/').to_ascii_lowercase()
}

/// `xl/` and `workbook.xml`
pub fn folder_and_file(part: &str) -> (&str, &str) {
    part.split_at(part.rfind('/').map_or(0, |slash| slash + 1))
}

/// The part that lists the links from this one.
pub fn relationships_part(part: &str) -> String {
    let (folder, file) = folder_and_file(part);
    format!("{folder}_rels/{file}.rels")
}

fn resolve(source: &str, target: &str) -> String {
    let target = target.replace('\\', "/");
    let base = if target.starts_with('/') { "" } else { folder_and_file(source).0 };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}
