//! Adding nodes. Each is simplified as far as its operands' ranges allow, and never changes a value in doing so.

use std::sync::Arc;

use super::{Binary, Graph, ListId, Node, Op, Opaque, OpaqueId, Range, Statistic, Table, TableId, Unary, error};

/// A table of a table is merged into one up to this length.
const LONGEST_MERGE: usize = 4096;

impl Graph {
    pub fn constant(&mut self, value: f64) -> Node {
        let value = match error::code(value) {
            Some(code) => error::value(code),
            None if value.is_infinite() => error::value(error::UNDEFINED),
            None => value + 0.0,
        };
        self.intern(Op::Constant(value.to_bits()), Range::of(value))
    }

    /// The first call for an index sets its range.
    pub fn input(&mut self, index: usize, range: Range) -> Node {
        match range.only_value() {
            Some(value) => self.constant(value),
            None => self.intern(Op::Input(index as u32), range),
        }
    }

    pub fn random(&mut self, slot: u32) -> Node {
        self.fold(Op::Random(slot))
    }

    pub fn unary(&mut self, kind: Unary, x: Node) -> Node {
        let range = self.range(x);
        match (kind, self.op(x)) {
            (Unary::Abs, _) if range.low >= 0.0 => x,
            (Unary::Abs, _) if range.high <= 0.0 => self.negate(x),
            (Unary::Floor, _) if range.whole => x,
            (Unary::Not, Op::Unary(Unary::Not, inner)) => inner,
            (Unary::Not, Op::Binary(Binary::Below, a, b)) if range.errors == 0 => self.binary(Binary::AtMost, b, a),
            (Unary::Not, Op::Binary(Binary::AtMost, a, b)) if range.errors == 0 => self.binary(Binary::Below, b, a),
            (Unary::IsError(mask), _) if range.errors & !mask == 0 => {
                self.fold(Op::Unary(Unary::IsError(error::ANY), x))
            }
            _ => self.fold(Op::Unary(kind, x)),
        }
    }

    pub fn binary(&mut self, kind: Binary, a: Node, b: Node) -> Node {
        use Binary::{Add, And, AtMost, Below, Divide, Equal, Max, Min, Multiply, Or, Power, Subtract};
        let (left, right) = (self.range(a), self.range(b));
        let same = a == b && left.errors == 0;
        match (kind, self.as_constant(a), self.as_constant(b)) {
            (Add | Multiply | Equal | Min | Max | And | Or, Some(_), None) if left.errors == 0 => {
                self.binary(kind, b, a)
            }
            (Add | Subtract, _, Some(0.0)) | (Multiply | Divide | Power, _, Some(1.0)) => a,
            (Power, _, Some(2.0)) => self.binary(Multiply, a, a),
            (Subtract | Below, ..) if same => self.constant(0.0),
            (Equal | AtMost, ..) if same => self.constant(1.0),
            (Equal, _, Some(1.0)) if left.is_logical() => a,
            (Equal, _, Some(0.0)) if left.is_logical() => self.not(a),
            (Min | Max | And | Or, ..) if a == b => a,
            (Min | And, ..) if left.high <= right.low && right.errors == 0 => a,
            (Min | And, ..) if right.high <= left.low && left.errors == 0 => b,
            (Max | Or, ..) if left.low >= right.high && right.errors == 0 => a,
            (Max | Or, ..) if right.low >= left.high && left.errors == 0 => b,
            _ => self.fold(Op::Binary(kind, a, b)),
        }
    }

    /// [`Self::binary`] with a constant on the right.
    pub fn with_constant(&mut self, kind: Binary, a: Node, b: f64) -> Node {
        let b = self.constant(b);
        self.binary(kind, a, b)
    }

    pub fn negate(&mut self, x: Node) -> Node {
        self.with_constant(Binary::Multiply, x, -1.0)
    }

    pub fn not(&mut self, logical: Node) -> Node {
        self.unary(Unary::Not, logical)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Node>) -> Node {
        let zero = self.constant(0.0);
        terms.into_iter().fold(zero, |sum, term| self.binary(Binary::Add, sum, term))
    }

    pub fn select(&mut self, condition: Node, then: Node, otherwise: Node) -> Node {
        match (self.op(condition), self.as_constant(then), self.as_constant(otherwise)) {
            _ if self.as_constant(condition) == Some(1.0) => then,
            _ if self.as_constant(condition) == Some(0.0) => otherwise,
            _ if then == otherwise && self.range(condition).errors == 0 => then,
            (Op::Unary(Unary::Not, opposite), ..) => self.select(opposite, otherwise, then),
            _ if let Op::Select(same, taken, _) = self.op(then)
                && same == condition =>
            {
                self.select(condition, taken, otherwise)
            }
            _ if let Op::Select(same, _, taken) = self.op(otherwise)
                && same == condition =>
            {
                self.select(condition, then, taken)
            }
            (_, Some(1.0), Some(0.0)) => condition,
            (_, Some(0.0), Some(1.0)) => self.not(condition),
            _ => self.fold(Op::Select(condition, then, otherwise)),
        }
    }

