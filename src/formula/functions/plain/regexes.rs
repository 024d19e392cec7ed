//! Regular expressions, each compiled once.

use std::cell::RefCell;
use std::rc::Rc;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

const MOST_REMEMBERED: usize = 256;

/// What a formula is said to use when its pattern does not compile. Excel's patterns can do more than these.
pub const UNREADABLE: &str = "a regular expression that is faulty, looks around or refers back";

type ByText = FxHashMap<Box<str>, Option<Rc<Regex>>>;

thread_local! {
    /// By whether they ignore case.
    static COMPILED: RefCell<[ByText; 2]> = RefCell::default();
}

pub fn compiled(pattern: &str, ignore_case: bool) -> Option<Rc<Regex>> {
    COMPILED.with_borrow_mut(|compiled| {
        let compiled = &mut compiled[usize::from(ignore_case)];
        if let Some(known) = compiled.get(pattern) {
            return known.clone();
        }
        if compiled.len() >= MOST_REMEMBERED {
            compiled.clear();
        }
        let regex = RegexBuilder::new(pattern).case_insensitive(ignore_case).build().ok().map(Rc::new);
        compiled.insert(pattern.into(), regex.clone());
        regex
    })
}
