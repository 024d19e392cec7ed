//! A view of an XML part that knows where each element lies, so that reading and splicing share it.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;
use std::sync::LazyLock;

use memchr::{memchr2_iter, memmem};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::{Attribute, Attributes};
use quick_xml::events::{BytesStart, Event};

use super::Damage;

static INNER_ROW: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("<table:table-row"));

/// The text of a well-formed part. The inside of `sheetData` or a `table-row` is left for the reader of cells to check.
pub struct Document {
    text: String,
    root: Position,
}

/// An element. Its children are parsed only when they are asked for.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    source: &'a str,
    at: Position,
}

#[derive(Clone, Copy)]
struct Position {
    start: usize,
    name_end: usize,
    inside_start: usize,
    inside_end: usize,
    end: usize,
}

impl Document {
    pub fn parse(part: &str, text: String) -> Result<Self, Damage> {
        // The search begins at the first tag, past any byte order mark.
        let mut search = Search::new(&text, text.find('<').unwrap_or(0)..text.len(), None);
        match search.advance() {
            Ok(Some(root)) => Ok(Self { text, root }),
            Ok(None) => Err(Damage::new(part, "is incomplete")),
            Err(error) => Err(Damage::new(part, format!("is not valid XML: {error}"))),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Element<'_> {
        Element { source: &self.text, at: self.root }
    }
}

impl<'a> Element<'a> {
    /// With its namespace prefix.
    pub fn full_name(self) -> &'a str {
        &self.source[self.at.start + 1..self.at.name_end]
    }

