//! The fast store against the plain one, on random histories of changes.

use super::*;
use fastrand::Rng;
use irlaw_ir::{LocalId, Module, Source};
use irlaw_smt::{BitVec, Evaluator, Mode, Symbol, Term, scope};
use irlaw_spec::call::{Conduct, Footprint};
use irlaw_spec::environment::{Environment, Target};
use irlaw_spec::machine::{Linked, Machine};
use irlaw_spec::memory::{OBJECT_BITS, Plain, Reach, TAG_BITS};
use irlaw_spec::world::{Choice, Input, Instance, World};
use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

fn hash(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

/// Each input is an unknown function.
struct Open;

impl World<Term> for Open {
    fn input(&self, input: Input, operands: &[Term], width: u32) -> Term {
        Term::function(Symbol(hash((input, width)) as u32 | 1 << 31), operands, width)
    }

    fn choose(&self, _: Choice, width: u32) -> Term {
        Term::zero(width)
    }

    fn undef(&self, resting: &Term) -> Term {
        *resting
    }

    fn varies(&self, _: &Term) -> bool {
        false
    }

    fn instance(&self, _: Instance, _: &mut [&mut Term]) {}

    fn is_interrupted(&self) -> bool {
        false
    }
}

/// The objects of a function with two pointer parameters, the first of them `noalias`.
fn with_objects(big_endian: bool, test: impl FnOnce(&Objects<Term>)) {
    let text =
        "target datalayout = \"p:8:8\"\ndefine void @f(ptr noalias %p, ptr %q) {\nret void\n}";
    let module = &Module::parse(Source::new("f.ll", text)).unwrap();
    let function = module.function("f").unwrap();
    let mut target = Target {
        policy: Default::default(),
        vscale: 1,
        undef_input: false,
        poison_input: true,
        detail: Default::default(),
    };
    if big_endian {
        target.policy.endian = irlaw_spec::layout::Endian::Big;
    }
    let mut env = Environment::new(module, function, target);
    let names = &env.admit(module, function, &|name| Ok(name.clone())).unwrap();
    scope(Mode::Simplify, || {
        let linked = Linked { module, function, names, allocations: &[] };
        let store = Rc::new(RefCell::new(Plain::default()));
        let mut machine = Machine::new(&Open, &env, linked, store).unwrap();
        (0..2).for_each(|index| drop(machine.argument(LocalId(index)).unwrap()));
        test(&machine.memory.objects)
    })
}

/// One history, in both stores.
struct Both<'o> {
    objects: &'o Objects<'o, Term>,
    rng: Rng,
    fast: History<Term>,
    plain: Plain<Term>,
    /// What was kept on the way: its path, and its version in each store.
    snapshots: Vec<(Bool<Term>, [Version; 2])>,
}

/// Object 3 is reached through the `noalias` parameter alone, so that no access breaks its promise.
const EXCLUSIVE: u64 = 3;

