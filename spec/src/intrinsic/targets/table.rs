//! The table of rows, and how a name is found in it.
//!
//! A row is `(names, types, signature, rule)`, and stands for several intrinsics:
//!
//! | In a row | Means |
//! |---|---|
//! | `{s,u}max` | `smax` and `umax`. The rule asks which it is with [`Args::choice`]. |
//! | `{-,u}max` | `umax` alone, as the second choice |
//! | `pavg.*`, with the types `b=v16i8 w=v8i16` | `pavg.b` on `<16 x i8>`, and `pavg.w` on `<8 x i16>` |
//! | `smax`, with the types `v16i8 v8i16` | One overloaded name, which may end in its types |
//! | `a < b` | `b` has twice the lanes of `a` |
//! | `a \| b` | `a` has the target's first prefix, `b` its second, and so on |
//!
//! The rows are code and not data, and a target's names are spelled out when one is first looked up.
//! So a larger table does not slow the start of the program.

use super::rule::{Args, Floats};
use super::signature::{Form, Signature, spelled};
use super::{neon, powerpc, s390x, sve, x86};
use crate::intrinsic::Lanes;
use crate::machine::Operands;
use crate::value::Lane;
use irlaw_smt::{BitVec, Bits};
use smallvec::SmallVec;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    X86,
    Neon,
    Sve,
    S390x,
    PowerPc,
}

/// One name of a row.
pub struct Intrinsic {
    pub target: Target,
    /// Without `llvm.`, and without the types that an overloaded name ends in.
    pub name: String,
    /// Whether it has been compared with its instruction.
    pub is_tested: bool,
    pub(super) signature: Signature,
    /// Which word of each pair of braces the name has.
    pub(super) choices: SmallVec<[u8; 4]>,
    row: usize,
}

type OnLanes<B> = fn(&Args<B>) -> Vec<Lane<B>>;
type OnFloats<B> = fn(&mut Floats<B>, &Args<B>) -> Vec<Lane<B>>;
type OnMemory<B> = fn(&mut Operands<B>, &Args<B>) -> Lanes<B>;

pub enum Rule<B> {
    Lanes(OnLanes<B>),
    /// It depends on the float environment.
    Floats(OnFloats<B>),
    /// The same, and its result has a float type but is a mask.
    Masks(OnFloats<B>),
    Memory(OnMemory<B>),
}

type Text = &'static str;

/// What a target's rows are told to.
pub struct Table<'t, B> {
    is_tested: bool,
    visit: &'t mut dyn FnMut([Text; 3], bool, Rule<B>),
}

impl<B> Table<'_, B> {
    pub fn row(&mut self, names: Text, types: Text, signature: Text, rule: OnLanes<B>) {
        (self.visit)([names, types, signature], self.is_tested, Rule::Lanes(rule));
    }

    pub fn floats(&mut self, names: Text, types: Text, signature: Text, rule: OnFloats<B>) {
        (self.visit)([names, types, signature], self.is_tested, Rule::Floats(rule));
    }

    pub fn masks(&mut self, names: Text, types: Text, signature: Text, rule: OnFloats<B>) {
        (self.visit)([names, types, signature], self.is_tested, Rule::Masks(rule));
    }

    pub fn memory(&mut self, names: Text, types: Text, signature: Text, rule: OnMemory<B>) {
        (self.visit)([names, types, signature], self.is_tested, Rule::Memory(rule));
    }

    /// Rows whose instructions neither the processor nor the emulator of the tests has.
    pub fn untested(&mut self, rows: impl FnOnce(&mut Self)) {
        self.is_tested = false;
        rows(self);
        self.is_tested = true;
    }
}

impl Target {
    pub const ALL: [Target; 5] =
        [Target::X86, Target::Neon, Target::Sve, Target::S390x, Target::PowerPc];

