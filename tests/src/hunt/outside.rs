//! Random uses of what lies outside a function: callees, globals, the heap, and pointers as values.

use super::generate::{Generator, POINTER};
use super::vocabulary::*;
use fastrand::Rng;
use irlaw_ir::Type;

const BYTE: Type = Type::Int(8);

pub const GLOBALS: &str = r#"@cell = global [8 x i8] zeroinitializer, align 8
@word = external global i64, align 2
@table = constant [8 x i8] c"\01\02\03\05\08\0D\15\22", align 4
"#;

/// The list with the one alias scope. Its number is past those that `opt` gives out.
pub const SCOPE: &str = "!9002";

/// LLVM ignores the attributes on the declaration of an intrinsic, such as that `range`.
const CALLEES: &str = r#"declare i8 @any(ptr)
declare i8 @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare i8 @poke(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)
declare i8 @look(ptr) nounwind memory(read)
declare i8 @pure(ptr) nounwind willreturn memory(none)
declare void @tick()
declare void @step() nounwind willreturn
declare ptr @find()
declare ptr @same(ptr returned)
declare i8 @relay(i8 returned)
declare i8 @fold(i8) nounwind willreturn memory(none)
declare i8 @weigh(i8) speculatable nounwind
declare i8 @llvm.ctpop.i8(i8 range(i8 0, 2))
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc"
define i8 @pick() noinline nounwind willreturn memory(none) { %x = freeze i1 poison %y = zext i1 %x to i8 ret i8 %y }
!9000 = distinct !{!9000}
!9001 = distinct !{!9001, !9000}
!9002 = !{!9001}
"#;

/// Callees that can stand for each other, by their types.
pub const ON_POINTER: &[&str] = &["@any", "@peek", "@poke", "@look", "@pure", "@odd"];
pub const ON_NUMBER: &[&str] = &["@relay", "@fold", "@weigh"];
pub const ON_NOTHING: &[&str] = &["@tick", "@step"];

/// The declarations that open functions need. Those of `@odd` and `@both` are random.
pub fn callees(rng: &mut Rng) -> String {
    let mut declare = |name: &str, count: usize| {
        let parameters = Vec::from_iter(
            (0..count)
                .map(|_| format!("ptr {}", POINTER_PROMISES.get(rng.usize(..24)).unwrap_or(&""))),
        );
        format!("declare i8 {name}({}){}\n", parameters.join(", "), promises(rng, 2))
    };
    declare("@odd", 1) + &declare("@both", 2) + CALLEES
}

/// Attributes of a function or a call. Each is there one time in `rarity`.
fn promises(rng: &mut Rng, rarity: u32) -> String {
    let all = CALL_PROMISES[..3].iter().chain(rng.choice(MEMORY_EFFECTS));
    all.filter(|_| rng.u32(..rarity) == 0).map(|promise| format!(" {promise}")).collect()
}

/// What most of a function is about. A fault often needs several like instructions to meet.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Theme {
    #[default]
    Anything,
    Calls,
    Accesses,
    Addresses,
    Heap,
}

/// The theme of an open function, and what it has made so far.
#[derive(Default)]
pub struct Outside {
    pub theme: Theme,
    /// The `alloca`s that have lifetime markers.
    marked: Vec<String>,
    heap: Vec<String>,
}

