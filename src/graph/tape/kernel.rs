//! The loops over lanes. Each constructor picks the code for this processor once, when the tape is compiled.

use std::any::{Any, TypeId};

use multiversion::multiversion;

use super::registers::{Bank, Lane, Register, Sources, whole_bits};
use super::{LANES, Lanes};
use crate::graph::{Binary, Opaque, Table, Unary, entry, op};

/// Takes the register to write, then those to read, of which it may be one.
type Code = dyn Fn(&mut Bank, &[u32]) + Send + Sync;

pub struct Kernel {
    pub code: Box<Code>,
    /// Kernels of one family do the same, and one of them can take the registers of several steps, one after another.
    pub family: Option<TypeId>,
}

impl Kernel {
    pub fn new(code: impl Fn(&mut Bank, &[u32]) + Send + Sync + 'static) -> Self {
        Self { code: Box::new(code), family: None }
    }
}

/// Lanes that are all read before any is written, which lets the compiler vectorise though registers may coincide.
const CHUNK: usize = 16;

/// Repeats an expression for each of these variants, with the variant as a constant.
macro_rules! specialised {
    ($value:expr, $kind:ident::{$($variant:ident),+} as $name:ident => $body:expr, $rest:pat => $otherwise:expr) => {
        match $value {
            $($kind::$variant => {
                const $name: $kind = $kind::$variant;
                $body
            })+
            $rest => $otherwise
        }
    };
}

/// Applies a function of the first `N` of its four parameters to every lane.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn map<T: Lane, const N: usize>(function: impl Fn(T, T, T, T) -> T + Send + Sync + 'static) -> Kernel {
    let family = (size_of_val(&function) == 0).then(|| function.type_id());
    let kernel = Kernel::new(move |bank, places| {
        let registers = T::registers(bank);
        for places in places.chunks_exact(N + 1) {
            let place = |position: usize| places[position.min(N)] as usize;
            let (target, a, b, c, d) = (place(0), place(1), place(2), place(3), place(4));
            for chunk in 0..LANES / CHUNK {
                let read = |place: usize| &registers[place].0.as_chunks::<CHUNK>().0[chunk];
                let (a, b, c, d) = (read(a), read(b), read(c), read(d));
                let mut results = [T::default(); CHUNK];
                for lane in 0..CHUNK {
                    results[lane] = function(a[lane], b[lane], c[lane], d[lane]);
                }
                registers[target].0.as_chunks_mut::<CHUNK>().0[chunk] = results;
            }
        }
    });
    Kernel { family, ..kernel }
}

/// For functions that no processor vectorises. A lane like the one before it takes that one's result.
fn map_slowly<const N: usize>(function: impl Fn([f64; N]) -> f64 + Send + Sync + 'static) -> Kernel {
    Kernel::new(move |bank, places| {
        let mut last = None;
        for lane in 0..bank.sources.wanted {
            let operands = std::array::from_fn(|at| bank.wide[places[at + 1] as usize].0[lane]);
            let result = last.filter(|&(seen, _)| seen == operands).map_or_else(|| function(operands), |(_, x)| x);
            last = Some((operands, result));
            bank.wide[places[0] as usize].0[lane] = result;
        }
    })
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn splat<T: Lane, F: Fn(&Sources) -> f64 + Send + Sync + 'static>(value: F) -> Kernel {
    Kernel::new(move |bank, places| {
        let value = T::from_wide(value(&bank.sources));
        T::registers(bank)[places[0] as usize] = Register([value; LANES]);
    })
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn load<T: Lane, F: for<'a> Fn(&Sources<'a>) -> &'a Lanes + Send + Sync + 'static>(source: F) -> Kernel {
    Kernel::new(move |bank, places| {
        let source = source(&bank.sources);
        convert(source, &mut T::registers(bank)[places[0] as usize].0);
    })
}