    /// The entry at a whole index from 0.
    pub fn pick(&mut self, index: Node, entries: &[Node]) -> Node {
        let range = self.range(index);
        if let Some(position) = self.as_constant(index) {
            return super::entry(entries, position).unwrap_or_else(|error| self.constant(error));
        }
        if let ([otherwise, then, ..], true) = (entries, range.is_logical()) {
            return self.select(index, *then, *otherwise);
        }
        if let Some(values) = entries.iter().map(|&entry| self.as_constant(entry)).collect::<Option<Vec<f64>>>() {
            return self.look_up(index, 0.0, &values);
        }
        let within = range.errors == 0 && range.low >= 0.0 && range.high < entries.len() as f64;
        match entries {
            [first, rest @ ..] if within && rest.iter().all(|entry| entry == first) => *first,
            _ => {
                let list = self.intern_list(entries);
                self.fold(Op::Pick(index, list))
            }
        }
    }

    /// The value at a whole index, which is `first` for the first of them.
    pub fn look_up(&mut self, index: Node, first: f64, values: &[f64]) -> Node {
        let range = self.range(index);
        let at = |index: f64| super::entry(values, index - first).unwrap_or_else(|error| error);
        if let Op::Table(key, inner) = self.op(index) {
            let (inner, keys) = (self.table(inner), self.range(key));
            if inner.values.len() <= LONGEST_MERGE && keys.low >= inner.first && keys.high <= inner.last() {
                let (first, merged) = (inner.first, inner.values.iter().map(|&index| at(index)).collect::<Vec<_>>());
                return self.look_up(key, first, &merged);
            }
        }
        let shift = at(range.low) - range.low;
        let counts_up = (0..range.count() as usize).map(|step| range.low + step as f64).all(|x| at(x) == x + shift);
        if counts_up && shift.fract() == 0.0 {
            return self.with_constant(Binary::Add, index, shift);
        }
        let table = self.intern_table(first, values);
        self.fold(Op::Table(index, table))
    }

    /// How many of these ascending numbers are at most `x`.
    pub fn rank(&mut self, x: Node, ascending: &[f64]) -> Node {
        let table = self.intern_table(0.0, ascending);
        self.fold(Op::Rank(x, table))
    }

    pub fn call(&mut self, function: &Opaque, arguments: &[Node]) -> Node {
        let id = *self.known_opaques.entry(function.key.clone()).or_insert_with(|| {
            // The function holds about as much as its key, which spells out its known arguments.
            self.stored_bytes += 2 * function.key.len();
            self.opaques.push(function.clone());
            OpaqueId(self.opaques.len() as u32 - 1)
        });
        let list = self.intern_list(arguments);
        self.fold(Op::Opaque(id, list))
    }

    pub fn statistic(&mut self, statistic: Statistic, x: Node) -> Node {
        self.fold(Op::Statistic(statistic, x))
    }

    /// The node for an operation, or a constant if it has only one possible value.
    fn fold(&mut self, op: Op) -> Node {
        let known = !matches!(op, Op::Random(_)) && self.operands_of(op).all(|x| self.as_constant(x).is_some());
        if known {
            let value = self.apply(op, |operand| self.as_constant(operand).unwrap_or(f64::NAN));
            return self.constant(value);
        }
        if let Some(&node) = self.known_ops.get(&op) {
            return node;
        }
        let range = self.range_of(op, |operand| self.range(operand));
        match range.only_value() {
            Some(value) => self.constant(value),
            None => self.intern(op, range),
        }
    }

    fn intern(&mut self, op: Op, range: Range) -> Node {
        *Arc::make_mut(&mut self.known_ops).entry(op).or_insert_with(|| {
            self.ops.push(op);
            self.ranges.push(range);
            self.origins.push(self.origin);
            Node(self.ops.len() as u32 - 1)
        })
    }

    fn intern_list(&mut self, nodes: &[Node]) -> ListId {
        *self.known_lists.entry(Arc::from(nodes)).or_insert_with_key(|list| {
            self.stored_bytes += size_of_val(nodes);
            self.lists.push(list.clone());
            ListId(self.lists.len() as u32 - 1)
        })
    }

    fn intern_table(&mut self, first: f64, values: &[f64]) -> TableId {
        let key = values.iter().chain([&first]).map(|value| value.to_bits()).collect();
        *self.known_tables.entry(key).or_insert_with(|| {
            self.stored_bytes += 2 * size_of_val(values);
            self.tables.push(Table { first, values: values.into(), range: Range::of_all(values) });
            TableId(self.tables.len() as u32 - 1)
        })
    }
}
