//! The recorded answers: a line for each intrinsic and machine, with a digest of what the instruction
//! gave on the first inputs of each form. It leaves out the payloads of NaNs, and undefined bits.

use super::case::Case;
use super::model::Allowed;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const HEADER: &str = "# irlaw-intrinsics 1\n";
/// Of each form, so many inputs are recorded.
pub const INPUTS: usize = 48;

pub fn path() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/intrinsics/recorded.tsv")
}

/// Of one case.
pub fn digest(answers: &[Vec<Allowed>]) -> Vec<u8> {
    let mut digest = Sha256::new();
    for lane in answers.iter().take(INPUTS).flatten() {
        match lane {
            Allowed::Bits { undef, value } => {
                [undef, value]
                    .iter()
                    .for_each(|it| digest.update(it.to_u128().unwrap_or(0).to_le_bytes()));
            }
            Allowed::SomeNan => digest.update("nan"),
        }
    }
    digest.finalize().to_vec()
}

pub fn lines<'c>(digests: impl IntoIterator<Item = (&'c Case, Vec<u8>)>) -> Vec<String> {
    let mut joined = BTreeMap::<_, Sha256>::new();
    for (case, digest) in digests {
        joined.entry((&case.intrinsic.name, case.machine.name)).or_default().update(digest);
    }
    let line = |((name, machine), digest): (_, Sha256)| {
        let hex =
            String::from_iter(digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")));
        format!("{name}\t{machine}\t{hex}\n")
    };
    joined.into_iter().map(line).collect()
}