#[inline(always)]
fn convert<S: Lane, T: Lane>(source: &[S; LANES], target: &mut [T; LANES]) {
    for (source, target) in source.as_chunks::<CHUNK>().0.iter().zip(target.as_chunks_mut::<CHUNK>().0) {
        let mut results = [T::default(); CHUNK];
        for (result, &x) in results.iter_mut().zip(source) {
            *result = T::from_wide(x.into());
        }
        *target = results;
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn widen() -> Kernel {
    Kernel::new(|bank, places| convert(&bank.narrow[places[1] as usize].0, &mut bank.wide[places[0] as usize].0))
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn narrow() -> Kernel {
    Kernel::new(|bank, places| convert(&bank.wide[places[1] as usize].0, &mut bank.narrow[places[0] as usize].0))
}

/// Expands to the body for each operation that [`Lane::plain`] knows.
macro_rules! each_plain {
    ($value:expr, $name:ident => $body:expr) => {
        specialised!($value, Binary::{Add, Subtract, Multiply, Min, Max, Equal, Below, AtMost} as $name => Some($body),
            _ => None)
    };
}

pub fn plain<T: Lane>(kind: Binary) -> Option<Kernel> {
    each_plain!(kind, KIND => map::<_, 2>(|a, b, _, _| T::plain(KIND, a, b)))
}

/// `outer(inner(a, b), c)`.
pub fn fused<T: Lane>(outer: Binary, inner: Binary) -> Option<Kernel> {
    specialised!(outer, Binary::{Add, Subtract, Multiply, Min, Max} as OUTER =>
        each_plain!(inner, INNER => map::<_, 3>(|a, b, c, _| T::plain(OUTER, T::plain(INNER, a, b), c))), _ => None)
}

/// The square of `kind(a, b)`.
pub fn squared<T: Lane>(kind: Binary) -> Option<Kernel> {
    specialised!(kind, Binary::{Add, Subtract} as KIND =>
        Some(map::<_, 2>(|a, b, _, _| T::plain(KIND, a, b).times(T::plain(KIND, a, b)))), _ => None)
}

#[inline(always)]
fn choose<T: Lane>(condition: T, then: T, otherwise: T) -> T {
    if condition == T::default() { otherwise } else { then }
}

pub fn select<T: Lane>() -> Kernel {
    map::<T, 3>(|condition, then, otherwise, _| choose(condition, then, otherwise))
}

/// A select whose condition is `kind(a, b)`.
pub fn fused_select<T: Lane>(kind: Binary) -> Option<Kernel> {
    specialised!(kind, Binary::{Min, Max, Equal, Below, AtMost} as KIND =>
        Some(map::<_, 4>(|a, b, then, otherwise| choose(T::plain(KIND, a, b), then, otherwise))), _ => None)
}

pub fn select_or_error() -> Kernel {
    map::<f64, 3>(|condition, a, b, _| if condition.is_nan() { condition } else { choose(condition, a, b) })
}

pub fn narrow_unary(kind: Unary) -> Kernel {
    if kind == Unary::Not {
        map::<i16, 1>(|x, _, _, _| 1.minus(x))
    } else {
        map::<i16, 1>(|x, _, _, _| x.wrapping_abs())
    }
}

pub fn unary(kind: Unary) -> Kernel {
    match kind {
        Unary::IsError(crate::graph::error::ANY) => map::<f64, 1>(|x, _, _, _| f64::from(x.is_nan())),
        _ => specialised!(kind, Unary::{Abs, Floor, Not, Sqrt} as KIND => map::<_, 1>(|x, _, _, _| KIND.apply(x)),
            _ => map_slowly(move |[x]| kind.apply(x))),
    }
}

pub fn binary(kind: Binary, minding_errors: bool) -> Kernel {
    specialised!(kind,
        Binary::{Add, Subtract, Multiply, Divide, Modulo, Min, Max, Equal, Below, AtMost, And, Or} as KIND =>
            match minding_errors {
                true => map::<_, 2>(|a, b, _, _| KIND.apply(a, b)),
                false => map::<_, 2>(|a, b, _, _| KIND.apply_to_numbers(a, b)),
            },
        Binary::Power => map_slowly(|[a, b]| Binary::Power.apply(a, b)))
}

/// The operands times their weights, added from the left.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn weighted_sum<const SNAPPING: bool>(weights: Vec<f64>) -> Kernel {
    const HALF: usize = LANES / 2;
    Kernel::new(move |bank, places| {
        for start in [0, HALF] {
            let mut sums = [0.0; HALF];
            for (&source, &weight) in places[1..].iter().zip(&weights) {
                for (sum, x) in sums.iter_mut().zip(&bank.wide[source as usize].0[start..start + HALF]) {
                    *sum = if SNAPPING { op::add(*sum, x * weight) } else { *sum + x * weight };
                }
            }
            bank.wide[places[0] as usize].0[start..start + HALF].copy_from_slice(&sums);
        }
    })
}

pub fn look_up(table: Table) -> Kernel {
    Kernel::new(move |bank, places| {
        let indexes = bank.wide[places[1] as usize].0;
        for (result, index) in bank.wide[places[0] as usize].0.iter_mut().zip(indexes) {
            let position = usize::try_from(whole_bits(index - table.first)).ok();
            *result = position.and_then(|at| table.values.get(at)).copied().unwrap_or_else(|| table.at(index));
        }
    })
}

/// Tables up to this length are ranked by counting, which vectorises.
pub const LONGEST_COUNT: usize = 32;

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn rank(table: Table) -> Kernel {
    if table.values.len() > LONGEST_COUNT {
        return map_slowly(move |[x]| table.rank(x));
    }
    Kernel::new(move |bank, places| {
        let numbers = bank.wide[places[1] as usize].0;
        let mut counts = numbers.map(|x| if x.is_nan() { x } else { 0.0 });
        for &value in table.values.iter() {
            for (count, &x) in counts.iter_mut().zip(&numbers) {
                *count += f64::from(op::subtract(value, x) <= 0.0);
            }
        }
        bank.wide[places[0] as usize].0 = counts;
    })
}

/// The first operand is the index among the rest.
pub fn pick() -> Kernel {
    Kernel::new(|bank, places| {
        for lane in 0..bank.sources.wanted {
            let chosen = entry(&places[2..], bank.wide[places[1] as usize].0[lane]);
            let value = chosen.map_or_else(|error| error, |source| bank.wide[source as usize].0[lane]);
            bank.wide[places[0] as usize].0[lane] = value;
        }
    })
}

/// A lane like the one before it takes that one's result.
pub fn call(opaque: Opaque) -> Kernel {
    Kernel::new(move |bank, places| {
        let mut result = 0.0;
        for lane in 0..bank.sources.wanted {
            let arguments = places[1..].iter().map(|&source| bank.wide[source as usize].0[lane]);
            if lane == 0 || !arguments.clone().eq(bank.arguments.iter().copied()) {
                bank.arguments.clear();
                bank.arguments.extend(arguments);
                result = (opaque.function)(bank.arguments);
            }
            bank.wide[places[0] as usize].0[lane] = result;
        }
    })
}
