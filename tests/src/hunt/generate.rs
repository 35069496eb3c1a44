//! Random functions on small types.

use super::outside::{Outside, Theme};
use super::vocabulary::*;
use fastrand::Rng;
use irlaw_ir::{FloatKind, Type};

pub(super) const HALF: Type = Type::Float(FloatKind::Half);
pub(super) const POINTER: Type = Type::Ptr(0);

pub(super) struct Generator<'r> {
    pub rng: &'r mut Rng,
    /// The values that are in reach.
    pub values: Vec<(String, Type)>,
    lines: Vec<String>,
    block: String,
    names: u32,
    /// The width that most integers have, so that they can meet.
    width: u32,
    pub floats: bool,
    pub memory: bool,
    /// Whether there are calls, globals, lifetimes and pointers as values.
    open: bool,
    pub outside: Outside,
    /// Whether there are `undef` and `poison` constants.
    wild: bool,
}

/// A definition of `@name`.
pub fn function(rng: &mut Rng, name: &str, open: bool) -> String {
    let width = if open && rng.bool() { 8 } else { [1, 2, 2, 3, 3, 4, 4, 8][rng.usize(..8)] };
    let (floats, memory) = (!open && rng.u8(..8) == 0, open || rng.u8(..3) == 0);
    let wild = rng.u8(..if open { 8 } else { 3 }) == 0;
    let (values, lines, block, outside) =
        (Vec::new(), Vec::new(), "entry".into(), Outside::default());
    let mut it = Generator {
        rng,
        values,
        lines,
        block,
        names: 0,
        width,
        floats,
        memory,
        open,
        outside,
        wild,
    };
    if open {
        it.choose_theme();
    }
    let numbers = it.rng.u8(1..=if open { 2 } else { 3 });
    let mut parameters = Vec::from_iter((0..numbers).map(|_| it.parameter(false)));
    if memory {
        parameters.extend((0..it.rng.u8(open.into()..=2)).map(|_| it.parameter(true)));
    }
    let arguments = it.values.clone();
    if open {
        it.declare_objects();
    } else if memory && (it.rng.bool() || !it.values.iter().any(|value| value.1 == POINTER)) {
        it.allocate();
    }
    let has_branch = it.outside.theme == Theme::Accesses;
    if has_branch {
        it.straight();
        it.diamond();
    }
    for _ in 0..it.rng.u8(1..=if has_branch { 1 } else { 3 - u8::from(open) }) {
        match it.rng.u8(..12) {
            0 | 1 => it.diamond(),
            2 => it.small_loop(),
            _ => it.straight(),
        }
    }
    let (value, ty) = if open { it.wind_up() } else { it.latest() };
    if open && it.one_in(16) {
        parameters.push("i1 noundef %again".into());
        it.recur(&format!("{ty} @{name}"), &arguments);
    }
    let attribute = if it.one_in(12) { "noundef " } else { "" };
    let (parameters, body) = (parameters.join(", "), it.lines.join("\n"));
    // `writable` does not go with most memory effects.
    let promises =
        if open && !parameters.contains("writable") { it.promises(12) } else { String::new() };
    let header = format!("define {attribute}{ty} @{name}({parameters}){promises}");
    format!("{header} {{\nentry:\n{body}\n  ret {ty} {value}\n}}\n")
}

