//! The copy in the making: the original's parts, less and plus a few.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::WriteError;
use super::splice::Splice;
use crate::workbook::package::{Archive, CONTENT_TYPES, Damage, part_key};

/// Several times as fast as the usual level, for a slightly larger file.
const COMPRESSION: i64 = 2;

pub struct Revision<'a> {
    archive: &'a Archive,
    /// By the index of the original's entry. `None` removes it.
    replaced: BTreeMap<usize, Option<String>>,
    /// By name.
    added: BTreeMap<String, String>,
    /// The content types that change, by [`part_key`]: the part's name and its type, or `None` if it is gone.
    types: BTreeMap<String, Option<(String, &'static str)>>,
}

impl<'a> Revision<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        Self { archive, replaced: BTreeMap::new(), added: BTreeMap::new(), types: BTreeMap::new() }
    }

    pub fn put(&mut self, part: &str, text: String) {
        match self.archive.index(part) {
            Ok(index) => drop(self.replaced.insert(index, Some(text))),
            Err(_) => drop(self.added.insert(part.to_owned(), text)),
        }
    }

    /// Leaves the part to be copied raw if nothing changes.
    pub fn apply(&mut self, part: &str, splice: Splice<'_>) {
        if !splice.is_empty() {
            self.put(part, splice.finish());
        }
    }

    pub fn remove(&mut self, part: &str) {
        self.replaced.extend(self.archive.index(part).map(|index| (index, None)));
        self.types.insert(part_key(part), None);
    }

    /// Takes the first free name of `STEM1.xml`, `STEM2.xml` and so on.
    pub fn reserve(&mut self, stem: &str, content_type: &'static str) -> String {
        let is_free = |part: &String| match self.types.get(&part_key(part)) {
            Some(change) => change.is_none(),
            None => !self.archive.has(part),
        };
        let part = (1_usize..).map(|number| format!("{stem}{number}.xml")).find(is_free).unwrap_or_default();
        self.declare(&part, content_type);
        part
    }

    pub fn declare(&mut self, part: &str, content_type: &'static str) {
        self.types.insert(part_key(part), Some((part.to_owned(), content_type)));
    }

    pub fn finish(mut self) -> Result<Vec<u8>, WriteError> {
        self.update_content_types()?;
        self.zip()
    }

    /// Without regard to content types, which only Excel's files list.
    pub fn zip(&self) -> Result<Vec<u8>, WriteError> {
        Ok(self.try_zip().map_err(|error| Damage::unreadable("one of its parts", error))?)
    }

    fn update_content_types(&mut self) -> Result<(), Damage> {
        let document = self.archive.document(CONTENT_TYPES)?;
        let mut splice = Splice::new(&document);
        let mut knows_relationships = false;
        for entry in document.root().children() {
            knows_relationships |= entry.attribute("Extension").is_some_and(|name| name.eq_ignore_ascii_case("rels"));
            if entry.attribute("PartName").is_some_and(|part| self.types.contains_key(&part_key(&part))) {
                splice.remove(entry);
            }
        }
        let mut entries = String::new();
        if !knows_relationships {
            entries +=
                r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#;
        }
        for (part, kind) in self.types.values().flatten() {
            let kind = format!("application/vnd.openxmlformats-officedocument.{kind}+xml");
            entries += &format!(r#"<Override PartName="/{}" ContentType="{kind}"/>"#, escape(part));
        }
        splice.append(document.root(), &entries);
        self.apply(CONTENT_TYPES, splice);
        Ok(())
    }

    fn try_zip(&self) -> ZipResult<Vec<u8>> {
        // These options carry a fixed date, so the same answer gives the same bytes.
        let options = SimpleFileOptions::DEFAULT.compression_level(Some(COMPRESSION));
        let mut original = self.archive.zip();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..original.len() {
            let entry = original.by_index_raw(index)?;
            match self.replaced.get(&index) {
                None => copy.raw_copy_file(entry)?,
                Some(None) => {}
                Some(Some(text)) => {
                    copy.start_file(entry.name()?, options)?;
                    copy.write_all(text.as_bytes())?;
                }
            }
        }
        for (part, text) in &self.added {
            copy.start_file(part, options)?;
            copy.write_all(text.as_bytes())?;
        }
        Ok(copy.finish()?.into_inner())
    }
}
