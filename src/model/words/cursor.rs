//! A position in a label's text, and the words and numbers that can be read there.

use super::lexicon::Word;

/// Why a number that was read may not be the one meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caveat {
    /// As `1.000`, `2m` and `1-5k` can.
    TwoReadings,
    /// The word after it was taken for a unit, but might change its meaning.
    UnknownUnit,
}

impl Caveat {
    /// Follows the text in question.
    pub fn clause(self) -> &'static str {
        match self {
            Self::TwoReadings => "has a number that can be read in two ways",
            Self::UnknownUnit => "has a word that was taken for a unit, and so ignored",
        }
    }
}

/// A number as a label has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Figure {
    /// 0.2 for `20%`, and 1500 for `1.5k`.
    pub value: f64,
    /// The power of ten that its suffix stands for.
    pub scale: i32,
}

pub const PERCENT: i32 = -2;

impl Figure {
    pub fn is_percent(self) -> bool {
        self.scale == PERCENT
    }

    /// The same digits with another suffix. It goes through text, so that 7% is exactly 0.07.
    pub fn scaled(self, scale: i32) -> Self {
        if scale == 0 {
            return Self { scale, ..self };
        }
        Self { value: format!("{}e{scale}", self.value).parse().unwrap_or(self.value), scale }
    }
}

const SCALES: [(Word, i32); 7] = [
    (Word::Percent, PERCENT),
    (Word::Thousand, 3),
    (Word::TenThousand, 4),
    (Word::Million, 6),
    (Word::HundredMillion, 8),
    (Word::Billion, 9),
    (Word::Trillion, 12),
];
const CURRENCIES: [&str; 4] = ["$", "€", "£", "¥"];

/// A unit of the lexicon, or an English plural.
pub fn is_unit(word: &str) -> bool {
    let is_plural = word.bytes().all(|byte| byte.is_ascii_alphabetic()) && word.ends_with(['s', 'S']);
    [Word::Unit, Word::Seconds, Word::Minutes, Word::Hours].iter().any(|unit| unit.is(word))
        || (is_plural && !Word::FalseUnit.is(word))
}

/// Full-width forms as plain ones, and each run of white space as one space.
pub fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().map(fold_char).collect()
}

pub fn fold_char(character: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET).unwrap_or(character),
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '〜' | '∼' => '~',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '’' => '\'',
        _ => character,
    }
}

/// Reads [folded](fold) text from the left. What fails to match consumes nothing.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
    /// About anything that was read so far.
    pub caveat: Option<Caveat>,
}

impl<'a> Cursor<'a> {
    pub fn new(folded: &'a str) -> Self {
        Self { rest: folded, caveat: None }
    }