impl Generator<'_> {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn emit(&mut self, text: String) {
        self.lines.push(format!("  {text}"));
    }

    /// A value that only the caller uses.
    pub fn private(&mut self, text: String) -> String {
        let name = self.fresh("%v");
        self.emit(format!("{name} = {text}"));
        name
    }

    pub fn define(&mut self, ty: &Type, text: String) -> String {
        let name = self.private(text);
        self.values.push((name.clone(), ty.clone()));
        name
    }

    pub fn any_type(&mut self) -> Type {
        let width = if self.one_in(4) { self.pick(&[1, 2, 3, 4, 8]) } else { self.width };
        let element = if self.floats && !self.one_in(3) { HALF } else { Type::Int(width) };
        shaped(self.pick(&[0, 0, 0, 0, 0, 1, 2, 2, 2, 3, 4]), element)
    }

    fn parameter(&mut self, is_pointer: bool) -> String {
        let ty = match self.values.last() {
            _ if is_pointer => POINTER,
            Some((_, last)) if self.rng.bool() => last.clone(),
            _ => self.any_type(),
        };
        let attribute = match (ty.scalar(), self.rng.u8(..10)) {
            (Type::Ptr(_), 0..5) if self.outside.theme == Theme::Addresses => {
                " nonnull align 8".into()
            }
            (Type::Ptr(_), 0) if self.open => " noalias dereferenceable(4)".into(),
            (Type::Ptr(_), 1) if self.open => " writable dereferenceable(8)".into(),
            (Type::Ptr(_), _) if self.open && self.rng.bool() => {
                format!(" {}", self.pick(POINTER_PROMISES))
            }
            (_, 0..3) => " noundef".into(),
            (Type::Ptr(_), 3..6) => format!(" {}", self.pick(POINTER_ATTRIBUTES)),
            (Type::Int(width @ 2..), 3) => {
                let low = self.rng.i32(-2..1);
                format!(" range(i{width} {low}, {})", self.rng.i32(low + 1..1 << (width - 1)))
            }
            _ => String::new(),
        };
        let name = self.fresh("%a");
        self.values.push((name.clone(), ty.clone()));
        format!("{ty}{attribute} {name}")
    }

    pub fn constant(&mut self, ty: &Type) -> String {
        match ty {
            _ if self.wild && self.one_in(6) => self.pick(&["undef", "poison"]).into(),
            Type::Vector { lanes, element, .. } => {
                let (first, is_splat) = (self.constant(element), self.rng.bool());
                let mut lane = || if is_splat { first.clone() } else { self.constant(element) };
                let lanes = Vec::from_iter((0..*lanes).map(|_| format!("{element} {}", lane())));
                format!("<{}>", lanes.join(", "))
            }
            Type::Int(1) => self.pick(&["false", "true"]).into(),
            Type::Int(width) => {
                let (top, any) = (1i64 << (width - 1), self.rng.i64(..) >> (64 - width));
                self.pick(&[0, 1, 1, -1, -top, top - 1, any, any, any]).to_string()
            }
            _ => {
                let sign = self.pick(&[0, 0, 0x8000]);
                let size =
                    self.pick(&[0, 0, 0x3c00, 0x3c00, 0x4000, 0x3800, 0x4200, 0x7c00, 0x7e00]);
                format!("0xH{:04X}", sign | size)
            }
        }
    }

    /// A value in reach whose type passes `test`. Later ones are likelier.
    pub fn find(&mut self, test: impl Fn(&Type) -> bool) -> Option<(String, Type)> {
        let found = Vec::from_iter(self.values.iter().filter(|value| test(&value.1)));
        let last = found.len().checked_sub(1)?;
        Some(found[if self.rng.bool() { last } else { self.rng.usize(..=last) }].clone())
    }

    pub fn operand(&mut self, ty: &Type) -> String {
        let found = Vec::from_iter(self.values.iter().filter(|value| value.1 == *ty));
        match self.rng.choice(found).map(|value| value.0.clone()) {
            Some(name) if !self.one_in(3) => name,
            _ => self.constant(ty),
        }
    }

    pub fn latest(&mut self) -> (String, Type) {
        let found = self.values.iter().rfind(|value| value.1 != POINTER);
        found.expect("the first parameter is no pointer").clone()
    }

    fn straight(&mut self) {
        for _ in 0..self.rng.u8(1..=3) {
            if self.open && !self.one_in(4) {
                self.reach_outside();
            } else if self.memory && self.rng.bool() {
                self.access()
            } else {
                self.compute()
            }
        }
    }

    fn start(&mut self, block: &str) {
        self.lines.push(format!("{block}:"));
        self.block = block.into();
    }

    /// Calls the function itself, once, if `%again` says so.
    fn recur(&mut self, callee: &str, arguments: &[(String, Type)]) {
        let arguments = String::from_iter(arguments.iter().map(|(it, ty)| format!("{ty} {it}, ")));
        self.emit("br i1 %again, label %deeper, label %done".into());
        self.start("deeper");
        self.private(format!("call {callee}({arguments}i1 false)"));
        self.emit("br label %done".into());
        self.start("done");
    }

    /// Two arms that meet in a `phi`.
    fn diamond(&mut self) {
        let [left, right, join] = ["left", "right", "join"].map(|name| self.fresh(name));
        match self.find(|ty| matches!(ty, Type::Int(2..))) {
            Some((value, ty)) if self.one_in(4) => {
                let cases = format!("{ty} 1, label %{right} {ty} -2, label %{right}");
                self.emit(format!("switch {ty} {value}, label %{left} [ {cases} ]"));
            }
            _ => {
                let condition = self.condition(0);
                self.emit(format!("br i1 {condition}, label %{left}, label %{right}"));
            }
        }
        let (reach, mut edges, mut ty) = (self.values.len(), Vec::new(), None);
        for arm in [left, right] {
            self.start(&arm);
            self.straight();
            let (latest, its_type) = self.latest();
            let ty = ty.get_or_insert(its_type.clone());
            let value = if *ty == its_type { latest } else { self.operand(ty) };
            self.values.truncate(reach);
            if !edges.is_empty() && self.one_in(10) {
                self.emit("unreachable".into());
            } else {
                self.emit(format!("br label %{join}"));
                edges.push(format!("[ {value}, %{arm} ]"));
            }
        }
        self.start(&join);
        let ty = ty.expect("there was an arm");
        self.define(&ty, format!("phi {ty} {}", edges.join(", ")));
    }

    /// A loop of one to four turns that carries a value.
    fn small_loop(&mut self) {
        let ((first, ty), limit) = (self.latest(), self.operand(&Type::Int(2)));
        let (from, [body, exit]) = (self.block.clone(), ["loop", "exit"].map(|it| self.fresh(it)));
        self.emit(format!("br label %{body}"));
        self.start(&body);
        let count = format!("phi i2 [ 0, %{from} ], [ %{body}.next, %{body} ]");
        let count = self.define(&Type::Int(2), count);
        let (line, carried) = (self.lines.len(), self.define(&ty, String::new()));
        self.straight();
        let (next, _) = self.values.iter().rfind(|value| value.1 == ty).expect("the phi").clone();
        self.lines[line] =
            format!("  {carried} = phi {ty} [ {first}, %{from} ], [ {next}, %{body} ]");
        self.emit(format!("%{body}.next = add i2 {count}, 1"));
        let done = self.private(format!("icmp eq i2 {count}, {limit}"));
        self.emit(format!("br i1 {done}, label %{exit}, label %{body}"));
        self.start(&exit);
    }
}
