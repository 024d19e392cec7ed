//! Finding a workbook's models: flags first, then a saved Solver model, then colours.

use super::decisions::lock;
use super::finish::finish;
use super::flags::{self, Flags};
use super::locate::sheet_named;
use super::reading::{Draft, Reading};
use super::regions::list_cells;
use super::sources::Sources;
use super::{Model, ModelError, Target, audit, balancing, remarks, sweeps};
use crate::formula::{CellSet, Contents, Formulas};
use crate::options::{Goal, Options, Source};
use crate::workbook::CellId;

#[derive(Debug)]
pub struct Findings {
    /// From `--set`.
    pub contents: Contents,
    /// In the order in which to solve them.
    pub models: Vec<Result<Model, Broken>>,
    /// Coloured cells that were ignored, and likely slips.
    pub remarks: Vec<String>,
}

/// A model that cannot be solved, though the workbook's others may be.
#[derive(Debug, Clone)]
pub struct Broken {
    pub sheet: u32,
    pub source: Source,
    pub error: ModelError,
    pub target: Option<Target>,
}

/// The models of a workbook. `teach` asks for remarks.
pub fn find(formulas: &Formulas, options: &Options, teach: bool) -> Result<Findings, ModelError> {
    let workbook = formulas.workbook;
    let sheet = options.sheet.as_ref().map(|name| sheet_named(workbook, name)).transpose();
    let sheet = sheet.map_err(|error| ModelError(format!("--sheet: {error}")))?;
    let sources = Sources::new(workbook, options.from);

    let (home, guess) = sheet.map_or_else(|| sources.home(formulas, options), |sheet| (Ok(sheet), None));
    let target = flags::target(formulas, options, &home)?;
    let home = sheet.or(target.map(|target| target.sheet)).map_or(home, Ok);
    let contents = flags::contents(formulas, options, &home)?;
    let reading = Reading::new(formulas, &contents);
    let mut flags = Flags::read(&reading, options, &home)?;
    (flags.sheet, flags.target) = (sheet, target);

    let (mut drafts, others): (Vec<_>, Vec<_>) = (sources.drafts(&reading, &flags)?.into_iter())
        .partition(|draft| target.is_some() || sheet.is_none_or(|sheet| draft.sheet == sheet));
    let is_wanted = |own: u32| sheet.is_none_or(|sheet| sheet == own);
    if drafts.is_empty() {
        return Err(remarks::no_model(&reading, &flags, options.from, &others));
    }
    check_flags(&reading, &flags, &drafts)?;
    let remarks = match teach && !flags.ignores_fills {
        true => remarks::teach(&reading, &flags, &drafts, &others, &|own| is_wanted(own) && sources.is_coloured(own)),
        false => Vec::new(),
    };
    sources.warn_of_both(&reading, &mut drafts);
    let tries = match !flags.ignores_fills && drafts.iter().any(|draft| draft.source != Source::Solver) {
        true => sweeps::tries(&reading, &|own| sources.is_coloured(own)),
        false => sweeps::Tries::new(),
    };
    for draft in &mut drafts {
        draft.warnings.extend(guess.clone().filter(|_| !options.target.iter().any(|text| text.contains('!'))));
        apply_locks(&reading, &flags, &contents, draft);
    }
    audit::add_doubts(&reading, &flags, &contents, (&mut drafts, &others), &|own| sources.is_coloured(own));
    let mut marks = balancing::Marks::of(&reading, &flags, &|own| sources.is_coloured(own));
    let mut models = Vec::new();
    for mut draft in drafts {
        let sweeps = sweeps::of_model(&reading, &flags, &tries, &mut draft)?;
        let balancing = marks.balancing(&reading, &flags, &sweeps, &mut draft)?;
        models.push(finish(&reading, &flags, draft, sweeps).map(|model| Model { balancing, ..model }));
    }
    // A mark may be for a model that was left out, or could not be read.
    let has_every_model = others.is_empty() && models.iter().all(Result::is_ok);
    if let Some(Ok(first)) = models.first_mut().filter(|_| has_every_model) {
        first.doubts.extend(marks.leftovers(&reading));
    }
    Ok(Findings { contents, models, remarks })
}

/// Refuses flags that would otherwise do nothing.
fn check_flags(reading: &Reading, flags: &Flags, drafts: &[Draft]) -> Result<(), ModelError> {
    if drafts.iter().any(|draft| draft.error.is_some()) {
        return Ok(());
    }
    if flags.goal.is_some_and(|goal| goal != Goal::Satisfy) && drafts.iter().all(|draft| draft.target.is_none()) {
        let sheet = drafts.first().map_or("", |draft| &reading.workbook.sheet(draft.sheet).name);
        return Err(ModelError(format!(
            "A goal was given, but sheet {sheet} has no target. Colour a formula orange, or pass --target."
        )));
    }
    if let Some(saved) = drafts.iter().find(|draft| draft.source == Source::Solver && !flags.goals.is_empty()) {
        let sheet = &reading.workbook.sheet(saved.sheet).name;
        return Err(ModelError(format!(
            "--goal does not apply to the Solver model saved on sheet {sheet}. Pass --from colours or --from flags."
        )));
    }
    let locked = flags.locked.as_slice();
    if !locked.is_empty() && !drafts.iter().flat_map(Draft::cells).any(|cell| flags.locked.contains(cell)) {
        let cells = list_cells(reading.workbook, locked);
        return Err(ModelError(format!("--lock: there is no decision in {cells}. Name cells that are being decided.")));
    }
    let mut labels: Vec<&String> = flags.rules.iter().map(|rule| &rule.label).collect();
    labels.dedup();
    let is_used =
        |label: &&String| drafts.iter().flat_map(|draft| &draft.constraints).any(|used| used.label == **label);
    labels.into_iter().find(|label| !is_used(label)).map_or(Ok(()), |rule| {
        Err(ModelError(format!("--rule {rule}: it depends on no decision. Check its cells, and their sheet.")))
    })
}

/// A decision that is `--set` is locked too, or the copy would not hold the new value.
fn apply_locks(reading: &Reading, flags: &Flags, contents: &Contents, draft: &mut Draft) {
    let is_set = |cell: &CellId| contents.contains_key(cell) && !flags.locked.contains(*cell);
    let set: Vec<CellId> = draft.cells().into_iter().filter(is_set).collect();
    if !set.is_empty() {
        let cells = list_cells(reading.workbook, &set);
        draft.warnings.push(format!("{cells}: this decision was locked at the value that --set gives it."));
    }
    // A saved permutation may include cells that are no decisions.
    let decided = CellSet::new(draft.cells());
    let fixed = draft.groups.iter().flatten().copied().filter(|&cell| !decided.contains(cell));
    lock(reading, &CellSet::new(fixed.chain(set).chain(flags.locked.as_slice().iter().copied()).collect()), draft);
}
