//! Regenerates `sample-workbooks/`: `cargo run --example build-samples`.

mod kit;
mod samples;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-workbooks");
    for (name, build) in samples::ALL {
        let path = folder.join(format!("{name}.xlsx"));
        fs::write(&path, kit::save(build()?)?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
