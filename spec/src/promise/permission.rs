//! What `memory(...)` and the attributes of each pointer parameter allow the function to read and
//! write, and what they say of the bytes that it leaves.

use crate::fault::{Result, Undefined};
use crate::memory::{Change, Memory, Objects, Pointer, Writer, is_local, spelled_out};
use crate::run::{Run, State};
use crate::value::Cell;
use irlaw_smt::{BitVec, Bits, Bool};

/// What `memory(...)` allows through `pointer`: reading, and writing. The function's own objects
/// are not its concern, and neither is reading a constant.
fn allowed<B: Bits>(run: &Run<B>, objects: &Objects<B>, pointer: &Pointer<B>) -> [Bool<B>; 2] {
    let effects = run.promises.memory;
    // The copy that `byval` makes belongs to the caller.
    let own = is_local(&pointer.object).and(&pointer.tag.is_zero());
    let is_argument = objects.parameters.has(&pointer.tag, |rules| rules.is_argument_memory);
    let allows = |argument: bool, other: bool| {
        own.or(&is_argument.choose(&Bool::constant(argument), &Bool::constant(other)))
    };
    let constants = run.env.globals.iter().zip(1..).filter(|(global, _)| global.constant);
    let is_constant = constants.map(|(_, number)| pointer.object.is(number));
    let read = allows(effects.argument.read, effects.other.read);
    [
        if read.is_surely(true) { read } else { read.or(&Bool::any(is_constant)) },
        allows(effects.argument.write, effects.other.write),
    ]
}

/// Writing against `readonly` or `memory(...)` is undefined behaviour, and so is reading where they
/// allow neither.
pub fn check<B: Bits>(run: &mut Run<B>, objects: &Objects<B>, pointer: &Pointer<B>, write: bool) {
    let [may_read, may_write] = allowed(run, objects, pointer);
    let by_parameter =
        objects.parameters.has(&pointer.tag, |it| !it.may_write && (write || !it.may_read));
    run.undefined_if(by_parameter, Undefined::Broken(if write { "readonly" } else { "readnone" }));
    let is_allowed = may_write.or(&Bool::constant(!write).and(&may_read));
    run.undefined_if(is_allowed.not(), Undefined::Broken("memory(...)"));
}

/// Whether the function may read through `pointer` only what it has written.
fn is_write_only<B: Bits>(run: &Run<B>, objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
    objects
        .parameters
        .has(&pointer.tag, |it| !it.may_read)
        .or(&allowed(run, objects, pointer)[0].not())
}

fn must_initialize<B: Bits>(objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
    objects.parameters.has(&pointer.tag, |rules| !rules.initializes.is_empty())
}

/// Whether [`hide_unwritten`] may hide any byte behind `pointer`.
pub fn may_hide<B: Bits>(run: &Run<B>, objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
    is_write_only(run, objects, pointer).or(&must_initialize(objects, pointer))
}

/// `initializes`: whether the byte at `pointer` is one that must be written before it is read.
fn awaits_write<B: Bits>(objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
    let mut inside = Vec::new();
    for (tag, rules) in objects.parameters.iter() {
        for (passed, (low, high)) in
            rules.passed.iter().flat_map(|it| std::iter::repeat(it).zip(&rules.initializes))
        {
            let size =
                BitVec::from_signed(pointer.address.width(), i128::from(*high) - i128::from(*low));
            let offset = pointer.address.sub(&passed.pointer.plus(*low).address);
            inside.push(pointer.tag.equals(&tag).and(&offset.ult(&B::constant(size))));
        }
    }
    Bool::any(inside)
}

/// Under `writeonly` and `initializes`, a byte that the function has not written reads as poison.
pub fn hide_unwritten<B: Bits>(
    run: &Run<B>,
    memory: &Memory<B>,
    pointer: &Pointer<B>,
    cells: &mut [Cell<B>],
) {
    let (objects, count) = (&memory.objects, cells.len());
    let mut hide = |hidden: Vec<Bool<B>>, writer: Writer<B>| {
        if hidden.iter().any(|byte| !byte.is_surely(false)) {
            let written = memory.written(run.state.memory, pointer, count, writer);
            for ((cell, hidden), written) in cells.iter_mut().zip(hidden).zip(written) {
                cell.poison = cell.poison.or(&hidden.and(&written.not()).bits().sext(8));
            }
        }
    };
    hide(vec![is_write_only(run, objects, pointer); count], Writer::Anyone);
    if !must_initialize(objects, pointer).is_surely(false) {
        let awaited = (0..count).map(|index| awaits_write(objects, &pointer.plus(index as i64)));
        hide(awaited.collect(), Writer::Through(&pointer.tag));
    }
}

/// `initializes`: on return, the bytes of its ranges that were not written become undef.
pub fn finish_initializing<B: Bits>(run: &mut Run<B>, memory: &Memory<B>) -> Result<()> {
    for (tag, rules) in memory.objects.parameters.iter() {
        let Some(passed) = &rules.passed else { continue };
        for &(low, high) in &rules.initializes {
            let length = BitVec::from_signed(64, i128::from(high) - i128::from(low));
            let Some(count) = spelled_out(&length) else {
                return run.unsupported("`initializes` with so long a range");
            };
            run.undefined_if(passed.is_unsettled.clone(), Undefined::Broken("initializes"));
            let start = passed.pointer.plus(low);
            let written = memory.written(run.state.memory, &start, count, Writer::Through(&tag));
            for (written, at) in written.into_iter().zip(0..).filter(|it| !it.0.is_surely(true)) {
                let change = Change::Write(start.plus(at), written.not(), vec![Cell::undef(8)]);
                memory.change(&mut run.state, change);
            }
        }
    }
    Ok(())
}

/// `dead_on_return` and `dead_on_unwind`: what was written through the pointer becomes poison.
pub fn discard_dead<B: Bits>(state: &mut State<B>, memory: &Memory<B>, unwinding: bool) {
    let is_dead = |it: &super::ParameterRules<B>| {
        if unwinding { it.dead_on_unwind } else { it.dead_on_return }
    };
    for (tag, rules) in memory.objects.parameters.iter().filter(|it| is_dead(it.1)) {
        // Under `dereferenceable_or_null`, a null pointer leads to no object that anyone sees.
        if let Some(passed) = rules.passed.as_ref().filter(|passed| passed.claimed > 0) {
            let (to, length) =
                (memory.resolve(&passed.pointer), memory.objects.length(passed.claimed));
            memory.change(state, Change::Fill(to, length, Cell::poison(8)));
        }
        memory.change(state, Change::Discard(tag));
    }
}
