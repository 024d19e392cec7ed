//! A model's target and constraints as nodes. With unknown decisions these are what is solved; with known ones they
//! fold to the numbers that check an answer.

use crate::formula::{Algebra, Comparison, Engine, Fault, Scalar, Term, parse_number};
use crate::graph::{Graph, Node, Op, Statistic};
use crate::model::{Condition, Constraint, Model, Side, Sign};
use crate::workbook::Value;

#[derive(Debug, Clone, Copy)]
pub enum Test {
    /// Between numbers, within the tolerance.
    Relation(Node, Sign, Node),
    /// A logical, exactly.
    Holds(Node),
}

pub struct Lowered {
    pub target: Option<Node>,
    /// The target in a single trial, if it is random.
    pub random_target: Option<Node>,
    /// One per constraint, and whether it is random.
    pub tests: Vec<(Test, bool)>,
}

impl Sign {
    pub fn comparison(self) -> Comparison {
        match self {
            Self::AtMost => Comparison::AtMost,
            Self::AtLeast => Comparison::AtLeast,
            Self::Equal => Comparison::Equal,
            Self::Below => Comparison::Less,
            Self::Above => Comparison::Greater,
            Self::NotEqual => Comparison::NotEqual,
        }
    }
}

/// The engine must leave `RAND` as a node.
pub fn lower(engine: &mut Engine, model: &Model) -> Result<Lowered, Fault> {
    let target = model.target.as_ref().map(|target| engine.scalar(target.cell)).transpose()?;
    let target = target.map(|target| engine.algebra.number(&target).node());
    let tests: Vec<Test> =
        model.constraints.iter().map(|constraint| test(engine, constraint)).collect::<Result<_, _>>()?;

    let graph = engine.algebra.graph.get_mut();
    let random = graph.dependents(|op| matches!(op, Op::Random(_)));
    let summary = |graph: &mut Graph, statistic, node: Node| {
        if random[node.index()] { graph.statistic(statistic, node) } else { node }
    };
    let summarise = |(test, constraint): (Test, &Constraint)| match (test, &constraint.condition) {
        (Test::Relation(left, sign, right), _) => {
            let [mean_left, mean_right] = [left, right].map(|side| summary(graph, Statistic::Mean, side));
            (Test::Relation(mean_left, sign, mean_right), random[left.index()] || random[right.index()])
        }
        (Test::Holds(holds), condition) if random[holds.index()] => {
            let share = if let Condition::Rule { share, .. } = condition { *share } else { crate::model::USUAL_SHARE };
            (Test::Relation(graph.statistic(Statistic::Mean, holds), Sign::AtLeast, graph.constant(share)), true)
        }
        _ => (test, false),
    };
    let tests = tests.into_iter().zip(&model.constraints).map(summarise).collect();
    Ok(Lowered {
        target: target.zip(model.target.as_ref()).map(|(node, target)| summary(graph, target.statistic, node)),
        random_target: target.filter(|target| random[target.index()]),
        tests,
    })
}

fn side(engine: &mut Engine, side: &Side) -> Result<Scalar, Fault> {
    match side {
        Side::Cell(cell) => engine.scalar(*cell),
        Side::Number(number) => Ok((*number).into()),
        Side::Formula(expression, position) => {
            Ok(engine.scalars(expression)?.into_iter().nth(*position).unwrap_or(Scalar::BLANK))
        }
    }
}

fn test(engine: &mut Engine, constraint: &Constraint) -> Result<Test, Fault> {
    Ok(match &constraint.condition {
        Condition::Rule { formula, expected, .. } => {
            let (result, algebra) = (side(engine, formula)?, &engine.algebra);
            Test::Holds(match expected {
                Value::Bool(true) => algebra.condition(&result).node(),
                text => algebra.compare(Comparison::Equal, &result, &Scalar::Known(text.clone())).node(),
            })
        }
        Condition::Relation(left, sign, right) => {
            let (left, right, algebra) = (side(engine, left)?, side(engine, right)?, &engine.algebra);
            if matches!(sign, Sign::Equal | Sign::NotEqual) && (may_be_words(&left) || may_be_words(&right)) {
                Test::Holds(algebra.compare(sign.comparison(), &left, &right).node())
            } else {
                Test::Relation(amount(algebra, &left).node(), *sign, amount(algebra, &right).node())
            }
        }
    })
}

fn may_be_words(scalar: &Scalar) -> bool {
    match scalar {
        Scalar::Known(Value::Text(text)) => !text.is_empty() && parse_number(text).is_none(),
        Scalar::Choice(choice) => choice.arms.iter().any(may_be_words),
        other => matches!(other, Scalar::Derived(_)),
    }
}

/// Beside a sign, a cell that shows nothing counts as 0.
fn amount<'a>(algebra: &'a Algebra, scalar: &Scalar) -> Term<'a> {
    match scalar {
        Scalar::Known(Value::Text(text)) if text.is_empty() => algebra.term(0.0),
        Scalar::Choice(choice) => algebra.over_arms(choice, |arm| amount(algebra, arm)),
        other => algebra.number(other),
    }
}
