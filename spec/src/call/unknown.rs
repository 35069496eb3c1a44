//! A call to an unknown function. It may do anything that the attributes allow, and it is undefined
//! behaviour for it to do what they forbid.

use super::arguments::{Use, pass, pointers_in_copies, use_pointer};
use super::callee::{Callee, identify};
use super::{Conduct, Footprint, Site, assembly, duties, looseness};
use crate::event::{Argument, CallEvent};
use crate::exception::Thrown;
use crate::fault::{Result, Undefined};
use crate::instruction::fast_math;
use crate::machine::require_returned;
use crate::memory::{Change, Memory, Pointer};
use crate::promise::Label;
use crate::run::Run;
use crate::shape::Kind;
use crate::undef::{instance_of_lanes, outside_lane};
use crate::value::Lane;
use crate::world::{Deed, Input, Instance, Part};
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};
use std::rc::Rc;

pub fn call<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    site: &Site<B>,
    address: Lane<B>,
) -> Result<Vec<Lane<B>>> {
    let promises = site.promises(run.module);
    looseness::note(run, site, &promises);
    let is_pointer = site.call.callee.ty == Type::Ptr(0) && assembly(site.call).is_none();
    let may_be_missing =
        site.name.is_empty() || site.declaration.is_some_and(|it| it.linkage == "extern_weak");
    let may_be_null = Bool::constant(is_pointer && may_be_missing && !run.env.null_is_valid);
    run.undefined_if(address.bits.is_zero().and(&may_be_null), Undefined::NullCallee);
    let (arguments, pointers) = pass(run, memory, site)?;
    let functional = run.env.is_functional(site.name)
        || (assembly(site.call).is_some() || site.library.is_some()) && promises.is_functional();
    let signature = site.signature() + &convergence(run, site);
    let identity = match functional {
        true => identify(run, memory, (&address, &signature), &promises, &arguments),
        false => run.state.effects.clone(),
    };
    let callee = &Callee::new(run, site, promises, identity);
    let each_use = |(given, number)| use_pointer(run, memory, (site, callee), given, number);
    let uses = Vec::from_iter(pointers.iter().zip(0..).map(each_use));
    let inaccessible = callee.accesses(run, Deed::Inaccessible, promises.memory.inaccessible);
    let conduct = Rc::new(conduct(run, memory, callee, (&arguments, &uses), &inaccessible[1]));
    duties::keep_promises(run, memory, (site, callee), &conduct, &inaccessible);
    let result = result(run, memory, site, &conduct, (&arguments, &uses))?;
    let frees = duties::frees(run, &memory.objects, callee);
    let [unwinds, diverges] = callee.ways_out(run);
    let thrown = Thrown::by(run, memory, &conduct, unwinds)?;
    memory.keep();
    run.events.calls.push(CallEvent {
        functional,
        speculatable: promises.speculatable,
        may_synchronize: !functional && !promises.never_synchronizes,
        reads_inaccessible: inaccessible[0].clone(),
        leaves: thrown.leaves().or(&diverges),
        label: Label::of(run, site.instruction)?,
        ..CallEvent::new(run, memory, (address, signature), arguments, &conduct)
    });
    if !(promises.leaves_only_a_result() && run.result_is_dead()) {
        memory.escapes.add_all(&memory.objects, &run.state.path, &conduct.known);
    }
    let dead = pointers.iter().zip(&uses).filter(|it| it.0.attributes.has("dead_on_return"));
    memory.spoilt.extend(dead.map(|it| (run.state.path.clone(), it.1.resolved.object.clone())));
    memory.objects.note_freeing_call(run.state.path.and(&frees), conduct.clone());
    if !conduct.writes.is_empty() {
        memory.change(&mut run.state, Change::Call(conduct.clone()));
    }
    run.state.effects = run.state.effects.add(&run.state.effects.like((!functional).into()));
    thrown.raise(run, memory, diverges);
    super::allocator::fresh_result(run, memory, site, &conduct, result)
}

