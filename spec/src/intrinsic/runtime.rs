//! Intrinsics that ask the compiler or the runtime: sizes of objects, the stack, and free decisions.

use super::{Lanes, result_width};
use crate::call::Site;
use crate::instruction::integer::loses_bits;
use crate::machine::Operands;
use crate::memory::{Pointer, flatten, read_value, restore_stack, space_of};
use crate::promise::Label;
use crate::run::Run;
use crate::undef::require_defined;
use crate::value::Lane;
use crate::world::{Choice, Input};
use irlaw_ir::{Type, Value};
use irlaw_smt::{Bits, Bool};

/// `objectsize`: any bound on the bytes from the pointer to the end of its object. The second argument
/// asks for a lower one. Null has no bytes, unless the third calls its size unknown.
pub fn object_size<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    at.run.approximate("a rewrite that may rest on what llvm.objectsize may give");
    let (width, space, is_lower) =
        (result_width(site), space_of(site.ty(0)), site.immediate(1) == Some(1));
    let lane = flatten(at.run, at.memory, space, site.scalar(0));
    let pointer = at.memory.resolve(&Pointer::of(&lane));
    let (base, size) = at.memory.objects.bounds(&pointer.object);
    let offset = pointer.address.sub(&base);
    let left = offset.ult(&size).select(&size.sub(&offset), &size.like(0));
    let (left, unknown) = (
        loses_bits(&left, false, width).select(&B::ones(width), &left.zext(width)),
        B::zero(width).sub(&B::int(width, (!is_lower).into())),
    );
    // The plainest choice is the exact size.
    let wish = left.xor(&at.run.world.choose(Choice::Either, width));
    let bound = if is_lower { wish.ule(&left) } else { left.ule(&wish) }.select(&wish, &left);
    let is_unknown =
        Bool::constant(site.immediate(2) == Some(1) || space != 0 || at.run.env.null_is_valid);
    let null = is_unknown.select(&unknown, &unknown.like(0));
    Ok(vec![Lane::new(site.scalar(0).bits.is_zero().and(&lane.poison.not()).select(&null, &bound))])
}

/// `is.constant` is true of a plain constant. Of any other value it may be false, and whether it can be
/// true depends on later passes.
pub fn is_constant<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    run.approximate("a rewrite that may rest on what llvm.is.constant may give");
    if matches!(
        site.call.arguments[0].0.value,
        Value::Bits(_) | Value::Zero | Value::Undef | Value::Poison
    ) {
        return Ok(vec![Lane::new(B::ones(1))]);
    }
    let bits = Vec::from_iter(
        site.arguments[0].iter().map(|it| crate::undef::settle(run.world, it).0.bits),
    );
    let is_plain = Bool::constant(
        bits.iter().all(|it| it.known().is_some())
            && site.arguments[0].iter().all(|it| it.provenance.is_none()),
    );
    let may_hold = is_plain.or(&run.world.input(Input::Opaque("is-constant", 0), &bits, 1).bit(0));
    Ok(vec![Lane::new(may_hold.and(&run.world.choose(Choice::Either, 1).bit(0).not()).bits())])
}

/// `widenable.condition` and `allow.runtime.check` may give either answer, at each call.
pub fn either<B: Bits>(run: &mut Run<B>, _: &Site<B>) -> Lanes<B> {
    Ok(vec![Lane::new(run.world.choose(Choice::Either, 1).not())])
}

/// `stacksave` gives an address that means nothing but to `stackrestore`.
pub fn save_stack<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    at.run.approximate("a rewrite that may rest on what llvm.stacksave gives");
    let width = at.run.known(at.run.env.shapes.piece(&site.instruction.ty))?.width;
    let address = at.run.world.choose(Choice::Either, width);
    at.run.saved_stacks.push((address.clone(), at.memory.objects.locals.len()));
    Ok(vec![Lane::new(address)])
}

pub fn restore<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    restore_stack(at.run, at.memory, site.scalar(0)).map(|()| Vec::new())
}

/// `load.relative` adds to a pointer the 32 bits at an offset from it. The sum may be in any object.
pub fn load_relative<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let [base, offset] = [0, 1].map(|it| require_defined(at.run, site.scalar(it), "the pointer"));
    let place = Pointer {
        address: base.bits.add(&offset.bits.sext(base.bits.width())),
        ..Pointer::of(&base)
    };
    let label = Label::of(at.run, site.instruction)?;
    let distance = read_value(at.run, at.memory, &place, &Type::Int(32), 1, &label)?.remove(0);
    at.run.approximate("a rewrite that may rest on how far apart two globals lie");
    Ok(vec![Lane {
        provenance: Some(Pointer::wildcard()),
        ..distance.with(base.bits.add(&distance.bits.sext(base.bits.width())))
    }])
}
