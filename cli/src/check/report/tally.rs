//! How many of each verdict there have been.

use crate::check::finding::Finding;
use irlaw_checker::refine::Verdict;

/// A pair counts once for each byte order. Unchanged functions count under no verdict.
#[derive(Default)]
pub struct Tally {
    pub proved: usize,
    pub refuted: usize,
    pub bounded: usize,
    pub unknown: usize,
    pub unsupported: usize,
    pub unchanged: usize,
    pub errors: usize,
    /// The refutations that `--known` lists.
    pub known: usize,
    /// Functions with no partner.
    pub strays: usize,
    /// `RUN` lines that were not checked.
    pub passed_over: usize,
    /// Those that compared one function before and after.
    pub by_name: usize,
}

impl Tally {
    pub fn add(&mut self, finding: &Finding) {
        self.by_name += usize::from(finding.job.is_by_name());
        self.known += usize::from(finding.is_known);
        *match finding.verdict {
            _ if !finding.changed => &mut self.unchanged,
            Verdict::Proved { .. } => &mut self.proved,
            Verdict::Refuted(_) => &mut self.refuted,
            Verdict::Bounded(_) => &mut self.bounded,
            Verdict::Unknown(_) => &mut self.unknown,
            Verdict::Unsupported { .. } => &mut self.unsupported,
        } += 1;
    }

    pub fn verdicts(&self) -> usize {
        self.proved + self.refuted + self.bounded + self.unknown + self.unsupported
    }
}

impl std::ops::AddAssign<&Tally> for Tally {
    fn add_assign(&mut self, other: &Tally) {
        self.proved += other.proved;
        self.refuted += other.refuted;
        self.bounded += other.bounded;
        self.unknown += other.unknown;
        self.unsupported += other.unsupported;
        self.unchanged += other.unchanged;
        self.errors += other.errors;
        self.known += other.known;
        self.passed_over += other.passed_over;
        self.strays += other.strays;
        self.by_name += other.by_name;
    }
}
