//! Compares irlaw's reading of loop hints with real LLVM's, times their migration, and tries
//! `migrate` and `audit` on LLVM's tests.

pub mod audit;
pub mod bench;
mod hinted;
mod lists;
mod llvm22;
mod llvm24;
pub mod tools;
pub mod tree;

use std::io;
use std::path::{Path, PathBuf};

fn recorded(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("cases/hints/recorded-{version}.tsv"))
}

/// Writes lines of hints and answers, from other seeds than the live comparisons use.
pub fn record() -> io::Result<()> {
    let table = |rows: Vec<(String, String)>| {
        String::from_iter(rows.iter().map(|(hints, answer)| format!("{hints}\t{answer}\n")))
    };
    std::fs::write(recorded(22), table(llvm22::ask(122, 300)?))?;
    std::fs::write(recorded(24), table(llvm24::ask(124, 300)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(version: u32) -> Vec<(String, String)> {
        let text = std::fs::read_to_string(recorded(version)).unwrap();
        let rows = text.lines().map(|line| line.split_once('\t').unwrap());
        rows.map(|(hints, answer)| (hints.to_owned(), answer.to_owned())).collect()
    }

    /// In a prediction, `?` stands for a word that the hints leave to the pass.
    fn assert_agree(rows: &[(String, String)], predicted: Vec<String>, least: usize) {
        assert!(rows.len() >= least && rows.len() == predicted.len());
        let agree = |real: &str, ours: &str| {
            let (real, ours) = (real.split(' '), ours.split(' '));
            real.clone().count() == ours.clone().count()
                && real.zip(ours).all(|(a, b)| a == b || b == "?")
        };
        let wrong = rows.iter().zip(&predicted).filter(|((_, real), ours)| !agree(real, ours));
        let wrong =
            Vec::from_iter(wrong.map(|((hints, real), ours)| {
                format!("{hints}\n  LLVM:  {real}\n  irlaw: {ours}\n")
            }));
        assert!(
            wrong.is_empty(),
            "{} lists differ:\n{}",
            wrong.len(),
            wrong[..wrong.len().min(12)].concat()
        );
    }

    fn assert_22(rows: &[(String, String)], least: usize) {
        assert_agree(rows, llvm22::predict(rows.iter().map(|row| row.0.as_str())), least);
    }

    fn assert_24(rows: &[(String, String)], least: usize) {
        assert_agree(rows, rows.iter().map(|row| llvm24::predict(&row.0)).collect(), least);
    }

    #[test]
    fn agrees_with_the_recorded_llvm_22() {
        assert_22(&rows(22), 300);
    }

    #[test]
    fn agrees_with_the_recorded_llvm_24() {
        assert_24(&rows(24), 300);
    }

    #[test]
    #[ignore = "needs llvm-22-dev and clang-22"]
    fn agrees_with_libllvm_22() {
        assert_22(&llvm22::ask(22, 12_000).unwrap(), 12_000);
    }

    #[test]
    #[ignore = "needs llvm-22 and scripts/install-llvm24"]
    fn agrees_with_llvm_24() {
        assert_24(&llvm24::ask(24, 600).unwrap(), 600);
    }
}
