//! Changes the list of links from the workbook's part.

use std::collections::BTreeSet;

use super::dialect::Dialect;
use super::revision::Revision;
use super::splice::Splice;
use crate::workbook::package::{Damage, Document, Package, relationships_part};

pub struct Links {
    part: String,
    list: Document,
    dialect: Dialect,
    /// The ids in use.
    ids: BTreeSet<String>,
    removed: Vec<String>,
    added: String,
}

impl Links {
    pub fn new(package: &Package, dialect: Dialect) -> Result<Self, Damage> {
        let part = relationships_part(&package.workbook_part);
        let list = package.archive.document(&part)?;
        let ids = list.root().children().filter_map(|link| link.attribute("Id")).map(String::from).collect();
        Ok(Self { part, list, dialect, ids, removed: Vec::new(), added: String::new() })
    }

    pub fn remove(&mut self, id: &str) {
        self.ids.remove(id);
        self.removed.push(id.to_owned());
    }

    /// Links to a part, named from the workbook's folder, and gives the link's id.
    pub fn add(&mut self, kind: &str, target: &str) -> String {
        let mut candidates = (1_usize..).map(|number| format!("rId{number}"));
        let id = candidates.find(|id| self.ids.insert(id.clone())).unwrap_or_default();
        let namespace = self.dialect.relationships();
        self.added += &format!(r#"<Relationship Id="{id}" Type="{namespace}/{kind}" Target="{target}"/>"#);
        id
    }

    pub fn finish(self, revision: &mut Revision) {
        let mut splice = Splice::new(&self.list);
        for link in self.list.root().children() {
            if link.attribute("Id").is_some_and(|id| self.removed.iter().any(|removed| *removed == id)) {
                splice.remove(link);
            }
        }
        splice.append(self.list.root(), &self.added);
        revision.apply(&self.part, splice);
    }
}
