//! What a note on the target may set in place of a flag: `alternatives 5`, `time 2 min` and `trials 5000`.

use std::time::Duration;

use super::cursor::{Cursor, fold};

const MOST_TRIALS: f64 = 1e6;
const SECONDS_PER_UNIT: [(&[&str], f64); 3] = [
    (&["seconds", "second", "secs", "sec", "s"], 1.0),
    (&["minutes", "minute", "mins", "min", "m"], 60.0),
    (&["hours", "hour", "hrs", "hr", "h"], 3600.0),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    pub alternatives: Option<usize>,
    pub time_limit: Option<Duration>,
    pub trials: Option<u32>,
    /// The items that are settings in form, but with a number that cannot be used.
    pub refused: Vec<String>,
}

impl Settings {
    /// Also gives the rest of the note.
    pub fn of_note(note: &str) -> (Self, String) {
        let mut settings = Self::default();
        let mut lines = Vec::new();
        for line in note.lines() {
            let sentences = line.split(';').flat_map(|part| part.split(". "));
            let items: Vec<&str> = sentences.flat_map(|sentence| sentence.split(", ")).collect();
            let others: Vec<&str> = items.iter().copied().filter(|item| settings.add(item).is_none()).collect();
            lines.push(if others.len() == items.len() { line.to_owned() } else { others.join(", ") });
        }
        (settings, lines.join("\n"))
    }

    /// `None` unless the whole item is a setting.
    fn add(&mut self, item: &str) -> Option<()> {
        let folded = fold(item);
        let mut cursor = Cursor::new(folded.trim_matches(['(', ')', '.', ' ']));
        let name = ["alternatives", "time limit", "time", "trials"].into_iter().find(|name| cursor.eat(&[name]))?;
        cursor.eat(&[":", "="]);
        let number = cursor.figure()?.value;
        let unit = SECONDS_PER_UNIT.iter().find(|(spellings, _)| name.starts_with("time") && cursor.eat(spellings));
        if !cursor.is_done() {
            return None;
        }
        let is_count = number >= 1.0 && number.fract() == 0.0;
        let time = Duration::try_from_secs_f64(number * unit.map_or(1.0, |(_, seconds)| *seconds)).ok();
        match name {
            "alternatives" if is_count => self.alternatives = Some(number as usize),
            "trials" if is_count && number <= MOST_TRIALS => self.trials = Some(number as u32),
            "time" | "time limit" if number > 0.0 && time.is_some() => self.time_limit = time,
            _ => self.refused.push(item.trim().to_owned()),
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_taken_out_of_a_note() {
        let (settings, rest) = Settings::of_note("Ann:\nminimise, Time 2 min; trials 5,000\nalternatives: 5.");
        let time_limit = Some(Duration::from_secs(120));
        assert_eq!(settings, Settings { alternatives: Some(5), time_limit, trials: Some(5000), refused: Vec::new() });
        assert_eq!(rest, "Ann:\nminimise\n");
        assert_eq!(Settings::of_note("trials 0").0.refused, ["trials 0"]);
        let prose = "Time 3 laps, then stop. Trials 2 and 3 were slow";
        assert_eq!(Settings::of_note(prose), (Settings::default(), prose.into()));
    }
}
