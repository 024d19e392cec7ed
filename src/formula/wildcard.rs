//! Excel's wildcards: `*` for any run of characters, `?` for one, and `~` to take the next literally.

use super::coerce::fold_case;

/// Characters to match in a row, where `None` matches any.
type Run = Vec<Option<char>>;

/// A pattern that ignores case. Each run takes the earliest place it fits, so matching never backtracks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pattern {
    first: Run,
    /// What follows each `*`.
    later: Vec<Run>,
}

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let mut parsed = Self::default();
        let mut letters = pattern.chars().map(fold_case);
        while let Some(letter) = letters.next() {
            let run = parsed.later.last_mut().unwrap_or(&mut parsed.first);
            match letter {
                '*' => parsed.later.push(Run::new()),
                '?' => run.push(None),
                '~' => run.push(letters.next().or(Some('~'))),
                _ => run.push(Some(letter)),
            }
        }
        parsed
    }

    /// Whether the pattern covers the whole text.
    pub fn matches(&self, text: &str) -> bool {
        let Some(rest) = strip_run(&self.first, text) else { return false };
        let Some((last, middle)) = self.later.split_last() else { return rest.is_empty() };
        skip_runs(middle, rest).is_some_and(|rest| fits(last.iter().rev(), &mut rest.chars().rev()))
    }

    /// The byte offset of the first match within the text.
    pub fn find(&self, text: &str) -> Option<usize> {
        let (start, rest) = find_run(&self.first, text)?;
        skip_runs(&self.later, rest).map(|_| start)
    }
}

fn fits<'a>(mut run: impl Iterator<Item = &'a Option<char>>, letters: &mut impl Iterator<Item = char>) -> bool {
    run.all(|wanted| letters.next().is_some_and(|letter| wanted.is_none_or(|wanted| wanted == fold_case(letter))))
}

fn strip_run<'a>(run: &Run, text: &'a str) -> Option<&'a str> {
    let mut letters = text.chars();
    fits(run.iter(), &mut letters).then_some(letters.as_str())
}

/// Where the run first fits, and the text after it.
fn find_run<'a>(run: &Run, text: &'a str) -> Option<(usize, &'a str)> {
    (0..=text.len()).find_map(|start| Some((start, strip_run(run, text.get(start..)?)?)))
}

fn skip_runs<'a>(runs: &[Run], text: &'a str) -> Option<&'a str> {
    runs.iter().try_fold(text, |rest, run| Some(find_run(run, rest)?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_whole_texts_in_any_case() {
        for (pattern, text) in
            [("", ""), ("*", ""), ("s*D", "Sword"), ("?pée", "ÉPÉE"), ("*a*b", "abab"), ("~*~~", "*~")]
        {
            assert!(Pattern::new(pattern).matches(text), "{pattern}");
        }
        for (pattern, text) in [("", "a"), ("?", ""), ("a*a", "a"), ("or", "Sword"), ("~?", "a"), ("*b*b", "ab")] {
            assert!(!Pattern::new(pattern).matches(text), "{pattern}");
        }
        assert!(!Pattern::new(&("*a".repeat(100) + "b")).matches(&"a".repeat(5000)));
    }

    #[test]
    fn finds_the_first_match() {
        assert_eq!(Pattern::new("O*d").find("a word of gold"), Some(3));
        assert_eq!(Pattern::new("d*w").find("a word"), None);
    }
}
