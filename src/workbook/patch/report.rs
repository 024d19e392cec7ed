//! Moves the only sheet of one workbook, with its drawing and charts, into the copy of another.

use std::collections::BTreeSet;

use super::dialect::Dialect;
use super::revision::Revision;
use super::splice::Splice;
use super::styles::StyleMap;
use crate::workbook::REPORT_SHEET;
use crate::workbook::package::{
    Archive, Damage, Document, Element, Package, REPORT_CODE_NAME, folder_and_file, grid, part_key, relationships_part,
};

pub struct Report {
    package: Package,
    dialect: Dialect,
    /// Of the sheet in the copy.
    name: String,
}

impl Report {
    pub fn open(bytes: &[u8], dialect: Dialect, name: &str) -> Result<Self, Damage> {
        let archive = Archive::new(bytes.into()).map_err(|error| Damage::unreadable("the report", error))?;
        let package = Package::new(archive, false)?;
        // Its charts refer to the sheet by name.
        if !matches!(&package.tabs[..], [tab] if tab.name == REPORT_SHEET) {
            return Err(Damage::new("the report", format!("is not one sheet named \"{REPORT_SHEET}\"")));
        }
        Ok(Self { package, dialect, name: name.to_owned() })
    }

    pub fn styles(&self) -> Result<Document, Damage> {
        let styles = self.package.archive.linked_document(&self.package.links, "styles")?;
        styles.ok_or_else(|| Damage::new("the report", "has no styles"))
    }

    /// Its print area and the like, made local to the sheet at this position.
    pub fn names(&self, position: usize) -> Result<String, Damage> {
        let workbook = self.document(&self.package.workbook_part)?;
        let local = |name| {
            let mut copy = Splice::of_element(name);
            copy.set_attribute(name, "localSheetId", position);
            copy.finish()
        };
        Ok(workbook.root().items_of("definedNames").map(local).collect())
    }

    /// Adds the sheet under the folder of the workbook's part, and gives the name of the sheet's part.
    pub fn add_to(
        &self,
        revision: &mut Revision,
        folder: &str,
        styles: &StyleMap,
        selected: bool,
        code_name: &str,
    ) -> Result<String, Damage> {
        let source = self.package.tabs[0].worksheet().unwrap_or_default();
        let sheet = self.document(source)?;
        let mut splice = Splice::new(&sheet);
        let rows: Vec<Element> = sheet.root().items_of("sheetData").collect();
        let cells: Vec<Element> = rows.iter().flat_map(|row| row.children()).collect();
        self.inline_strings(&mut splice, &cells)?;
        restyle(&mut splice, sheet.root(), &rows, &cells, styles);
        super::tabs::select(&mut splice, sheet.root(), selected);
        match sheet.root().child("sheetPr") {
            Some(settings) => splice.set_attribute(settings, "codeName", code_name),
            None => splice.insert(sheet.root().inside_span().start, format!("<sheetPr codeName=\"{code_name}\"/>")),
        }
        let part = revision.reserve(&format!("{folder}worksheets/report"), "spreadsheetml.worksheet");
        revision.put(&part, splice.finish());
        self.add_linked_parts(revision, folder, source, &part)?;
        Ok(part)
    }

    fn document(&self, part: &str) -> Result<Document, Damage> {
        let text = self.dialect.translate(self.package.archive.document(part)?.text());
        Document::parse(part, text.replace(&format!(">'{REPORT_SHEET}'!"), &format!(">'{}'!", self.name)))
    }