impl Generator<'_> {
    pub fn choose_theme(&mut self) {
        use Theme::*;
        self.outside.theme = self.pick(&[Anything, Anything, Calls, Accesses, Addresses, Heap]);
    }

    pub fn promises(&mut self, rarity: u32) -> String {
        promises(self.rng, rarity)
    }

    /// Brings some globals and locals into reach.
    pub fn declare_objects(&mut self) {
        for (global, rarity) in [("@cell", 2), ("@word", 6), ("@table", 8)] {
            if self.one_in(rarity) {
                self.values.push((global.into(), POINTER));
            }
        }
        let is_on_addresses = self.outside.theme == Theme::Addresses;
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]).max(is_on_addresses.into()) {
            let (ty, align) = (self.pick(&["i64", "i32"]), self.pick(&[1, 4, 8]));
            let older = self.any_pointer();
            let slot = self.define(&POINTER, format!("alloca {ty}, align {align}"));
            if self.one_in(3) {
                self.mark("start", &slot);
                self.outside.marked.push(slot.clone());
            }
            if self.rng.bool() {
                self.emit(format!("store {ty} 513, ptr {slot}, align 1"));
            }
            if is_on_addresses {
                self.look_at_address(&slot, &older);
            }
        }
    }

    /// The result: a pointer, or a mix of the last few bytes.
    pub fn wind_up(&mut self) -> (String, Type) {
        for slot in self.outside.marked.clone() {
            self.mark("end", &slot);
        }
        let heap = self.heap_pointer();
        if self.one_in(if heap.is_some() { 2 } else { 8 }) {
            return (heap.unwrap_or_else(|| self.any_pointer()), POINTER);
        }
        let bytes = self.values.iter().rev().filter(|value| value.1 == BYTE).take(3);
        let bytes = Vec::from_iter(bytes.map(|value| value.0.clone()));
        let mixed = bytes.into_iter().reduce(|a, b| self.private(format!("sub i8 {a}, {b}")));
        mixed.map_or_else(|| self.latest(), |mixed| (mixed, BYTE))
    }

    fn mark(&mut self, end: &str, slot: &str) {
        self.emit(format!("call void @llvm.lifetime.{end}.p0(ptr {slot})"));
    }

    fn any_pointer(&mut self) -> String {
        let pointers = Vec::from_iter(self.values.iter().filter(|value| value.1 == POINTER));
        self.rng.choice(pointers).expect("an open function has a pointer").0.clone()
    }

    fn heap_pointer(&self) -> Option<String> {
        self.values.iter().rfind(|it| self.outside.heap.contains(&it.0)).map(|it| it.0.clone())
    }

    pub fn reach_outside(&mut self) {
        let (at, other) = (self.pointer(), self.any_pointer());
        let theme = if self.one_in(4) { Theme::Anything } else { self.outside.theme };
        let kinds = match theme {
            Theme::Anything => 0..40,
            Theme::Calls => 0..12,
            Theme::Accesses => 12..24,
            Theme::Addresses => 27..32,
            Theme::Heap => 32..36,
        };
        match self.rng.u8(kinds) {
            0..12 => self.call(&at, &other),
            12..18 => drop(self.define(&BYTE, format!("load i8, ptr {other}, align 1"))),
            18..24 => {
                let value = self.operand(&BYTE);
                self.emit(format!("store i8 {value}, ptr {other}, align 1"));
            }
            24..26 => self.emit(format!("store ptr {other}, ptr {at}, align 1")),
            26 => drop(self.define(&POINTER, format!("load ptr, ptr {at}, align 1"))),
            27..32 => self.look_at_address(&at, &other),
            32..35 => self.malloc(),
            35 | 36 => {
                let freed = self.heap_pointer().unwrap_or(other);
                self.emit(format!("call void @free(ptr {freed})"));
            }
            37 | 38 => self.restart_lifetime(),
            _ => self.masked(&at),
        }
    }

    fn call(&mut self, at: &str, other: &str) {
        let (promise, promises) = (self.rng.usize(..100), self.promises(30));
        let argument = format!("ptr {} {at}", POINTER_PROMISES.get(promise).unwrap_or(&""));
        let (ty, callee) = match self.rng.u8(..18) {
            0..6 => (BYTE, format!("{}({argument})", self.pick(ON_POINTER))),
            6 | 7 => (BYTE, format!("@both({argument}, ptr {other})")),
            8..12 => {
                let callee = self.pick(ON_NOTHING);
                return self.emit(format!("call void {callee}(){promises}"));
            }
            12 if self.rng.bool() => (POINTER, "@find()".into()),
            12 => (POINTER, format!("@same(ptr {at})")),
            13 | 14 => (BYTE, format!("{}(i8 {})", self.pick(ON_NUMBER), self.operand(&BYTE))),
            _ => (BYTE, "@pick()".into()),
        };
        let result = self.define(&ty, format!("call {ty} {callee}{promises}"));
        if ty == BYTE && (callee == "@pick()" || self.one_in(6)) {
            self.define(&BYTE, format!("add i8 {result}, {result}"));
        }
    }

    fn look_at_address(&mut self, at: &str, other: &str) {
        let predicate = self.pick(&["eq", "eq", "ne", "ne", "ne", "ult"]);
        let other = if other == at || self.one_in(6) { "null" } else { other };
        let (width, look) = match self.rng.u8(..6) {
            0 => {
                let width = self.rng.u32(2..=4);
                (width, format!("ptrtoint ptr {at} to i{width}"))
            }
            _ => (1, format!("icmp {predicate} ptr {at}, {other}")),
        };
        let found = self.define(&Type::Int(width), look);
        if width == 1 && self.rng.bool() && (predicate, other) != ("eq", "null") {
            self.emit(format!("call void @llvm.assume(i1 {found})"));
        } else {
            self.define(&BYTE, format!("zext i{width} {found} to i8"));
        }
    }

    fn malloc(&mut self) {
        let parameter = self.values.iter().find(|value| value.1 == POINTER).map(|it| it.0.clone());
        let stored = parameter.filter(|_| self.rng.bool()).unwrap_or_else(|| self.any_pointer());
        let start = self.define(&POINTER, "call ptr @malloc(i64 8)".into());
        if !self.one_in(3) {
            self.emit(format!("store ptr {stored}, ptr {start}, align 8"));
        }
        self.outside.heap.push(start);
    }

    fn restart_lifetime(&mut self) {
        if let Some(slot) = self.rng.choice(&self.outside.marked).cloned() {
            self.mark("end", &slot);
            if !self.one_in(4) {
                self.mark("start", &slot);
            }
        }
    }

    fn masked(&mut self, at: &str) {
        let ty = shaped(self.rng.u32(2..=3), Type::Int(8));
        let (value, mask) = (self.operand(&ty), self.condition(lanes_of(&ty)));
        let (mask, name) = (format!("<{} x i1> {mask}", lanes_of(&ty)), mangled(&ty));
        let (load, store) = ("@llvm.masked.load", "@llvm.masked.store");
        if self.rng.bool() {
            self.define(&ty, format!("call {ty} {load}.{name}.p0(ptr {at}, {mask}, {ty} {value})"));
        } else {
            self.emit(format!("call void {store}.{name}.p0({ty} {value}, ptr {at}, {mask})"));
        }
    }
}
