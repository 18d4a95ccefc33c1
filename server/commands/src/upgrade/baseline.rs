//! Writes the baseline anew for the upgraded code, whose paths and statements have changed.

use rules::Baseline;

use super::{findings::Comparison, workbench::Workbench};
use crate::Result;

/// It accepts what it accepted before, and nothing else.
pub fn carry(bench: &mut Workbench, comparison: &Comparison) -> Result<()> {
    match comparison.had_baseline {
        true => bench.write(Baseline::FILE, Baseline::text(&comparison.files, false)),
        false => Ok(()),
    }
}