    pub fn name(self) -> &'a str {
        &self.full_name()[self.prefix().len()..]
    }

    /// `x:`, or nothing.
    pub fn prefix(self) -> &'a str {
        let name = self.full_name();
        &name[..name.find(':').map_or(0, |colon| colon + 1)]
    }

    pub fn span(self) -> Range<usize> {
        self.at.start..self.at.end
    }

    /// What lies between the tags.
    pub fn inside_span(self) -> Range<usize> {
        self.at.inside_start..self.at.inside_end
    }

    pub fn markup(self) -> &'a str {
        &self.source[self.span()]
    }

    pub fn inside(self) -> &'a str {
        &self.source[self.inside_span()]
    }

    pub fn is_self_closing(self) -> bool {
        self.at.inside_start == self.at.end
    }

    /// The values are still escaped.
    pub fn raw_attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.attribute_reader().map_while(Result::ok)
    }

    fn attribute_reader(self) -> Attributes<'a> {
        let end = self.at.inside_start - 1 - usize::from(self.is_self_closing());
        let mut attributes = Attributes::new(&self.source[self.at.name_end..end], 0);
        attributes.with_checks(false);
        attributes
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        unescaped(self.raw_attributes().find(|attribute| attribute.key.0 == name)?.value)
    }

    /// Each name and value, or `None` in place of one that is not sound.
    pub fn attributes(self) -> impl Iterator<Item = Option<(&'a str, Cow<'a, str>)>> {
        self.attribute_reader().map(|attribute| {
            let Attribute { key, value } = attribute.ok()?;
            Some((key.0, unescaped(value)?))
        })
    }

    /// From the space before the attribute's name through its closing quote.
    pub fn attribute_span(self, name: &str) -> Option<Range<usize>> {
        self.raw_attributes().find(|attribute| attribute.key.0 == name).map(|attribute| self.span_of(&attribute))
    }

    /// Likewise, for one of its [`Self::raw_attributes`].
    pub fn span_of(self, attribute: &Attribute<'_>) -> Range<usize> {
        let offset = |piece: &str| piece.as_ptr().addr() - self.source.as_ptr().addr();
        let start = self.source[..offset(attribute.key.0)].trim_ascii_end().len();
        start..offset(&attribute.value) + attribute.value.len() + 1
    }

    pub fn parsed<T: FromStr>(self, attribute: &str) -> Option<T> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    pub fn flag(self, attribute: &str) -> bool {
        matches!(self.attribute(attribute).as_deref(), Some("1" | "true"))
    }

    /// The value of `r:id`, under any prefix.
    pub fn relationship_id(self) -> Option<Cow<'a, str>> {
        self.attribute(self.raw_attributes().find(|attribute| attribute.key.0.ends_with(":id"))?.key.0)
    }

    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        Search::new(self.source, self.inside_span(), None)
    }

    /// `None` unless the inside is well-formed.
    pub fn sound_children(self) -> Option<Vec<Element<'a>>> {
        let (mut search, mut children) = (Search::new(self.source, self.inside_span(), None), Vec::new());
        while let Some(at) = search.advance().ok()? {
            children.push(Element { at, ..self });
        }
        let end = children.last().map_or(self.at.inside_start, |last| last.at.end);
        // An element that is never closed ends the search as the end of the text does.
        let mut tags = self.source[end..self.at.inside_end].split('<').skip(1);
        tags.next().is_none_or(|tag| tag.starts_with(['!', '?'])).then_some(children)
    }

    pub fn children_named(self, name: &'a str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Element<'a>> {
        self.children().find(|child| child.name() == name)
    }

    /// The children of the child of this name.
    pub fn items_of(self, list: &str) -> impl Iterator<Item = Element<'a>> + use<'a> {
        self.child(list).into_iter().flat_map(Self::children)
    }

    /// The outermost elements of this name, at any depth.
    pub fn descendants(self, name: &'a str) -> impl Iterator<Item = Element<'a>> {
        Search::new(self.source, self.inside_span(), Some(name))
    }

    /// All the text inside, at any depth.
    pub fn text(self) -> String {
        let mut reader = Reader::from_str(self.markup());
        let mut text = String::new();
        loop {
            match reader.read_event() {
                Ok(Event::Text(piece)) => text += &piece.xml10_content(),
                Ok(Event::CData(piece)) => text += &piece.xml10_content(),
                Ok(Event::GeneralRef(entity)) => text += &unescape(&format!("&{};", &*entity)).unwrap_or_default(),
                Ok(Event::Eof) | Err(_) => return text,
                Ok(_) => {}
            }
        }
    }
}

fn unescaped(raw: Cow<'_, str>) -> Option<Cow<'_, str>> {
    Some(if raw.contains('&') { unescape(&raw).ok()?.into_owned().into() } else { raw })
}

/// Finds elements in a stretch of text, skipping the inside of each one found.
struct Search<'a> {
    source: &'a str,
    reader: Reader<&'a [u8]>,
    offset: usize,
    wanted: Option<&'a str>,
}

impl<'a> Search<'a> {
    fn new(source: &'a str, stretch: Range<usize>, wanted: Option<&'a str>) -> Self {
        // The reader would drop a leading byte order mark without counting it.
        let text = source[stretch.clone()].trim_start_matches('\u{feff}');
        Self { source, reader: Reader::from_str(text), offset: stretch.end - text.len(), wanted }
    }

    fn cursor(&self) -> usize {
        self.offset + self.reader.buffer_position() as usize
    }

    fn advance(&mut self) -> quick_xml::Result<Option<Position>> {
        loop {
            let start = self.cursor();
            let (tag, has_inside) = match self.reader.read_event()? {
                Event::Start(tag) => (tag, true),
                Event::Empty(tag) => (tag, false),
                Event::Eof => return Ok(None),
                _ => continue,
            };
            if has_inside {
                self.jump_over_cells(&tag);
            }
            if self.wanted.is_some_and(|name| tag.local_name().as_ref() != name) {
                continue;
            }
            let inside_start = start + tag.len() + if has_inside { 2 } else { 3 };
            let inside_end = if has_inside { self.close()? } else { Some(inside_start) };
            let name_end = start + 1 + tag.name().0.len();
            let end = self.cursor();
            return Ok(inside_end.map(|inside_end| Position { start, name_end, inside_start, inside_end, end }));
        }
    }

    /// Reads through the end tag of the open element, and tells where that tag began.
    fn close(&mut self) -> quick_xml::Result<Option<usize>> {
        let mut depth = 0_usize;
        loop {
            let start = self.cursor();
            match self.reader.read_event()? {
                Event::Start(tag) => {
                    depth += 1;
                    self.jump_over_cells(&tag);
                }
                Event::End(_) if depth == 0 => return Ok(Some(start)),
                Event::End(_) => depth -= 1,
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    /// Moves to the end tag of `sheetData` or a row by searching bytes, which is many times quicker than parsing them.
    fn jump_over_cells(&mut self, tag: &BytesStart) {
        if !matches!(tag.local_name().as_ref(), "sheetData" | "row" | "table-row") {
            return;
        }
        let rest = *self.reader.get_ref();
        let Some(length) = memmem::find(rest, ["</", tag.name().0].concat().as_bytes()) else { return };
        // In a comment, a CDATA section or an instruction, the end tag may be mere text. It may also be an inner table's.
        let may_mislead = memchr2_iter(b'!', b'?', &rest[..length]).any(|mark| rest[..mark].ends_with(b"<"))
            || tag.local_name().as_ref() == "table-row" && INNER_ROW.find(&rest[..length]).is_some();
        if !may_mislead {
            *self.reader.get_mut() = &rest[length..];
            self.offset += length;
        }
    }
}

impl<'a> Iterator for Search<'a> {
    type Item = Element<'a>;

    fn next(&mut self) -> Option<Element<'a>> {
        Some(Element { source: self.source, at: self.advance().ok()?? })
    }
}
