//! Rows for what is read off a whole number: its one-hot vector, lookups, picks, ranks and all-different.
//!
//! Neighbouring values that nothing tells apart share a binary, so `x>0` takes one however wide `x` is.

use std::rc::Rc;

use super::keys::{key_of, runs};
use super::{Encoded, Encoder, OneHot, finite, opposite, total};
use crate::graph::{Node, Op, entry};
use crate::solve::ObstacleKind;
use crate::solve::analysis::Polarity;
use crate::solve::analysis::{only_source, value_given};
use crate::solve::mip::program::{Column, Form, Sense};

/// A node that depends on one key alone.
pub struct ByBand {
    pub key: Node,
    pub bands: OneHot,
    /// Its value in each band.
    pub values: Vec<f64>,
}

impl ByBand {
    /// Each value, with a form that is 1 where the node has it for that band's sake.
    pub fn cases(&self) -> impl Iterator<Item = (f64, &Form)> {
        self.values.iter().copied().zip(self.bands.iter().map(|(_, is_it)| is_it))
    }
}

/// Round numbers a little outside a range, where no margin on a row can reach them.
fn beyond(low: f64, high: f64) -> [f64; 2] {
    const SHARE: f64 = 1.0 / 64.0;
    let size = low.abs().max(high.abs());
    let unit = (SHARE * size).log2().floor().exp2();
    let unit = if size >= 1.0 { unit.max(1.0) } else { unit };
    [((low / unit).floor() - 1.0) * unit, ((high / unit).ceil() + 1.0) * unit]
}

