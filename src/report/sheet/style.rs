//! The report's colours and formats, and the room that text in them needs.

use rust_xlsxwriter::utility::cell_autofit_width;
use rust_xlsxwriter::{Color, FontScheme, Format, FormatAlign, FormatBorder};
use unicode_width::UnicodeWidthChar;

use crate::report::block::{Content, Tone};
use crate::report::text;

pub const FONT: &str = "Calibri";
pub const INK: Color = Color::RGB(0x1F2933);
pub const GREY: Color = Color::RGB(0x66717E);
pub const RULE: Color = Color::RGB(0xDDE2E8);
pub const NAVY: Color = Color::RGB(0x1F3A5F);
pub const BLUE: Color = Color::RGB(0x3F7CBF);
pub const AMBER: Color = Color::RGB(0xE59A2F);
pub const RED: Color = Color::RGB(0xB3261E);
pub const GREEN: Color = Color::RGB(0x63BE7B);
pub const WHITE: Color = Color::RGB(0xFFFFFF);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Title,
    Model,
    Verdict,
    Section,
    Caption,
    Heading,
    Body,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Digits {
    Text,
    Exponent,
    Fixed(usize),
    Signed(usize),
    Percent(usize),
}

/// All that decides a cell's format.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    role: Role,
    tone: Tone,
    right_aligned: bool,
    digits: Digits,
}

impl Look {
    pub fn new(role: Role, tone: Tone, right_aligned: bool, content: &Content) -> Self {
        let (digits, tone) = match *content {
            Content::Empty => (Digits::Text, Tone::Plain),
            Content::Text(_) => (Digits::Text, tone),
            Content::Number(number) => (text::decimals(number).map_or(Digits::Exponent, Digits::Fixed), tone),
            Content::Change(change) => (text::decimals(change).map_or(Digits::Exponent, Digits::Signed), tone),
            Content::Share(share) => (Digits::Percent(text::percent_decimals(share)), tone),
        };
        Self { role, tone, right_aligned, digits }
    }

    /// In points.
    fn font_size(self) -> f64 {
        match self.role {
            Role::Title => 20.0,
            Role::Model => 14.0,
            Role::Verdict | Role::Section => 13.0,
            Role::Caption | Role::Heading => 10.0,
            Role::Body => 11.0,
        }
    }

    fn is_bold(self) -> bool {
        self.tone == Tone::Strong || !matches!(self.role, Role::Verdict | Role::Caption | Role::Body)
    }

    pub fn format(self) -> Format {
        let (ink, fill) = match (self.role, self.tone) {
            (Role::Title | Role::Section, _) => (NAVY, None),
            (Role::Model, _) => (WHITE, Some(NAVY)),
            (Role::Heading, _) => (NAVY, Some(Color::RGB(0xE8EDF3))),
            (_, Tone::Plain) => (INK, None),
            (_, Tone::Quiet) => (GREY, None),
            (_, Tone::Strong) => (INK, Some(Color::RGB(0xFFF9DB))),
            (_, Tone::Good) => (Color::RGB(0x17602F), Some(Color::RGB(0xE3F4E7))),
            (_, Tone::Caution) => (Color::RGB(0x80480A), Some(Color::RGB(0xFDEBD0))),
            (_, Tone::Bad) => (RED, Some(Color::RGB(0xFBE4E2))),
        };
        // With a scheme, the theme of the user's workbook would change the font, and so the room that text needs.
        let mut format = Format::new().set_font_name(FONT).set_font_scheme(FontScheme::None);
        format = format.set_font_size(self.font_size()).set_font_color(ink);
        format = format.set_align(if self.right_aligned { FormatAlign::Right } else { FormatAlign::Left });
        format = format.set_align(FormatAlign::VerticalCenter);
        if self.is_bold() {
            format = format.set_bold();
        }
        if let Some(fill) = fill {
            format = format.set_background_color(fill);
        }
        if self.role == Role::Body {
            format = format.set_border_bottom(FormatBorder::Thin).set_border_bottom_color(RULE);
        }
        let fixed = |decimals| if decimals == 0 { "#,##0".into() } else { format!("#,##0.{}", "0".repeat(decimals)) };
        let code = match self.digits {
            // The prefix keeps a label such as =1+1 text even when its cell is edited.
            Digits::Text => return format.set_indent(1).set_text_wrap().set_quote_prefix(),
            Digits::Exponent => "0.000E+00_W".into(),
            Digits::Fixed(decimals) => fixed(decimals) + "_W",
            Digits::Signed(decimals) => format!("+{0}_W;-{0}_W;0_W", fixed(decimals)),
            Digits::Percent(decimals) => fixed(decimals) + "%_W",
        };
        // On the right the margin is the width of a W, since LibreOffice loses an indent there between numbers.
        format.set_indent(u8::from(!self.right_aligned)).set_num_format(code).set_shrink()
    }

    /// The pixels of height that the text needs when wrapped in a cell this wide. Excel does not fit merged cells.
    pub fn height(self, text: &str, width: u32) -> u32 {
        const INDENT_AND_MARGINS: f64 = 15.0;
        // Other programs, and other zoom levels, set text a little wider.
        let scale = self.font_size() / 11.0 * if self.is_bold() { 1.05 } else { 1.02 };
        let room = (f64::from(width) - INDENT_AND_MARGINS) / scale;
        let (mut lines, mut used) = (1.0, 0.0);
        for word in text.split_inclusive(' ') {
            let length = pixels(word.trim_end());
            if used > 0.0 && used + length > room {
                (lines, used) = (lines + 1.0, 0.0);
            }
            lines += (length / room).floor();
            used += length % room + pixels(" ");
        }
        let padding = if self.role == Role::Verdict { 18.0 } else { 5.0 };
        (lines * self.font_size() * 1.7 + padding) as u32
    }
}

/// A user's number format with the margin that the report's own have, unless it is too intricate to extend.
pub fn with_margin(code: &str) -> String {
    if code.contains(['"', '\\', '_', '*']) {
        return code.into();
    }
    code.split(';').map(|section| format!("{section}_W")).collect::<Vec<_>>().join(";")
}

/// The width in 11-point Calibri.
fn pixels(word: &str) -> f64 {
    const CELL_PADDING: u32 = 7;
    // The library counts a full-width character as an ordinary one.
    let wide = word.chars().filter(|character| character.width() == Some(2)).count();
    f64::from(cell_autofit_width(word).saturating_sub(CELL_PADDING)) + 8.0 * wide as f64
}
