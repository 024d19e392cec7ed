//! Conditions as clauses, and as rows under guards.

use super::encode::{Encoder, Side};
use super::model::{Built, Literal, is};
use crate::graph::{Binary, Node, Op, Unary};

/// A logical node, and the truth wanted of it.
pub type Demand = (Node, bool);

impl Encoder<'_> {
    /// Whether the demand is for all of two others or for any of them, and those two.
    fn split(&self, (node, truth): Demand) -> Option<(bool, [Demand; 2])> {
        let Op::Binary(kind, a, b) = self.graph.op(node) else { return None };
        let is_conjunction = match kind {
            Binary::And | Binary::Min | Binary::Multiply => truth,
            Binary::Or | Binary::Max => !truth,
            _ => return None,
        };
        let are_logical = self.graph.range(a).is_logical() && self.graph.range(b).is_logical();
        are_logical.then(|| (is_conjunction, [a, b].map(|operand| self.without_not((operand, truth)))))
    }

    /// Whether [`Self::require`] spells the node out, and does not merely name its variable.
    pub fn is_condition(&self, node: Node) -> bool {
        matches!(self.graph.op(node), Op::Binary(kind, ..) if kind.is_comparison())
            || self.split((node, true)).is_some()
    }

    fn without_not(&self, (mut node, mut truth): Demand) -> Demand {
        while let Op::Unary(Unary::Not, opposite) = self.graph.op(node) {
            (node, truth) = (opposite, !truth);
        }
        (node, truth)
    }

    /// The demands of which all, or any, must be met.
    fn parts(&self, demand: Demand, is_conjunction: bool) -> Vec<Demand> {
        let (mut open, mut parts) = (vec![demand], Vec::new());
        while let Some(next) = open.pop() {
            match self.split(next) {
                Some((kind, [a, b]))
                    if kind == is_conjunction && (next == demand || !self.chains.is_shared(next.0)) =>
                {
                    open.extend([b, a]);
                }
                _ => parts.push(next),
            }
        }
        parts
    }

    /// Where the guard holds, the demand is met.
    pub fn require(&mut self, guard: Literal, demand: Demand) -> Built {
        let demand = self.without_not(demand);
        let Some((is_conjunction, _)) = self.split(demand) else { return self.require_simple(guard, demand) };
        let parts = self.parts(demand, is_conjunction);
        if is_conjunction {
            return parts.into_iter().try_for_each(|part| self.require_simple(guard, part));
        }
        if let [first, second] = parts[..]
            && self.needs_row(first)?
            && self.needs_row(second)?
        {
            // One binary says which of the two holds, as for the order of two jobs on a machine.
            let guards = self.model.any_of(guard, 2)?;
            self.require_simple(guards[0], first)?;
            return self.require_simple(guards[1], second);
        }
        let literals = parts.into_iter().map(|part| self.literal(part)).collect::<Built<Vec<_>>>()?;
        self.model.clause(literals.into_iter().chain([!guard]))
    }

    /// Whether the demand is a comparison that no single variable decides.
    fn needs_row(&mut self, demand: Demand) -> Built<bool> {
        let is_comparison = matches!(self.graph.op(demand.0), Op::Binary(kind, ..) if kind.is_comparison());
        Ok(is_comparison && self.on_one_variable(demand)?.is_none())
    }

    fn require_simple(&mut self, guard: Literal, demand: Demand) -> Built {
        match (self.needs_row(demand)?, self.graph.op(demand.0), demand.1) {
            (true, Op::Binary(Binary::Equal, a, b), true) => {
                let difference = self.difference(a, b, Side::Exact)?;
                self.at_most_zero(guard, difference.negated())?;
                self.at_most_zero(guard, difference)
            }
            (true, Op::Binary(Binary::Equal, a, b), false) => {
                let difference = self.difference(a, b, Side::Exact)?.whole()?;
                match difference.root() {
                    Some(root) => self.model.differs(guard, difference.terms, root),
                    None => Ok(()),
                }
            }
            (true, Op::Binary(kind, a, b), truth) => {
                let (less, more) = if truth { (a, b) } else { (b, a) };
                let excess = self.difference(less, more, Side::Over)?;
                self.compare(guard, excess, (kind == Binary::Below) == truth)
            }
            _ => {
                let literal = self.literal(demand)?;
                self.model.clause([!guard, literal])
            }
        }
    }

    /// A literal that holds only where the demand is met, and is free to hold there.
    pub fn literal(&mut self, demand: Demand) -> Built<Literal> {
        let (node, truth) = self.without_not(demand);
        Ok(match self.on_one_variable((node, truth))? {
            Some(literal) => literal,
            None if truth => Literal::AtLeast(self.var(node, Side::Under)?, 1),
            None => Literal::AtMost(self.var(node, Side::Over)?, 0),
        })
    }

    /// The demand as a bound or a value of one variable, if it is that.
    fn on_one_variable(&mut self, (node, truth): Demand) -> Built<Option<Literal>> {
        match self.graph.op(node) {
            Op::Binary(Binary::Equal, a, b) => {
                let difference = self.difference(a, b, Side::Exact)?.whole()?;
                let equal = match (&difference.terms[..], difference.root()) {
                    (_, None) if !difference.is_doubtful() => Literal::Always(false),
                    (&[only], Some(root)) => is(only, root),
                    _ => return Ok(None),
                };
                Ok(Some(if truth { equal } else { !equal }))
            }
            Op::Binary(kind @ (Binary::Below | Binary::AtMost), a, b) => {
                let (less, more) = if truth { (a, b) } else { (b, a) };
                let excess = self.difference(less, more, Side::Over)?.whole()?;
                let [only] = excess.terms[..] else { return Ok(None) };
                Ok(Some(self.model.at_most(only, excess.limit((kind == Binary::Below) == truth))))
            }
            Op::Table(..) => Ok(self.logical_table(node)?.map(|literal| if truth { literal } else { !literal })),
            _ => Ok(None),
        }
    }

    /// For a table of logicals that picks out or leaves out one key, or all keys from one on, where it is true.
    pub fn logical_table(&mut self, node: Node) -> Built<Option<Literal>> {
        let range = self.graph.range(node);
        let Op::Table(index, table) = self.graph.op(node) else { return Ok(None) };
        if !range.is_logical() || range.errors != 0 {
            return Ok(None);
        }
        let (key, shift) = self.key(index)?;
        let (keys, table) = (self.graph.range(index), self.graph.table(table));
        let at = |position: i64| table.at(position as f64) == 1.0;
        let (low, high) = (keys.low as i64, keys.high as i64);
        let changes: Vec<i64> = (low + 1..=high).filter(|&x| at(x) != at(x - 1)).collect();
        let unlike_the_first = match changes[..] {
            [from] => Literal::AtLeast(key, from - shift),
            [from, to] if to == from + 1 => Literal::Is(key, from - shift),
            _ => return Ok(None),
        };
        Ok(Some(if at(low) { !unlike_the_first } else { unlike_the_first }))
    }
}
