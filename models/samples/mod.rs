//! One builder for each sample workbook.

pub mod growing_city;
pub mod supertank;
pub mod tax_rate;
pub mod tootsie_pop;
pub mod xp_curve;

use crate::kit::{Result, Workbook};

type Builder = fn() -> Result<Workbook>;

/// Each file's name, without `.xlsx`, and its builder.
pub const ALL: &[(&str, Builder)] = &[
    ("tootsie-pop", tootsie_pop::build),
    ("tax-rate", tax_rate::build),
    ("growing-city", growing_city::build),
    ("supertank", supertank::build),
    ("xp-curve", xp_curve::build),
];
