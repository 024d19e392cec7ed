//! Finding the margin to balance a game within, and the inputs that a patch may change.

use super::Studies;
use crate::formula::{CellSet, general_format};
use crate::graph::op;
use crate::model::find::colours::rules_without_decisions;
use crate::model::find::decisions::Validations;
use crate::model::find::patterns::decide_tunables;
use crate::model::find::{Context, Draft};
use crate::model::parts::{Allowed, Balancing, Domain, Doubt, ModelError, Side, Tunable, as_number};
use crate::model::sheet::doubts;
use crate::model::sheet::reading::Reading;
use crate::model::sheet::regions::list_cells;
use crate::model::words::{Clause, DomainWords};
use crate::options::Source;
use crate::workbook::{CellId, Value};

/// A range with more values is tuned in round steps.
const MOST_VALUES: f64 = 10_000.0;
/// A continuous range has from this many steps to ten times as many.
const FEWEST_STEPS: f64 = 100.0;
const MOST_TUNABLES: usize = 1000;

/// What a label or a flag says of an input to tune.
struct Range {
    /// The cell that holds the words, or whose note does.
    place: CellId,
    words: DomainWords,
    /// An item that was not understood, or may have been misread.
    unclear: Option<String>,
}

impl Studies<'_, '_> {
    /// Does nothing unless the model has a margin.
    pub fn add_balancing(&self, number: usize, draft: &mut Draft) -> Result<(), ModelError> {
        let Context { reading, request, .. } = self.context;
        if draft.error.is_some() {
            return Ok(());
        }
        let of_metagame = draft.model.tuning.metagames.iter().find_map(|metagame| metagame.margin);
        let margin = of_metagame.or_else(|| request.margin.or(noted_margin(self.context, draft)));
        let cells = CellSet::new((self.tuned.read_by)(number));
        let Some(margin) = margin else {
            let first =
                cells.as_slice().first().filter(|_| draft.model.source != Source::Solver || !request.tuned.is_empty());
            let doubt = first.map(|&first| without_margin(reading, draft, first, &cells));
            draft.model.doubts.extend(doubt);
            return Ok(());
        };
        refuse_other_roles(reading, &cells, draft)?;
        let validations = Validations::over(reading, &cells);
        let (mut tunables, mut ranges, mut findings) = (Vec::new(), Vec::new(), Vec::<(CellId, String)>::new());
        for &cell in cells.as_slice() {
            let Some(range) = self.range_of(cell) else { continue };
            let mut allowed = Allowed::new(cell);
            allowed.restate_in(reading, &range.words);
            allowed.obey(reading, &validations)?;
            let (tunable, finding) = tunable(reading, &allowed, &range)?;
            ranges.extend(tunable.is_some().then_some(allowed));
            tunables.extend(tunable);
            if findings.iter().all(|(place, _)| *place != range.place) {
                findings.extend(finding.map(|finding| (range.place, finding)));
            }
        }
        draft.model.doubts.extend(doubts::few(reading.workbook, findings, |finding| finding));
        let limits = draft.model.decisions.iter().flat_map(|decision| decision.allowed.sources());
        let limits: Vec<_> = limits.flat_map(|side| reading.reads(&side)).collect();
        let moves_domains = !reading.trace(limits).read_among(&cells).as_slice().is_empty();
        keep_rules(self.context, &CellSet::new(tunables.iter().map(|tunable| tunable.cell).collect()), draft);
        let balancing = Balancing { margin, tunables, moves_domains };
        if of_metagame.is_some() {
            return decide_tunables(reading, balancing, ranges, draft);
        }
        draft.model.balancing = Some(balancing);
        Ok(())
    }