    /// Spares the workbook's own table of strings, which then need not exist or change.
    fn inline_strings(&self, splice: &mut Splice<'_>, cells: &[Element<'_>]) -> Result<(), Damage> {
        let table = self.package.archive.linked_document(&self.package.links, "sharedStrings")?;
        let strings: Vec<_> = table.iter().flat_map(|table| table.root().children()).map(Element::inside).collect();
        for &cell in cells.iter().filter(|cell| cell.attribute("t").as_deref() == Some("s")) {
            let string = cell.text().parse().ok().and_then(|index: usize| strings.get(index));
            splice.set_attribute(cell, "t", "inlineStr");
            splice.set_inside(cell, format!("<is>{}</is>", string.unwrap_or(&"")));
        }
        Ok(())
    }

    fn add_linked_parts(&self, revision: &mut Revision, folder: &str, source: &str, part: &str) -> Result<(), Damage> {
        let list = relationships_part(source);
        if !self.package.archive.has(&list) {
            return Ok(());
        }
        let list = self.document(&list)?;
        let mut splice = Splice::new(&list);
        for link in self.package.archive.relationships(source)? {
            let (subfolder, content_type) = match link.kind.as_str() {
                "drawing" => ("drawings", "drawing"),
                "chart" => ("charts", "drawingml.chart"),
                other => return Err(Damage::new("the report", format!("has a {other}, which cannot be moved"))),
            };
            let copy = revision.reserve(&format!("{folder}{subfolder}/report"), content_type);
            let text = self.document(&link.part)?.text().to_owned();
            revision.put(&copy, if link.kind == "chart" { super::chart_defaults::spelled_out(&text) } else { text });
            self.add_linked_parts(revision, folder, &link.part, &copy)?;
            for entry in list.root().children().filter(|entry| entry.attribute("Id").as_deref() == Some(&link.id)) {
                splice.set_attribute(entry, "Target", format!("../{subfolder}/{}", folder_and_file(&copy).1));
            }
        }
        revision.put(&relationships_part(part), splice.finish());
        Ok(())
    }
}

/// An earlier report that was renamed to keep it still has its code name, and no two sheets may share one.
pub fn free_code_name(taken: &[String]) -> String {
    let numbered = (2_usize..).map(|number| format!("{REPORT_CODE_NAME}{number}"));
    let mut names = std::iter::once(REPORT_CODE_NAME.to_owned()).chain(numbered);
    names.find(|name| !taken.iter().any(|other| other.eq_ignore_ascii_case(name))).unwrap_or_default()
}

fn restyle(
    splice: &mut Splice<'_>,
    sheet: Element<'_>,
    rows: &[Element<'_>],
    cells: &[Element<'_>],
    styles: &StyleMap,
) {
    let mut remap = |element: Element<'_>, attribute, indexes: &[usize], default| {
        if let Some(index) = element.parsed(attribute).or(default).and_then(|index: usize| indexes.get(index)) {
            splice.set_attribute(element, attribute, index);
        }
    };
    sheet.items_of("cols").for_each(|column| remap(column, "style", &styles.cells, None));
    rows.iter().for_each(|&row| remap(row, "s", &styles.cells, grid::row_style(row)));
    cells.iter().for_each(|&cell| remap(cell, "s", &styles.cells, Some(0)));
    sheet.descendants("cfRule").for_each(|rule| remap(rule, "dxfId", &styles.conditional, None));
}

/// Removes a sheet's part, and every part that only it leads to.
pub fn remove_earlier(revision: &mut Revision, archive: &Archive, sheet: &str) -> Result<(), Damage> {
    let kept = reachable(archive, "", &BTreeSet::from([part_key(sheet)]))?;
    for part in reachable(archive, sheet, &kept)? {
        revision.remove(&relationships_part(&part));
        revision.remove(&part);
    }
    Ok(())
}

/// The keys of the parts that links lead to from this one, itself included, without passing through the barred ones.
fn reachable(archive: &Archive, start: &str, barred: &BTreeSet<String>) -> Result<BTreeSet<String>, Damage> {
    let mut found = BTreeSet::new();
    let mut pending = vec![part_key(start)];
    while let Some(part) = pending.pop() {
        if !barred.contains(&part) && found.insert(part.clone()) {
            pending.extend(archive.relationships(&part)?.iter().map(|link| part_key(&link.part)));
        }
    }
    Ok(found)
}