impl Both<'_> {
    fn unknown(&mut self, width: u32) -> Term {
        Term::variable(Symbol(self.rng.u32(..3) + 4 * width), width)
    }

    fn condition(&mut self) -> Bool<Term> {
        if self.rng.bool() { Bool::yes() } else { self.unknown(1).bit(0) }
    }

    /// Addresses lie close together, and near the end of the address space.
    fn pointer(&mut self) -> Pointer<Term> {
        let base = match self.rng.u8(..3) {
            0 => Term::zero(8),
            1 => self.unknown(3).zext(8),
            _ => Term::concat(&[Term::zero(1), self.unknown(2), Term::zero(5)]),
        };
        let object = |number| Term::int(OBJECT_BITS, number);
        let (object, tag) = match self.rng.u8(..5) {
            0 => (object(EXCLUSIVE), 1),
            1 => (self.unknown(1).bit(0).select(&object(1), &object(2)), 2),
            _ => (object(self.rng.u64(1..=2)), 2 * self.rng.u64(..2)),
        };
        Pointer { address: base, object, tag: Term::int(TAG_BITS, tag) }.plus(self.rng.i64(-3..5))
    }

    fn cell(&mut self) -> Cell<Term> {
        match self.rng.u8(..8) {
            0 => Cell::poison(8),
            1 => Cell::undef(8),
            2 => {
                Cell { provenance: Some(self.pointer().provenance()), ..Cell::new(self.unknown(8)) }
            }
            _ => Cell::new(Term::int(8, self.rng.u64(..256))),
        }
    }

    fn length(&mut self) -> Term {
        if self.rng.bool() { Term::int(8, self.rng.u64(..6)) } else { self.unknown(3).zext(8) }
    }

    fn change(&mut self) -> Change<Term> {
        match self.rng.u8(..12) {
            0 => Change::Fill(self.pointer(), self.length(), self.cell()),
            1 | 2 => Change::Copy(self.pointer(), self.length(), self.pointer()),
            3 => Change::Reset(self.pointer().object),
            4 => Change::Discard(self.pointer().tag),
            5 => {
                let reach =
                    Reach { locals: Vec::new(), tags: vec![self.condition(), self.condition()] };
                let arguments = vec![(self.condition(), self.pointer())];
                let writes = Footprint { arguments, other: self.unknown(1).bit(0), reach };
                let (identity, reads) = (Term::int(32, self.rng.u64(..9)), writes.clone());
                let known = reads.reach.clone();
                Change::Call(Rc::new(Conduct {
                    races: false,
                    identity,
                    known,
                    reads,
                    writes,
                    hidden: Bool::no(),
                }))
            }
            _ => {
                let cells = (0..self.rng.u8(1..=4)).map(|_| self.cell()).collect();
                Change::Write(self.pointer(), self.condition(), cells)
            }
        }
    }

    /// Some changes on `path`, among them branches that join again.
    fn run(
        &mut self,
        path: Bool<Term>,
        [mut fast, mut plain]: [Version; 2],
        depth: u8,
    ) -> [Version; 2] {
        for _ in 0..self.rng.u8(1..5) {
            if depth > 0 && self.rng.u8(..4) == 0 {
                let taken = self.unknown(1).bit(0);
                self.fast.keep();
                self.snapshots.push((path, [fast, plain]));
                let [a, b] = [taken, taken.not()]
                    .map(|it| self.run(path.and(&it), [fast, plain], depth - 1));
                (fast, plain) =
                    (self.fast.merge(&taken, a[0], b[0]), self.plain.merge(&taken, a[1], b[1]));
                continue;
            }
            // A `Reset` is of a local, whose bytes are undef from the start.
            let change = match self.change() {
                Change::Reset(object) if self.fast.is_untouched(&object) => continue,
                change => change,
            };
            fast = self.fast.apply(self.objects, fast, &path, change.clone());
            plain = self.plain.apply(self.objects, plain, &path, change);
        }
        [fast, plain]
    }

    /// What each store answers to one random question.
    fn answers(&mut self, versions: [Version; 2]) -> [Vec<Term>; 2] {
        let (pointer, count, accessed) = (self.pointer(), self.rng.usize(1..=4), self.rng.bool());
        let request = Request { accessed, ..Request::access(&pointer, count) };
        let stores: [&dyn Store<Term>; 2] = [&self.fast, &self.plain];
        [0, 1].map(|at| {
            let cells = stores[at].read(self.objects, versions[at], &request).into_iter();
            let parts = cells.flat_map(|it| [it.bits, it.poison, it.undef_mask(), it.provenance()]);
            let writers = [Writer::Anyone, Writer::Through(&pointer.tag), Writer::FunctionLast];
            let written =
                writers.map(|it| stores[at].written(self.objects, versions[at], &request, it));
            parts.chain(written.iter().flatten().map(Bool::bits)).collect()
        })
    }
}

#[test]
fn the_fast_store_agrees_with_the_plain_one() {
    let mut compared = 0;
    for seed in 0..400 {
        with_objects(seed % 2 == 1, |objects| {
            let (fast, plain, snapshots) = Default::default();
            let mut both = Both { objects, rng: Rng::with_seed(seed), fast, plain, snapshots };
            let last = both.run(Bool::yes(), [Version::INITIAL; 2], 2);
            for (path, versions) in [both.snapshots.clone(), vec![(Bool::yes(), last); 6]].concat()
            {
                let [fast, plain] = both.answers(versions);
                for input in 0..8 {
                    let mut values = Evaluator::new(|symbol, operands: &[BitVec], width| {
                        BitVec::int(width, hash((seed, input, symbol, operands)))
                    });
                    if values.holds(path.bits()) {
                        let [fast, plain] = [&fast, &plain]
                            .map(|it| Vec::from_iter(it.iter().map(|it| values.value(*it))));
                        assert_eq!(fast, plain, "seed {seed}, input {input}");
                        compared += 1;
                    }
                }
            }
        })
    }
    assert!(compared > 20_000, "only {compared} reads were compared");
}

/// Writes a byte at each offset of each object in turn, and gives the rows that memory holds.
fn rows(stores: &[(u64, i64)]) -> Vec<(u64, i64, usize)> {
    let mut rows = Vec::new();
    with_objects(false, |objects| {
        let mut history = History::default();
        let top = stores.iter().fold(Version::INITIAL, |top, &(object, offset)| {
            let start = Pointer::to(Term::int(OBJECT_BITS, object), Term::variable(Symbol(0), 8));
            let change = Change::Write(start.plus(offset), Bool::yes(), vec![Cell::undef(8)]);
            history.apply(objects, top, &Bool::yes(), change)
        });
        rows.extend(history.writes(top).iter().map(|written| match written {
            Written::Range(to, length) => {
                (to.object.known().unwrap().to_u64().unwrap(), split(to).1, *length)
            }
            _ => panic!("bytes can be listed"),
        }));
    });
    rows.sort();
    rows
}

#[test]
fn written_bytes_are_listed_in_rows_that_end_at_each_gap() {
    assert_eq!(rows(&[(1, 3), (1, 9), (1, 5), (1, 4), (1, 7)]), [(1, 3, 3), (1, 7, 1), (1, 9, 1)]);
}

#[test]
fn a_store_to_another_object_does_not_split_a_row() {
    assert_eq!(rows(&[(1, 0), (2, 0), (1, 1), (2, 1), (1, 2)]), [(1, 0, 3), (2, 0, 2)]);
}