    fn range_of(&self, cell: CellId) -> Option<Range> {
        let Context { reading, marks, request } = self.context;
        if let Some((_, words)) = request.tuned.iter().rfind(|(own, _)| *own == cell) {
            return Some(Range { place: cell, words: words.clone(), unclear: None });
        }
        let (first, label) = (self.tuned.marks.get(&cell)?, reading.labels.of(cell));
        let (mut range, is_name) =
            (Range { place: first.place(), words: DomainWords::default(), unclear: None }, |name: &str| {
                label.cell_named(name).is_some()
            });
        let in_percent = label.end_without_percent(marks.beside(first).flat_map(|mark| mark.item.clauses())).is_some();
        for mark in marks.beside(first) {
            mark.take(&label, |clause| {
                *clause == Clause::Tune
                    || range.words.add(&if in_percent { clause.as_percent() } else { clause.clone() })
            });
            if mark
                .item
                .read(&is_name)
                .map_or_else(|| mark.item.looks_meant(&is_name), |phrase| phrase.caveat.is_some())
                || mark.untaken().any(|clause| matches!(clause, Clause::Shape(_) | Clause::Meta))
            {
                range.unclear.get_or_insert_with(|| mark.item.text.clone());
                mark.settle();
            }
        }
        Some(range)
    }
}

/// Makes a constraint of each sign and green rule that a tuned number reaches, so that no patch breaks it.
fn keep_rules(context: Context, tuned: &CellSet, draft: &mut Draft) {
    let reading = context.reading;
    for rule in rules_without_decisions(context, tuned) {
        match (reading.holds(&rule.condition), rule.cell) {
            (Some(false), Some(cell)) => {
                let name = reading.spelled(cell, &rule.label);
                let text = format!(
                    "{name} is broken before any patch, so the patch was not held to it. Mend it, and run again."
                );
                draft.model.doubts.push(reading.doubt(cell, text));
            }
            _ => draft.model.constraints.push(rule),
        }
    }
}

fn noted_margin(Context { reading, marks, .. }: Context, draft: &mut Draft) -> Option<f64> {
    let target = draft.target.filter(|_| draft.model.source != Source::Solver)?;
    let (label, mut amount) = (reading.labels.of(target), None);
    for mark in marks.on(&label) {
        mark.take(&label, |clause| matches!(clause, Clause::Balance(own) if amount.get_or_insert(own.clone()) == own));
    }
    let amount = amount?;
    let margin = as_number(&reading.value(&reading.side(target, &amount)?)?)?;
    if (0.0..1.0).contains(&margin) || (amount.is_percent() && margin >= 0.0) {
        return Some(margin);
    }
    let (address, margin) = (reading.address(target), general_format(margin));
    let text = format!(
        "{address} says \"balance {margin}\", which is no share, so nothing was balanced. Write it like balance 3%."
    );
    draft.model.doubts.push(reading.doubt(target, text));
    None
}

fn without_margin(reading: &Reading, draft: &Draft, first: CellId, cells: &CellSet) -> Doubt {
    let target = draft.target.filter(|_| draft.model.tuning.metagames.is_empty());
    let remedy = match target {
        Some(target) => format!("balance 3% in a note on {}", reading.address(target)),
        None if draft.model.tuning.metagames.is_empty() => "balance 3% in a note on the target".into(),
        None => "(meta, balance 3%) over the shares".into(),
    };
    let text = format!(
        "{}: this is marked to be tuned, but there is no margin to balance within, so it was left alone. \
         Write {remedy}, or pass --balance 3%.",
        list_cells(reading.workbook, cells.as_slice())
    );
    reading.doubt(target.unwrap_or(first), text)
}

fn refuse_other_roles(reading: &Reading, cells: &CellSet, draft: &Draft) -> Result<(), ModelError> {
    if cells.as_slice().len() > MOST_TUNABLES {
        let cells = list_cells(reading.workbook, cells.as_slice());
        return Err(ModelError(format!("{cells} are over {MOST_TUNABLES} numbers to tune. Tune fewer at a time.")));
    }
    let mut others = draft.cells().into_iter().chain(draft.model.sweeps.iter().map(|sweep| sweep.cell));
    match others.find(|&cell| cells.contains(cell)) {
        Some(cell) => Err(ModelError(format!(
            "{} cannot be tuned, as it is a decision or is swept. Give it one of these roles only.",
            reading.address(cell)
        ))),
        None => Ok(()),
    }
}

