//! Ordinary functions at any size. The two sides differ only in their last step: `mul 2` becomes
//! `shl 1`, or `shl 2` in the wrong form.

use super::lines;
use std::io;
use std::path::{Path, PathBuf};

type Make = fn(u32) -> Function;

const SHAPES: [(&str, Make); 15] = [
    ("switch", switch),
    ("stores", stores),
    ("copy", copy),
    ("calls", |n| calls(n, "")),
    ("pure-calls", |n| calls(n, "memory(none) nounwind willreturn")),
    ("locals", |n| locals(n, false)),
    ("escaped-locals", |n| locals(n, true)),
    ("loops", loops),
    ("table", table),
    ("memcpys", memcpys),
    ("globals", globals),
    ("undef", undef),
    ("xorshift", xorshift),
    ("aggregate", aggregate),
    ("zero-store", zero_store),
];

const NUMBERS: &str = "i32 noundef %v0, i32 noundef %y";
const POINTERS: &str = "ptr noundef %p, ptr noundef %q";

/// One form of a shape.
#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: &'static str,
    pub wrong: bool,
    make: Make,
}

pub fn shapes() -> Vec<Shape> {
    let forms = |(kind, make)| [false, true].map(|wrong| Shape { kind, wrong, make });
    SHAPES.into_iter().flat_map(forms).collect()
}

impl Shape {
    pub fn name(&self) -> String {
        format!("{}{}", self.kind, if self.wrong { "-wrong" } else { "" })
    }

    /// Writes the shape at this size, which is at least 2, into `folder`, and returns the file.
    pub fn write(&self, size: u32, folder: &Path) -> io::Result<PathBuf> {
        let Function { mut prelude, parameters, body, result } = (self.make)(size);
        let (body, shift) = (body.join("\n  "), if self.wrong { 2 } else { 1 });
        for (name, operation, by) in [("src", "mul", 2), ("tgt", "shl", shift)] {
            prelude += &format!(
                "\ndefine i32 @{name}({parameters}) {{\nentry:\n  {body}\n  \
                 %last = {operation} i32 {result}, {by}\n  ret i32 %last\n}}\n"
            );
        }
        let path = folder.join(format!("{}-{size}.ll", self.name()));
        std::fs::write(&path, prelude)?;
        Ok(path)
    }
}

/// All that the two sides share.
struct Function {
    prelude: String,
    parameters: String,
    body: Vec<String>,
    result: String,
}

impl Function {
    /// Its result is `%r`.
    fn new(parameters: &str, body: Vec<String>) -> Function {
        let (parameters, result) = (parameters.into(), "%r".into());
        Function { prelude: String::new(), parameters, body, result }
    }

    /// `step(i, i + 1)` gets from `%v{i}` to the next such value, and the last is the result.
    fn chain(n: u32, step: impl Fn(u32, u32) -> Vec<String>) -> Function {
        let body = (0..n).flat_map(|i| step(i, i + 1)).collect();
        Function { result: format!("%v{n}"), ..Function::new(NUMBERS, body) }
    }
}

fn list(n: u32, separator: &str, item: impl Fn(u32) -> String) -> String {
    Vec::from_iter((0..n).map(item)).join(separator)
}

fn switch(n: u32) -> Function {
    let cases = list(n, "\n    ", |i| format!("i32 {i}, label %c{i}"));
    let squares = list(n, ", ", |i| format!("[{}, %c{i}]", u64::from(i).pow(2) % 1009));
    let mut body = lines!["switch i32 %v0, label %out [{cases}]"];
    body.extend((0..n).flat_map(|i| lines!["c{i}:", "br label %out"]));
    body.extend(lines!["out:", "%r = phi i32 [0, %entry], {squares}"]);
    Function::new(NUMBERS, body)
}

fn stores(n: u32) -> Function {
    let stores = (0..n).map(|i| format!("store i32 {i}, ptr %p{i}"));
    let body = stores.chain(lines!["%r = load i32, ptr %p0"]).collect();
    Function::new(&list(n, ", ", |i| format!("ptr noundef %p{i}")), body)
}