/// The threads that make a `convergent` call together are those that get to its block. So two such
/// calls are alike only in the same block.
fn convergence<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> String {
    let declared = site.declaration.map(|it| &it.attributes);
    if !declared.into_iter().chain([&site.call.function_attributes]).any(|it| it.has("convergent"))
    {
        return String::new();
    }
    run.approximate_effects_if(
        &Bool::yes(),
        "a change of the control flow around a `convergent` call",
    );
    let index = run.here.0 as usize - run.function.parameters.len();
    let mut blocks = run.function.body.iter().flat_map(|it| &it.blocks);
    format!(" in {:?}", blocks.position(|it| it.instructions.contains(&index)))
}

/// The arguments, and what the callee does with the pointers among them.
type Passed<'p, B> = (&'p [Argument<B>], &'p [Use<B>]);

/// The provenances that the callee has in hand, if `keeps` says which arguments count.
fn in_hand<B: Bits>(
    (arguments, uses): Passed<B>,
    keeps: impl Fn(&Use<B>) -> Bool<B>,
) -> Vec<(Bool<B>, B)> {
    let copied = pointers_in_copies(arguments).map(|provenance| (Bool::yes(), provenance));
    uses.iter().map(|it| (keeps(it), it.pointer.provenance())).chain(copied).collect()
}

fn through<B: Bits>(
    uses: &[Use<B>],
    does: impl Fn(&Use<B>) -> Bool<B>,
) -> Vec<(Bool<B>, Pointer<B>)> {
    uses.iter().map(|it| (does(it), it.resolved.clone())).collect()
}

/// An access through a copy of an argument is an access through that argument. So what the callee
/// may access in other ways leaves out what only its arguments point to.
fn conduct<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    callee: &Callee<B>,
    passed: Passed<B>,
    writes_inaccessible: &Bool<B>,
) -> Conduct<B> {
    let [reads, writes] = callee.accesses(run, Deed::Other, callee.promises.memory.other);
    let reach =
        |given: &[_], readable: &[_]| memory.escapes.reach(&memory.objects, given, readable);
    let (uses, read) = (passed.1, through(passed.1, |it| it.reads.clone()));
    let known = reach(&in_hand(passed, |it| it.captures.clone()), &read);
    let opened = through(uses, |it| it.reads.or(&it.captures));
    let found = reach(&in_hand(passed, |_| Bool::no()), &opened);
    Conduct {
        identity: callee.identity.clone(),
        known,
        reads: Footprint { arguments: read, other: reads, reach: found.clone() },
        writes: Footprint {
            arguments: through(uses, |it| it.writes.clone()),
            other: writes,
            reach: found,
        },
        races: false,
        hidden: writes_inaccessible.and(&Bool::constant(callee.promises.may_free_unseen())),
    }
}

/// The result is an input like an argument. With `returned`, it is another use of that argument.
fn result<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    site: &Site<B>,
    conduct: &Conduct<B>,
    passed: Passed<B>,
) -> Result<Vec<Lane<B>>> {
    let (ty, world, objects) = (&site.instruction.ty, run.world, &memory.objects);
    if *ty == Type::Void {
        return Ok(Vec::new());
    }
    let given = in_hand(passed, |it| it.captures.or(&it.returns));
    let reach = memory.escapes.reach(objects, &given, &conduct.reads.arguments);
    let (shape, identity) =
        (run.known(run.env.shapes.lanes(ty))?, std::slice::from_ref(&conduct.identity));
    let mut lanes = Vec::from_iter(shape.zip(0..).map(|((width, kind), lane)| {
        let input = |part: Part, width| world.input(Input::Result { lane, part }, identity, width);
        let provenance =
            matches!(kind, Kind::Pointer | Kind::Bit).then(|| reach.any_provenance(objects, input));
        outside_lane(world, width, provenance, [true, run.env.target.undef_input], input)
    }));
    if let Some(index) = (0..site.arguments.len()).find(|it| site.attributes(*it).has("returned")) {
        require_returned(run, &site.arguments[index], &lanes)?;
        lanes = site.arguments[index].clone();
        instance_of_lanes(world, Instance::Fresh, &mut lanes);
    }
    fast_math::on_call(run, site, lanes)
}