/// `None` where there is only the present value to choose. Also gives the text of a doubt, if there is one.
fn tunable(
    reading: &Reading,
    allowed: &Allowed,
    range: &Range,
) -> Result<(Option<Tunable>, Option<String>), ModelError> {
    let (cell, label) = (allowed.cell, reading.labels.shown(allowed.cell));
    let (name, place) = (reading.spelled(cell, &label), reading.address(range.place));
    let Some(Value::Number(present)) = reading.value(&Side::Cell(cell)) else {
        return Err(ModelError(format!(
            "{name} cannot be tuned, as it holds no number. Type its present value there."
        )));
    };
    let domain = allowed.domain(&mut reading.engine.borrow_mut());
    let Some((domain, (mut values, is_coarse))) =
        domain.ok().and_then(|domain| Some((domain.clone(), values(&domain, present)?)))
    else {
        let finding = format!(
            "{place} gives no range with two ends to tune {name} in, so it was left alone. \
             Write it like (tune 5-25, whole) or (tune ±30%, step 5)."
        );
        return Ok((None, Some(finding)));
    };
    let is_within = match domain {
        Domain::Numbers { low, high, .. } => op::subtract(present, low) >= 0.0 && op::subtract(high, present) >= 0.0,
        Domain::Amounts(_) => true,
        _ => values.contains(&present),
    };
    let finding = match &range.unclear {
        Some(item) => Some(format!(
            "{place}: \"{item}\" may not have been read as meant. {name} was tuned as {domain}. \
             Write it like (tune 5-2500, whole)."
        )),
        None if !is_within => Some(format!(
            "{name} holds {}, which is outside the range that it is tuned in: {domain}. It may keep that value, or \
             move into the range. Widen the range in {place}.",
            general_format(present)
        )),
        None => None,
    };
    values.retain(|&value| op::subtract(value, present) != 0.0);
    let start = values.partition_point(|&value| value < present);
    values.insert(start, present);
    Ok(((values.len() > 1).then_some(Tunable { cell, label, values, start, is_coarse }), finding))
}

/// A domain's numbers in order, and whether some were left out. `None` if they do not end.
fn values(domain: &Domain, present: f64) -> Option<(Vec<f64>, bool)> {
    let (low, high, step) = match *domain {
        Domain::Binary { .. } => return Some((vec![0.0, 1.0], false)),
        Domain::List(ref options) | Domain::Amounts(ref options) => {
            let mut numbers: Vec<f64> = options.iter().filter_map(as_number).collect();
            numbers.sort_by(f64::total_cmp);
            return Some((numbers, false));
        }
        Domain::Numbers { low, high, .. } if !(high - low).is_finite() => return None,
        Domain::Numbers { low, high, .. } if low == high => return Some((vec![low], false)),
        Domain::Numbers { low, high, whole, step } => (low, high, step.or(whole.then_some(1.0))),
    };
    let round_step = |width: f64| 10f64.powf((width / FEWEST_STEPS).log10().floor());
    let (origin, stride) = match step {
        Some(step) if (high - low) / step <= MOST_VALUES => (low, step),
        Some(step) => (low + step * ((present - low) / step).round(), step * round_step((high - low) / step)),
        None => (present.clamp(low, high), round_step(high - low)),
    };
    let first = -op::floor((origin - low) / stride);
    let count = op::floor((high - origin) / stride) - first;
    let value = |index: u32| op::to_fifteen_digits(op::add(origin, (first + f64::from(index)) * stride));
    Some(((0..=count as u32).map(value).collect(), step != Some(stride)))
}