fn copy(n: u32) -> Function {
    let word = |i| {
        lines![
            "%from{i} = getelementptr inbounds i32, ptr %p, i64 {i}",
            "%to{i} = getelementptr inbounds i32, ptr %q, i64 {i}",
            "%word{i} = load i32, ptr %from{i}",
            "store i32 %word{i}, ptr %to{i}",
        ]
    };
    Function { result: "%word0".into(), ..Function::new(POINTERS, (0..n).flat_map(word).collect()) }
}

fn calls(n: u32, attributes: &str) -> Function {
    let chain = Function::chain(n, |i, next| lines!["%v{next} = call i32 @f(i32 %v{i})"]);
    Function { prelude: format!("declare i32 @f(i32) {attributes}\n"), ..chain }
}

fn locals(n: u32, escape: bool) -> Function {
    let mut function = Function::chain(n, |i, next| {
        let mut step = lines!["store i32 %v{i}, ptr %a{i}"];
        step.extend(escape.then(|| format!("call void @f(ptr %a{i})")));
        step.push(format!("%v{next} = load i32, ptr %a{i}"));
        step
    });
    function.body.splice(0..0, (0..n).map(|i| format!("%a{i} = alloca i32")));
    function.prelude.extend(escape.then_some("declare void @f(ptr)\n"));
    function
}

fn loops(n: u32) -> Function {
    Function::chain(n, |i, next| {
        let before = if i == 0 { "entry".into() } else { format!("exit{i}") };
        lines![
            "br label %head{i}",
            "head{i}:",
            "%i{i} = phi i32 [0, %{before}], [%n{i}, %head{i}]",
            "%sum{i} = phi i32 [%v{i}, %{before}], [%v{next}, %head{i}]",
            "%v{next} = add i32 %sum{i}, %i{i}",
            "%n{i} = add i32 %i{i}, 1",
            "%more{i} = icmp ult i32 %n{i}, %y",
            "br i1 %more{i}, label %head{i}, label %exit{next}",
            "exit{next}:",
        ]
    })
}

fn table(n: u32) -> Function {
    let entries = list(n, ", ", |i| format!("i32 {}", i.wrapping_mul(0x9e37_79b1) % (1 << 31)));
    let body = lines![
        "%at = getelementptr inbounds [{n} x i32], ptr @table, i64 0, i64 %i",
        "%r = load i32, ptr %at",
    ];
    let prelude = format!("@table = constant [{n} x i32] [{entries}]\n");
    Function { prelude, ..Function::new("i64 noundef %i", body) }
}

fn memcpys(n: u32) -> Function {
    let copy = |i| {
        let (ends, size) = (if i % 2 == 0 { "ptr %p, ptr %q" } else { "ptr %q, ptr %p" }, 64 + i);
        format!("call void @llvm.memcpy.p0.p0.i64({ends}, i64 {size}, i1 false)")
    };
    Function::new(POINTERS, (0..n).map(copy).chain(lines!["%r = load i32, ptr %p"]).collect())
}

fn globals(n: u32) -> Function {
    let chain = Function::chain(n, |i, next| {
        lines![
            "%old{i} = load i32, ptr @g{i}",
            "%v{next} = xor i32 %v{i}, %old{i}",
            "store i32 %v{next}, ptr @g{i}",
        ]
    });
    Function { prelude: list(n, "", |i| format!("@g{i} = global i32 {i}\n")), ..chain }
}

fn undef(n: u32) -> Function {
    Function::chain(n, |i, next| {
        lines!["%u{i} = and i32 undef, {next}", "%v{next} = add i32 %v{i}, %u{i}"]
    })
}

/// Its argument may be undef, and each step uses its value twice.
fn xorshift(n: u32) -> Function {
    let chain = Function::chain(n, |i, next| {
        let by = i % 13 + 1;
        lines!["%u{i} = lshr i32 %v{i}, {by}", "%v{next} = xor i32 %v{i}, %u{i}"]
    });
    Function { parameters: "i32 %v0".into(), ..chain }
}

fn aggregate(n: u32) -> Function {
    let body = lines![
        "%all = load [{n} x i32], ptr %p",
        "store [{n} x i32] %all, ptr %q",
        "%r = extractvalue [{n} x i32] %all, 1",
    ];
    Function::new(POINTERS, body)
}

fn zero_store(n: u32) -> Function {
    let body = lines!["store [{n} x i32] zeroinitializer, ptr %q", "%r = load i32, ptr %p"];
    Function::new(POINTERS, body)
}