impl Encoder<'_> {
    /// One vector per key, shared by all that read it.
    pub(super) fn one_hot(&mut self, key: Node) -> Result<OneHot, ObstacleKind> {
        if let Some(known) = self.one_hots.get(&key) {
            return Ok(known.clone());
        }
        let (range, starts) = (self.graph.range(key), self.band_starts(key)?);
        let number = self.bounded(key).form;
        let hot: OneHot = if range.is_logical() && range.count() == 2.0 {
            Rc::new([(0.0, opposite(&number)), (1.0, number)])
        } else {
            let hot = self.exactly_one(&starts)?;
            let ends = starts[1..].iter().map(|next| next - 1.0).chain([range.high]);
            let least = Form::sum(hot.iter().map(|(start, is_it)| (is_it, start - range.low))) + range.low;
            let most = Form::sum(hot.iter().zip(ends).map(|((_, is_it), end)| (is_it, end - range.low))) + range.low;
            if least == most {
                self.program.add_row(&least - &number, Sense::Equal);
            } else {
                self.program.add_row(&least - &number, Sense::AtMost);
                self.program.add_row(&number - &most, Sense::AtMost);
            }
            hot
        };
        self.one_hots.insert(key, hot.clone());
        Ok(hot)
    }

    fn band_starts(&mut self, key: Node) -> Result<Vec<f64>, ObstacleKind> {
        let (graph, range) = (self.graph, self.graph.range(key));
        let Some(readers) = self.keys.get(key).filter(|key| !key.is_fine).map(|key| key.readers.clone()) else {
            self.make_room(range.count())?;
            return Ok((0..range.count() as usize).map(|step| range.low + step as f64).collect());
        };
        let tables = readers.iter().filter(|&&reader| matches!(graph.op(reader), Op::Table(..))).count();
        self.spend(tables as f64 * range.count())?;
        let mut starts: Vec<f64> =
            readers.iter().flat_map(|&reader| runs(graph, reader, key)).map(|(start, _)| start).collect();
        starts.sort_by(f64::total_cmp);
        starts.dedup();
        Ok(starts)
    }

    fn exactly_one(&mut self, starts: &[f64]) -> Result<OneHot, ObstacleKind> {
        self.make_room(starts.len() as f64)?;
        Ok(match *starts {
            [only] => Rc::new([(only, Form::constant(1.0))]),
            [first, second] => {
                let is_second = self.binary();
                Rc::new([(first, opposite(&is_second)), (second, is_second)])
            }
            _ => {
                let hot: OneHot = starts.iter().map(|&start| (start, self.binary())).collect();
                self.program.add_row(total(hot.iter().map(|(_, is_it)| is_it)) + -1.0, Sense::Equal);
                hot
            }
        })
    }

    /// A table, or a comparison with a constant, as a sum over its key's bands.
    pub(super) fn read_off(&mut self, reader: Node, key: Node) -> Encoded {
        let hot = self.one_hot(key)?;
        let runs = runs(self.graph, reader, key);
        let band_at = |start: f64| hot.partition_point(|(first, _)| *first < start);
        let ends = runs[1..].iter().map(|&(next, _)| band_at(next)).chain([hot.len()]);
        let terms =
            runs.iter().zip(ends).filter(|((_, value), _)| *value != 0.0).flat_map(|(&(start, value), end)| {
                hot[band_at(start)..end].iter().map(move |(_, is_it)| (is_it, value))
            });
        let form = Form::sum(terms);
        self.spend(form.terms.len() as f64)?;
        Ok(form)
    }

    /// The node by the bands of a key that has a one-hot vector anyway.
    pub(super) fn by_band(&mut self, node: Node) -> Result<Option<ByBand>, ObstacleKind> {
        let graph = self.graph;
        let Some(source) = only_source(graph, node) else { return Ok(None) };
        let key = self.keys.read_by(source).unwrap_or(source);
        if self.keys.get(key).is_none() {
            return Ok(None);
        }
        let bands = self.one_hot(key)?;
        if key == source && (bands.len() as f64) < graph.range(key).count() {
            return Ok(None);
        }
        self.spend(bands.len() as f64)?;
        let values = bands.iter().map(|&(start, _)| value_given(graph, node, key, start)).collect();
        Ok(Some(ByBand { key, bands, values }))
    }

    /// Whether two functions of keys are equal, value by value and with no big-M.
    pub(super) fn equal_labels(&mut self, sides: [&ByBand; 2], polarity: Polarity) -> Encoded {
        let mut cases: Vec<(f64, usize, &Form)> =
            (0..2).flat_map(|side| sides[side].cases().map(move |(value, is_it)| (value, side, is_it))).collect();
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        let shared: Vec<[Form; 2]> = cases
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|alike| alike[0].1 != alike[alike.len() - 1].1)
            .map(|alike| [0, 1].map(|side| total(alike.iter().filter(|case| case.1 == side).map(|case| case.2))))
            .collect();
        self.make_room(shared.len() as f64)?;
        let logical = Column { denominator: Some(1), ..Column::continuous(0.0, 1.0) };
        let are_equal = self.program.add_column(logical);
        let mut matches = Vec::new();
        for [first, second] in &shared {
            if polarity.down {
                self.program.add_row(&(first + second) - &are_equal + -1.0, Sense::AtMost);
            }
            if polarity.up {
                let both = self.program.add_column(logical);
                self.program.add_row(&both - first, Sense::AtMost);
                self.program.add_row(&both - second, Sense::AtMost);
                matches.push(both);
            }
        }
        if polarity.up {
            self.program.add_row(&are_equal - &total(&matches), Sense::AtMost);
        }
        Ok(are_equal)
    }

    /// The band between thresholds that `x` is in.
    pub(super) fn rank(&mut self, node: Node, x: Node, thresholds: &[f64]) -> Encoded {
        let (x, range) = (self.bounded(x), self.graph.range(node));
        let [bottom, top] = beyond(finite(x.low)?, finite(x.high)?);
        let ranks = self.band_starts(node)?;
        let hot = self.exactly_one(&ranks)?;
        let start = |band: f64| if band > range.low { thresholds[band as usize - 1] } else { bottom };
        let end = |band: f64| if band < range.high { thresholds[band as usize] } else { top };
        let edge = |of: &dyn Fn(f64) -> f64| Form::sum(hot.iter().map(|(band, is_it)| (is_it, of(*band))));
        for (form, sense) in [(&edge(&start) - &x.form, Sense::AtMostExactly), (&x.form - &edge(&end), Sense::Below)] {
            let row = self.program.on_lattice(form, sense);
            self.program.rows.push(row);
        }
        self.one_hots.insert(node, hot.clone());
        Ok(edge(&|band| band))
    }

    pub(super) fn pick(&mut self, index: Node, entries: &[Node]) -> Encoded {
        let key = key_of(self.graph, index);
        let hot = self.one_hot(key)?;
        let part = |(value, is_it): &(f64, Form)| {
            let position = value_given(self.graph, index, key, *value);
            let entry = entry(entries, position).map_err(|_| ObstacleKind::NotPiecewise)?;
            self.gated(is_it, &self.bounded(entry))
        };
        let parts: Vec<Form> = hot.iter().map(part).collect::<Result<_, _>>()?;
        Ok(total(&parts))
    }

    pub(super) fn all_different(&mut self, members: &[Node]) -> Result<(), ObstacleKind> {
        let mut takers: Vec<(f64, Form)> = Vec::new();
        for &member in members {
            let key = key_of(self.graph, member);
            let hot = self.one_hot(key)?;
            self.spend(hot.len() as f64)?;
            takers
                .extend(hot.iter().map(|(value, is_it)| (value_given(self.graph, member, key, *value), is_it.clone())));
        }
        takers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let by_value = || takers.chunk_by(|a, b| a.0 == b.0);
        let sense = if by_value().count() == members.len() { Sense::Equal } else { Sense::AtMost };
        by_value().for_each(|rivals| self.program.add_row(total(rivals.iter().map(|(_, hot)| hot)) + -1.0, sense));
        Ok(())
    }
}