    fn prefixes(self) -> &'static [&'static str] {
        match self {
            Target::X86 => &["x86."],
            Target::Neon => &["aarch64.neon.", "arm.neon.", "aarch64.crc32"],
            Target::Sve => &["aarch64.sve."],
            Target::S390x => &["s390."],
            Target::PowerPc => &["ppc.altivec.", "ppc.vsx."],
        }
    }

    fn each_row<B: Bits>(self, visit: &mut dyn FnMut([Text; 3], bool, Rule<B>)) {
        let table = &mut Table { is_tested: true, visit };
        match self {
            Target::X86 => x86::rows(table),
            Target::Neon => neon::rows(table),
            Target::Sve => sve::rows(table),
            Target::S390x => s390x::rows(table),
            Target::PowerPc => powerpc::rows(table),
        }
    }

    /// In the order of their names. A name comes twice if it has two signatures.
    pub fn intrinsics(self) -> &'static [Intrinsic] {
        static ALL: [OnceLock<Vec<Intrinsic>>; 5] = [const { OnceLock::new() }; 5];
        ALL[self as usize].get_or_init(|| {
            let (mut all, mut row) = (Vec::new(), 0);
            self.each_row::<BitVec>(&mut |text, is_tested, _| {
                self.spell_out(row, text, is_tested, &mut all);
                row += 1;
            });
            all.sort_by(|a, b| a.name.cmp(&b.name));
            all
        })
    }

    fn spell_out(self, row: usize, text: [Text; 3], is_tested: bool, all: &mut Vec<Intrinsic>) {
        let [names, types, template] = text;
        let variants = match types.contains('=') {
            true => Vec::from_iter(types.split(' ').filter_map(|it| it.split_once('='))),
            false => vec![("", types)],
        };
        let is_overloaded = match self {
            Target::Neon | Target::Sve => !types.is_empty(),
            _ => variants.len() == 1 && types.contains(' '),
        };
        for (column, prefix) in names.split('|').zip(self.prefixes()) {
            for (doublings, names) in (0..).zip(column.split('<')) {
                let names = names.split_whitespace().flat_map(without_braces);
                for (name, choices) in names {
                    all.extend(variants.iter().map(|(suffix, types)| Intrinsic {
                        target: self,
                        name: prefix.to_string() + &name.replace('*', suffix),
                        is_tested,
                        signature: Signature::new(template, types, doublings, is_overloaded),
                        choices: choices.clone(),
                        row,
                    }));
                }
            }
        }
    }
}

/// Each name that `name` stands for, with the place of its word in each pair of braces.
fn without_braces(name: &str) -> Vec<(String, SmallVec<[u8; 4]>)> {
    let parts = name.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (words, tail))) = parts else { return vec![(name.into(), SmallVec::new())] };
    let mut names = Vec::new();
    for (tail, later) in without_braces(tail) {
        for (choice, word) in (0..).zip(words.split(',')).filter(|it| it.1 != "-") {
            let choices = std::iter::once(choice).chain(later.iter().copied()).collect();
            names.push(([head, word, &tail].concat(), choices));
        }
    }
    names
}

impl Intrinsic {
    /// The types and the constants with which it is modelled.
    pub fn forms(&self) -> &[Form] {
        self.signature.forms()
    }

    /// Whether LLVM takes it with other types than those too.
    pub fn is_overloaded(&self) -> bool {
        self.signature.is_overloaded
    }

    pub(super) fn rule<B: Bits>(&self) -> Rule<B> {
        let (mut found, mut row) = (None, 0);
        self.target.each_row(&mut |_, _, rule| {
            if row == self.row {
                found = Some(rule);
            }
            row += 1;
        });
        found.expect("an intrinsic comes from a row")
    }
}

/// The intrinsics that a callee's name may mean.
pub fn named(callee: &str) -> &'static [Intrinsic] {
    let Some(whole) = callee.strip_prefix("llvm.") else { return &[] };
    let is_its = |target: &Target| target.prefixes().iter().any(|it| whole.starts_with(it));
    let Some(all) = Target::ALL.into_iter().find(is_its).map(Target::intrinsics) else {
        return &[];
    };
    let mut name = whole;
    loop {
        let start = all.partition_point(|it| it.name.as_str() < name);
        let found = &all[start..][..all[start..].partition_point(|it| it.name == name)];
        let may_have_types = found.iter().any(|it| it.signature.is_overloaded);
        match name.rsplit_once('.') {
            _ if !found.is_empty() && (name == whole || may_have_types) => return found,
            Some((shorter, end)) if is_mangled_type(end) => name = shorter,
            _ => return &[],
        }
    }
}

/// Such as `v4i32`, `p0`, or the `p0i8` of a typed pointer. Not `f32i64`, which is part of a name.
fn is_mangled_type(word: &str) -> bool {
    let is_pointer =
        word.strip_prefix('p').is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    is_pointer || word.ends_with("p0") || spelled(word).is_some()
}
