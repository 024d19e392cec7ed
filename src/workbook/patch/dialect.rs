//! Strict and Transitional files spell the same things with different namespaces.

use crate::workbook::package::Element;

const TRANSITIONAL: &str = "http://schemas.openxmlformats.org";
const STRICT: &str = "http://purl.oclc.org/ooxml";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Transitional,
    Strict,
}

impl Dialect {
    pub fn of(workbook: Element<'_>) -> Self {
        let strict = Self::Strict.namespace("spreadsheetml", "main");
        if workbook.raw_attributes().any(|item| item.value == strict) { Self::Strict } else { Self::Transitional }
    }

    pub fn namespace(self, family: &str, name: &str) -> String {
        match self {
            Self::Transitional => format!("{TRANSITIONAL}/{family}/2006/{name}"),
            Self::Strict => format!("{STRICT}/{family}/{name}"),
        }
    }

    pub fn relationships(self) -> String {
        self.namespace("officeDocument", "relationships")
    }

    /// Respells the namespaces and relationship types of a Transitional part.
    pub fn translate(self, xml: &str) -> String {
        ["spreadsheetml", "drawingml", "officeDocument"].iter().fold(xml.to_owned(), |xml, family| {
            let opening = |dialect: Self| format!("=\"{}", dialect.namespace(family, ""));
            xml.replace(&opening(Self::Transitional), &opening(self))
        })
    }
}
