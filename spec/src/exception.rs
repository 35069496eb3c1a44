//! `invoke`, `landingpad` and `resume`.
//!
//! Which clauses match an exception is an input, as all is that its callee does. A pad is entered if
//! one matches or if it has `cleanup`, and otherwise the exception goes on to the caller. The pad gets
//! a pointer, and a *selector* that stands for the first clause that matches.

use crate::call::{Conduct, fingerprint};
use crate::fault::Result;
use crate::machine::{Operands, abandon};
use crate::memory::Memory;
use crate::run::Run;
use crate::shape::Kind;
use crate::value::Lane;
use crate::world::{Deed, Input};
use irlaw_ir::{BlockId, Instruction, Operand, Operation, Parts, Type, Value};
use irlaw_smt::{Bits, Bool};

const SELECTOR_BITS: u32 = 32;

/// The personalities for which `catch ptr null` and an empty `filter` match any exception.
const CATCH_ALL: [&str; 4] = [
    "__gxx_personality_v0",
    "__gxx_personality_sj0",
    "__gxx_personality_seh0",
    "__objc_personality_v0",
];

/// Each successor of a block, with the condition under which it is taken.
type Edges<B> = Vec<(Bool<B>, BlockId)>;

/// An exception that gets to a pad where `path` holds.
pub struct Landing<B> {
    pad: BlockId,
    path: Bool<B>,
    exception: [Lane<B>; 2],
}

/// What a call throws, if it `unwinds`.
pub struct Thrown<B> {
    unwinds: Bool<B>,
    /// As a pad with no clause gets it.
    exception: Vec<Lane<B>>,
    /// Its path says only whether the pad is entered.
    landing: Option<Landing<B>>,
}

/// The text by which the operand of a clause is known.
fn type_name(operand: &Operand) -> Option<String> {
    match (&operand.value, &operand.ty) {
        (Value::Global(name), _) => Some(format!("@{name}")),
        (Value::Zero, Type::Ptr(_)) => Some("null".into()),
        (Value::Zero, Type::Array { len, .. }) => {
            Some(format!("[{}]", if *len == 0 { "" } else { "null" }))
        }
        (Value::Aggregate(parts), _) => {
            let names: std::collections::BTreeSet<String> =
                parts.iter().map(type_name).collect::<Option<_>>()?;
            Some(format!("[{}]", Vec::from_iter(names).join(",")))
        }
        _ => None,
    }
}

fn personality<B: Bits>(run: &Run<B>) -> String {
    let clause = run.function.clauses.iter().find(|it| it.0 == "personality");
    clause.and_then(|it| type_name(&it.1)).unwrap_or_default()
}

fn selector<B: Bits>(run: &Run<B>, clause: &str) -> B {
    run.world.input(Input::Opaque("selector", 0), &[B::int(64, fingerprint(clause))], SELECTOR_BITS)
}

/// `llvm.eh.typeid.for`: the selector of the clause that catches this type.
pub fn type_id<B: Bits>(run: &mut Run<B>, ty: &Operand) -> Result<Lane<B>> {
    run.approximate("a rewrite that may rest on the selector of a type");
    type_name(ty).map_or_else(
        || run.unsupported("this form of an exception's type"),
        |it| Ok(Lane::new(selector(run, &it))),
    )
}

/// The unwind block of the instruction that is running, and its clauses.
fn pad_of<'a, B: Bits>(run: &Run<'a, B>) -> Result<Option<(BlockId, &'a Parts)>> {
    let running = run.function.definition(run.here).map(|it| &it.operation);
    let (Some(Operation::Other { successors, .. }), Some(body)) = (running, &run.function.body)
    else {
        return Ok(None);
    };
    let first =
        body.block(successors[1]).iter().find(|it| !matches!(it.operation, Operation::Phi { .. }));
    match first.map(|it| &it.operation) {
        Some(Operation::Other { opcode, parts, .. }) if opcode == "landingpad" => {
            Ok(Some((successors[1], parts)))
        }
        _ => run.unsupported("an `invoke` that unwinds to a funclet"),
    }
}

impl<B: Bits> Thrown<B> {
    pub fn by(
        run: &mut Run<B>,
        memory: &Memory<B>,
        conduct: &Conduct<B>,
        unwinds: Bool<B>,
    ) -> Result<Self> {
        let (world, identity) = (run.world, std::slice::from_ref(&conduct.identity));
        let pad = pad_of(run)?;
        if !run.env.catches || unwinds.is_surely(false) {
            return Ok(Thrown { unwinds, exception: Vec::new(), landing: None });
        }
        let input = |part, width| world.input(Input::Exception(part), identity, width);
        let provenance = Some(conduct.known.any_provenance(&memory.objects, input));
        let address = input(crate::world::Part::Bits, run.env.shapes.pointer_bits());
        let (pointer, unmatched) =
            (Lane { provenance, ..Lane::new(address) }, selector(run, "cleanup"));
        let exception = vec![pointer.clone(), Lane::new(unmatched.clone())];
        let Some((pad, parts)) = pad else {
            return Ok(Thrown { unwinds, exception, landing: None });
        };
        let (mut lands, mut chosen) =
            (Bool::constant(parts.words.iter().any(|it| it == "cleanup")), unmatched);
        let personality = personality(run);
        for operand in parts.operands.iter().rev() {
            let Some(clause) = type_name(operand) else {
                return run.unsupported("this form of an exception's type");
            };
            let takes_all = matches!(&*clause, "null" | "[]")
                && CATCH_ALL.iter().any(|it| personality[1.min(personality.len())..] == **it);
            let deed = Deed::IsCaught(fingerprint(&format!("{personality} {clause}")));
            let matches =
                Bool::constant(takes_all).or(&world.input(Input::Does(deed), identity, 1).bit(0));
            (lands, chosen) =
                (lands.or(&matches), matches.select(&selector(run, &clause), &chosen));
        }
        let has_filter = parts.words.iter().any(|it| it == "filter");
        run.approximate_if(
            &unwinds.and(&Bool::constant(has_filter)),
            "a rewrite that may rest on what a `filter` matches",
        );
        let landing =
            Landing { pad, path: unwinds.and(&lands), exception: [pointer, Lane::new(chosen)] };
        Ok(Thrown { unwinds, exception, landing: Some(landing) })
    }

