//! Appends the report's styles to the workbook's, reusing equal ones. No existing style moves.

use rustc_hash::FxHashMap;

use super::dialect::Dialect;
use super::splice::Splice;
use crate::workbook::package::{Damage, Document, Element};

const ORDER: [&str; 11] = [
    "numFmts",
    "fonts",
    "fills",
    "borders",
    "cellStyleXfs",
    "cellXfs",
    "cellStyles",
    "dxfs",
    "tableStyles",
    "colors",
    "extLst",
];
const FIRST_CUSTOM_NUMBER_FORMAT: usize = 164;
/// As deep as a style goes: `dxf`, `fill`, `gradientFill`, `stop`, `color`.
const DEEPEST: usize = 5;

/// The index in the copy of each style of the report.
pub struct StyleMap {
    pub cells: Vec<usize>,
    pub conditional: Vec<usize>,
}

/// The workbook's styles with the report's added. A table that was empty begins with the report's defaults.
pub fn merge(own: &Document, report: Element<'_>, dialect: Dialect) -> Result<(String, StyleMap), Damage> {
    let root = own.root();
    let [mut fonts, mut fills, mut borders, mut bases, mut cells, mut conditional] =
        ["fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "dxfs"].map(|name| Table::new(root, name));
    let mut number_formats = NumberFormats::new(root);
    let format_ids: FxHashMap<usize, usize> = report
        .descendants("numFmt")
        .filter_map(|format| {
            let id = format.parsed("numFmtId").filter(|id| *id >= FIRST_CUSTOM_NUMBER_FORMAT)?;
            Some((id, number_formats.add(format)?))
        })
        .collect();

    let sides = |markup: &str| match dialect {
        Dialect::Transitional => markup.to_owned(),
        Dialect::Strict => [("<left", "<start"), ("</left", "</start"), ("<right", "<end"), ("</right", "</end")]
            .iter()
            .fold(markup.to_owned(), |markup, (old, new)| markup.replace(old, new)),
    };
    let references = [
        ("fontId", fonts.add_all(report, |font| without_theme(font.markup()))?),
        ("fillId", fills.add_all(report, |fill| fill.markup().to_owned())?),
        ("borderId", borders.add_all(report, |border| sides(border.markup()))?),
    ];
    let remapped = |style: Element<'_>| {
        let mut copy = Splice::of_element(style);
        for (attribute, indexes) in &references {
            if let Some(index) = style.parsed(attribute).and_then(|index: usize| indexes.get(index)) {
                copy.set_attribute(style, attribute, index);
            }
        }
        for holder in [style].into_iter().chain(style.child("numFmt")) {
            if let Some(id) = holder.parsed("numFmtId").and_then(|id| format_ids.get(&id)) {
                copy.set_attribute(holder, "numFmtId", id);
            }
        }
        if style.attribute("xfId").is_some() {
            copy.set_attribute(style, "xfId", 0);
        }
        sides(&copy.finish())
    };
    if bases.count == 0 {
        bases.add_all(report, remapped)?;
    }
    let map = StyleMap { cells: cells.add_all(report, remapped)?, conditional: conditional.add_all(report, remapped)? };

    let tables = [number_formats.table, fonts, fills, borders, bases, cells, conditional];
    Ok((write_tables(own, &tables), map))
}

/// The user's theme must not restyle the report.
fn without_theme(font: &str) -> String {
    font.replace(r#"<color theme="1"/>"#, r#"<color rgb="FF000000"/>"#).replace(r#"<scheme val="minor"/>"#, "")
}

fn write_tables(own: &Document, tables: &[Table]) -> String {
    let root = own.root();
    let mut splice = Splice::new(own);
    let mut in_empty_root = String::new();
    for table in tables.iter().filter(|table| !table.added.is_empty()) {
        let Table { name, count, added, .. } = table;
        let whole = || format!("<{name} count=\"{count}\">{added}</{name}>");
        if let Some(element) = root.child(name) {
            splice.set_attribute(element, "count", count);
            splice.append(element, added);
        } else if root.is_self_closing() {
            in_empty_root += &whole();
        } else {
            let later: Vec<_> = ORDER.into_iter().skip_while(|other| other != name).collect();
            splice.insert_before(root, &later, &whole());
        }
    }
    splice.append(root, &in_empty_root);
    splice.finish()
}

/// A list whose entries are referred to by position.
struct Table {
    name: &'static str,
    count: usize,
    positions: FxHashMap<String, usize>,
    added: String,
}

impl Table {
    fn new(styles: Element<'_>, name: &'static str) -> Self {
        let mut table = Self { name, count: 0, positions: FxHashMap::default(), added: String::new() };
        for entry in styles.items_of(name) {
            table.positions.entry(outline(entry, DEEPEST)).or_insert(table.count);
            table.count += 1;
        }
        table
    }

    /// Adds the report's table of the same name, and tells where each entry went.
    fn add_all(&mut self, report: Element<'_>, adapt: impl Fn(Element<'_>) -> String) -> Result<Vec<usize>, Damage> {
        let entries = report.items_of(self.name).map(|entry| {
            let entry = Document::parse("the report's styles", adapt(entry))?;
            Ok(*self.positions.entry(outline(entry.root(), DEEPEST)).or_insert_with(|| {
                self.added += entry.text();
                self.count += 1;
                self.count - 1
            }))
        });
        entries.collect()
    }
}

/// Equal for equal elements, whatever their prefixes, spacing and order of attributes.
fn outline(element: Element<'_>, depth: usize) -> String {
    let mut attributes: Vec<_> = element.raw_attributes().map(|item| (item.key.0, item.value)).collect();
    attributes.sort();
    let children: String = match depth.checked_sub(1) {
        Some(depth) => element.children().map(|child| outline(child, depth)).collect(),
        None => element.inside().to_owned(),
    };
    format!("{}{attributes:?}({children})", element.name())
}

/// Number formats are referred to by an id of their own.
struct NumberFormats {
    table: Table,
    ids: FxHashMap<String, usize>,
    next_id: usize,
}

impl NumberFormats {
    fn new(styles: Element<'_>) -> Self {
        let id = |format: Element<'_>| format.parsed::<u32>("numFmtId").map(|id| id as usize);
        let entry = |format: Element<'_>| Some((format.attribute("formatCode")?.into_owned(), id(format)?));
        // Conditional formats take ids too.
        let after_used = styles.descendants("numFmt").filter_map(id).map(|id| id.saturating_add(1));
        Self {
            table: Table::new(styles, "numFmts"),
            ids: styles.items_of("numFmts").filter_map(entry).collect(),
            next_id: after_used.fold(FIRST_CUSTOM_NUMBER_FORMAT, usize::max),
        }
    }

    fn add(&mut self, format: Element<'_>) -> Option<usize> {
        Some(*self.ids.entry(format.attribute("formatCode")?.into_owned()).or_insert_with(|| {
            let id = self.next_id;
            let mut copy = Splice::of_element(format);
            copy.set_attribute(format, "numFmtId", id);
            self.table.added += &copy.finish();
            self.table.count += 1;
            self.next_id = id.saturating_add(1);
            id
        }))
    }
}
