//! The look of each kind of cell.

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder};

pub const INK: u32 = 0x262626;
pub const MUTED: u32 = 0x595959;
pub const LINE: u32 = 0xD9D9D9;

/// Highlights, in hues that the colour key does not use.
pub const CHOSEN: u32 = 0xD9C2EC;
pub const BROKEN: u32 = 0xFFB3BA;

pub const INPUT: Style = Style::value(0xDDEBF7);
pub const DECISION: Style = Style::value(0xFFFF99);
pub const TARGET: Style = Style { bold: true, ..Style::value(0xF8B880) };
pub const RULE: Style = Style::value(0xC6E0B4).centred();
pub const CALCULATION: Style = Style::value(0xF2F2F2);
pub const SIGN: Style = Style::value(0xFFFFFF).centred();
pub const LABEL: Style = Style { fill: None, ..CALCULATION.left() };
pub const HEADING: Style = Style { bold: true, ink: 0xFFFFFF, wrapped: true, ..Style::value(0x404040).centred() };
pub const REMARK: Style = Style { ink: MUTED, ruled: false, ..LABEL };

#[derive(Clone, Copy)]
pub struct Style {
    fill: Option<u32>,
    ink: u32,
    bold: bool,
    ruled: bool,
    wrapped: bool,
    align: FormatAlign,
    number_format: &'static str,
}

impl Style {
    const fn value(fill: u32) -> Self {
        let align = FormatAlign::Right;
        Self { fill: Some(fill), ink: INK, bold: false, ruled: true, wrapped: false, align, number_format: "General" }
    }

    pub const fn left(self) -> Self {
        Self { align: FormatAlign::Left, ..self }
    }

    pub const fn centred(self) -> Self {
        Self { align: FormatAlign::Center, ..self }
    }

    pub const fn shown_as(self, number_format: &'static str) -> Self {
        Self { number_format, ..self }
    }

    pub fn format(self) -> Format {
        let mut format = Format::new()
            .set_font_color(self.ink)
            .set_align(self.align)
            .set_align(FormatAlign::VerticalCenter)
            .set_num_format(self.number_format);
        if let Some(fill) = self.fill {
            format = format.set_background_color(fill);
        }
        if self.ruled {
            format = format.set_border(FormatBorder::Thin).set_border_color(LINE);
        }
        if self.ruled && self.align == FormatAlign::Left {
            format = format.set_indent(1);
        }
        if self.bold {
            format = format.set_bold();
        }
        if self.wrapped { format.set_text_wrap() } else { format }
    }
}