    /// Whether the exception goes on to the function's caller.
    pub fn leaves(&self) -> Bool<B> {
        self.landing.as_ref().map_or(self.unwinds.clone(), |it| self.unwinds.and(&it.path.not()))
    }

    /// Leaves the run on the path on which the call returns.
    pub fn raise(self, run: &mut Run<B>, memory: &Memory<B>, diverges: Bool<B>) {
        abandon(run, memory, [self.leaves(), diverges], self.exception);
        if let Some(landing) = self.landing {
            let path = run.state.path.and(&landing.path);
            run.state.path = run.state.path.and(&landing.path.not());
            run.landings.push(Landing { path, ..landing });
        }
    }
}

/// The result of `call`, and the two ways on from it.
pub fn invoke<B: Bits, T>(
    at: &mut Operands<B>,
    successors: &[BlockId],
    call: impl FnOnce(&mut Operands<B>) -> Result<T>,
) -> Result<(T, Edges<B>)> {
    let (before, earlier) = (at.run.state.path.clone(), at.run.landings.len());
    let result = call(at)?;
    let lands = Bool::any(at.run.landings[earlier..].iter().map(|it| it.path.clone()));
    let returns = std::mem::replace(&mut at.run.state.path, before.clone());
    Ok((
        result,
        vec![(returns.given(&before), successors[0]), (lands.given(&before), successors[1])],
    ))
}

/// The lanes of a pad's type, which are those of an exception or no wider than them.
fn lanes_of<B: Bits>(run: &mut Run<B>, ty: &Type) -> Result<Vec<(u32, Kind)>> {
    let (lanes, usual) = (
        Vec::from_iter(run.known(run.env.shapes.lanes(ty))?),
        [(run.env.shapes.pointer_bits(), Kind::Pointer), (SELECTOR_BITS, Kind::Int)],
    );
    if lanes != usual {
        run.approximate(format!("an exception of the type {ty}"));
    }
    match lanes.len() <= 2 && lanes.iter().zip(usual).all(|(own, usual)| own.0 <= usual.0) {
        true => Ok(lanes),
        false => run.unsupported(format!("an exception of the type {ty}")),
    }
}

/// `landingpad`.
pub fn land<B: Bits>(run: &mut Run<B>, instruction: &Instruction) -> Result<Vec<Lane<B>>> {
    let (index, blocks) = (
        run.here.0 as usize - run.function.parameters.len(),
        run.function.body.as_ref().map_or(&[][..], |it| &it.blocks),
    );
    let arrivals =
        run.landings.extract_if(.., |it| blocks[it.pad.index()].instructions.contains(&index));
    let merged = arrivals.reduce(|other, it| Landing {
        exception: [0, 1].map(|at| Lane::select(&it.path, &it.exception[at], &other.exception[at])),
        ..it
    });
    let Some(Landing { exception, .. }) = merged else {
        return run.unsupported("a landing pad at the head of a loop");
    };
    let fit = |((width, kind), lane): ((u32, Kind), Lane<B>)| {
        crate::instruction::cast::as_kind(Lane { bits: lane.bits.zext(width), ..lane }, kind)
    };
    Ok(lanes_of(run, &instruction.ty)?.into_iter().zip(exception).map(fit).collect())
}

/// `resume`.
pub fn resume<B: Bits>(at: &mut Operands<B>, operand: &Operand) -> Result<()> {
    lanes_of(at.run, &operand.ty)?;
    let mut lanes = at.lanes(operand)?.into_iter();
    let exception = [at.run.env.shapes.pointer_bits(), SELECTOR_BITS].map(|width| {
        lanes
            .next()
            .map_or(Lane::new(B::zero(width)), |it| Lane { bits: it.bits.zext(width), ..it })
    });
    let is_caught = exception[1].bits.differs(&selector(at.run, "cleanup"));
    at.run
        .approximate_if(&is_caught, "a rewrite that may rest on which selector `resume` passes on");
    crate::promise::capture::check_on_return(at.run, at.memory, &exception);
    abandon(at.run, at.memory, [Bool::yes(), Bool::no()], exception.into());
    Ok(())
}