    pub fn rest(&self) -> &'a str {
        self.rest.trim_start()
    }

    pub fn is_done(&self) -> bool {
        self.rest().is_empty()
    }

    /// Keeps what `read` consumed only if it succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Consumes a word, if it comes next.
    pub fn eat(&mut self, word: Word) -> bool {
        word.length_in(self.rest()).map(|length| self.take(length)).is_some()
    }

    /// [`Self::eat`], for use with `?`.
    pub fn expect(&mut self, word: Word) -> Option<()> {
        self.eat(word).then_some(())
    }

    /// Consumes the first of these symbols that comes next.
    pub fn skip(&mut self, symbols: &[&str]) -> bool {
        let next = symbols.iter().find(|symbol| self.rest().starts_with(**symbol));
        next.map(|symbol| self.take(symbol.len())).is_some()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(length);
        self.rest = rest;
        taken
    }

    /// A word that stands for a unit. It may raise a caveat.
    pub fn unit(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let length = rest.find(|c: char| !c.is_alphabetic() && !"×°".contains(c)).unwrap_or(rest.len());
        let word = Some(self.take(length)).filter(|word| !word.is_empty())?;
        if !is_unit(word) {
            self.caveat.get_or_insert(Caveat::UnknownUnit);
        }
        Some(word)
    }

    /// A figure, or a small number in words.
    pub fn count(&mut self) -> Option<Figure> {
        self.figure().or_else(|| {
            self.attempt(|cursor| {
                let (spelling, length) = Word::Number.starting(cursor.rest()).max_by_key(|(_, length)| *length)?;
                cursor.take(length);
                let goes_on = [Word::Number, Word::Numeral].iter().any(|word| word.length_in(cursor.rest()).is_some());
                let figure = Figure { value: spelling.position as f64, scale: 0 };
                (!goes_on).then(|| figure.scaled(cursor.scale()))
            })
        })
    }

    /// `-1.5`, `0,5`, `$1,000`, `10 000`, `1e6`, `20%`, `1.5k` or `2 million`.
    pub fn figure(&mut self) -> Option<Figure> {
        // Most text is words, which need none of the tries below.
        if self.rest().chars().next()?.is_alphabetic() && Word::Infinity.length_in(self.rest()).is_none() {
            return None;
        }
        self.attempt(|cursor| {
            cursor.skip(&CURRENCIES);
            let sign = if cursor.skip(&["-"]) { -1.0 } else { 1.0 };
            cursor.skip(&["+"]);
            cursor.skip(&CURRENCIES);
            if cursor.eat(Word::Infinity) {
                return Some(Figure { value: sign * f64::INFINITY, scale: 0 });
            }
            let plain = Figure { value: sign * cursor.digits()?, scale: 0 };
            let figure = plain.scaled(cursor.scale());
            cursor.skip(&CURRENCIES);
            figure.value.is_finite().then_some(figure)
        })
    }

    fn digits(&mut self) -> Option<f64> {
        self.rest = self.rest();
        let mut spelled = self.digits_after("").unwrap_or_default().to_owned();
        let may_group = (1..=3).contains(&spelled.len()) && !spelled.starts_with('0');
        let groups = if may_group { self.thousands() } else { String::new() };
        spelled += &groups;
        let marks: &[&str] = if spelled.is_empty() { &["."] } else { &[".", ","] };
        if let Some(decimals) = marks.iter().find_map(|mark| self.digits_after(mark)) {
            // Nobody pads a fraction like this, but much of the world writes thousands so.
            if may_group && groups.is_empty() && decimals.len() == 3 && decimals.ends_with('0') {
                self.caveat = Some(Caveat::TwoReadings);
            }
            spelled = format!("{spelled}.{decimals}");
        }
        let exponent =
            ["e", "E", "e+", "E+", "e-", "E-"].iter().find_map(|mark| Some((mark, self.digits_after(mark)?)));
        if let Some((mark, digits)) = exponent {
            spelled = format!("{spelled}{mark}{digits}");
        }
        spelled.parse().ok()
    }

    /// The digits of the groups of three that follow, all behind the same mark.
    fn thousands(&mut self) -> String {
        for mark in [",", " ", "'", "_", "."] {
            let (mut ahead, mut digits) = (*self, String::new());
            while let Some(group) = ahead.attempt(|next| next.digits_after(mark).filter(|group| group.len() == 3)) {
                digits += group;
            }
            // One group behind a point is a fraction, unless a decimal comma follows.
            let is_fraction = mark == "." && digits.len() == 3 && { ahead }.digits_after(",").is_none();
            if !digits.is_empty() && !is_fraction {
                *self = ahead;
                return digits;
            }
        }
        String::new()
    }

    fn digits_after(&mut self, mark: &str) -> Option<&'a str> {
        let after = self.rest.strip_prefix(mark)?;
        let (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() {
            return None;
        }
        self.rest = rest;
        Some(digits)
    }

    fn scale(&mut self) -> i32 {
        match self.rest().split(|c: char| !c.is_alphabetic()).next() {
            Some("M") if self.skip(&["M"]) => 6,
            Some("B") if self.skip(&["B"]) => 9,
            // `2 m` is metres, and `2m` may be millions.
            Some("m" | "b") if !self.rest.starts_with(' ') => {
                self.caveat = Some(Caveat::TwoReadings);
                0
            }
            _ => SCALES.iter().find(|(word, _)| self.eat(*word)).map_or(0, |(_, scale)| *scale),
        }
    }
}
