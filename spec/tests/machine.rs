//! The machine by itself: single steps on concrete bits, with the plain store and no driver.

use irlaw_ir::{BlockId, LocalId, Module, Source};
use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::environment::{Environment, Target};
use irlaw_spec::event::Way;
use irlaw_spec::fault::Undefined;
use irlaw_spec::machine::{Linked, Machine, Next, Value};
use irlaw_spec::memory::{FIRST_LOCAL, Plain, Pointer};
use irlaw_spec::value::Lane;
use irlaw_spec::world::{Choice, Input, Instance, Part, World};
use std::cell::RefCell;
use std::rc::Rc;

/// Each object's number has all its bits set, and all else is zero.
struct Fixed;

impl World<BitVec> for Fixed {
    fn input(&self, input: Input, _: &[BitVec], width: u32) -> BitVec {
        match input {
            Input::Argument { part: Part::Object, .. }
            | Input::Result { part: Part::Object, .. } => BitVec::ones(width),
            _ => BitVec::zero(width),
        }
    }

    fn choose(&self, _: Choice, width: u32) -> BitVec {
        BitVec::zero(width)
    }

    fn undef(&self, resting: &BitVec) -> BitVec {
        resting.clone()
    }

    fn varies(&self, _: &BitVec) -> bool {
        false
    }

    fn instance(&self, _: Instance, _: &mut [&mut BitVec]) {}

    fn is_interrupted(&self) -> bool {
        false
    }
}

type Locals = Vec<Option<Value<BitVec>>>;

fn with_machine(text: &str, test: impl FnOnce(&mut Machine<BitVec>, &mut Locals)) {
    let module = &Module::parse(Source::new("f.ll", text)).unwrap();
    let function = module.function("f").unwrap();
    let target = Target {
        policy: Default::default(),
        vscale: 1,
        undef_input: true,
        poison_input: true,
        detail: Default::default(),
    };
    let mut env = Environment::new(module, function, target);
    let names = &env.admit(module, function, &|name| Ok(name.clone())).unwrap();
    let (linked, store) = (
        Linked { module, function, names, allocations: &[] },
        Rc::new(RefCell::new(Plain::default())),
    );
    test(&mut Machine::new(&Fixed, &env, linked, store).unwrap(), &mut vec![None; 16]);
}

fn step(
    machine: &mut Machine<BitVec>,
    locals: &mut Locals,
    local: u32,
) -> Vec<(Bool<BitVec>, BlockId)> {
    match machine.step(locals, LocalId(local)).unwrap() {
        Next::Value(value) => locals[local as usize] = Some(value),
        Next::Blocks(blocks) | Next::Both(_, blocks) => return blocks,
    }
    Vec::new()
}

const COUNTDOWN: &str = "
define i8 @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %next = sub i8 %i, 1
  %part = udiv i8 100, %next
  %done = icmp eq i8 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %part
}";

fn byte(value: u64) -> Option<Value<BitVec>> {
    Some(Value::of(&Fixed, vec![Lane::new(BitVec::int(8, value))]))
}

#[test]
fn a_run_can_begin_in_the_middle_of_a_loop() {
    with_machine(COUNTDOWN, |machine, locals| {
        locals[2] = byte(5);
        let blocks = (3..=6).map(|local| step(machine, locals, local)).last().unwrap();
        assert_eq!(blocks, [(Bool::yes(), BlockId(2)), (Bool::no(), BlockId(1))]);
        step(machine, locals, 7);
        let Way::Return(result) = &machine.run.events.exits[0].way else { panic!("it returns") };
        assert_eq!(result, &[Lane::new(BitVec::int(8, 25))]);
        assert!(machine.run.events.hazards.is_empty());
    });
}

#[test]
fn undefined_behaviour_is_an_event() {
    with_machine(COUNTDOWN, |machine, locals| {
        locals[3] = byte(0);
        step(machine, locals, 4);
        let reasons = Vec::from_iter(machine.run.events.hazards.iter().map(|it| it.reason));
        assert_eq!(reasons, [Undefined::DivisionByZero]);
    });
}

#[test]
fn no_input_can_name_a_local_that_has_not_escaped() {
    with_machine(
        "define void @f(ptr %p) {\n%a = alloca i8\n%q = call ptr @g()\nret void\n}",
        |machine, locals| {
            locals[0] = machine.argument(LocalId(0)).ok();
            (1..=2).for_each(|local| drop(step(machine, locals, local)));
            let object = |local: usize| {
                Pointer::of(&locals[local].as_ref().unwrap().lanes[0]).object.to_u64()
            };
            let local = u64::from(FIRST_LOCAL);
            assert_eq!([0, 1, 2].map(object), [local - 1, local, local - 1].map(Some));
        },
    );
}
