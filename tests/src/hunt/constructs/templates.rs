//! Short programs with random constants. Each is defined for all of them, and leaves a value in `%r`.
//!
//! | Hole | Is filled with |
//! |---|---|
//! | `$b`, `$k`, `$n` | A byte, a number from -3 to 3, and one from 0 to 4 |
//! | `$v`, `$m` | A `<4 x i8>` and a `<4 x i1>`, with their types |
//! | `$f`, `$w` | A float with a few digits, and a whole one that is not zero |
//! | `$s`, `$c` | A pointer to one of the [`STRINGS`], and a character of those |
//! | `$(a\|b)` | `a` or `b` |

use fastrand::Rng;

const STRINGS: [&str; 8] = ["", "a", "ab", "abc", "ba", "cab", "12", "-7a"];

const DECLARATIONS: &str = "
@own = thread_local global i8 0
@named = global i8 0
@again = alias i8, ptr @named
@format = constant [6 x i8] c\"%s%c.\\00\"
declare i64 @strlen(ptr)
declare i64 @strnlen(ptr, i64)
declare i64 @strspn(ptr, ptr)
declare i64 @strcspn(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare ptr @memrchr(ptr, i32, i64)
declare ptr @strstr(ptr, ptr)
declare ptr @strpbrk(ptr, ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @stpncpy(ptr, ptr, i64)
declare ptr @strncat(ptr, ptr, i64)
declare ptr @mempcpy(ptr, ptr, i64)
declare ptr @memccpy(ptr, ptr, i32, i64)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @atoi(ptr)
declare i32 @isdigit(i32)
declare i32 @toascii(i32)
declare i32 @abs(i32)
declare float @fmodf(float, float) memory(none) nounwind willreturn
define internal i8 @mix(i8 %a, i8 %b) { %r = mul i8 %a, %b  ret i8 %r }
";

/// A buffer `%p` of eight bytes that holds the string `x`.
const BUFFER: &str = "%p = alloca i64; store [8 x i8] c\"x\\00zzzzzz\", ptr %p";
/// The distance of `%q` from `%s`, or -1 for null.
const PLACE: &str = "%i = ptrtoint ptr %q to i64; %j = ptrtoint ptr %s to i64; %d = sub i64 %i, %j; %z = icmp eq ptr %q, null; %r = select i1 %z, i64 -1, i64 %d";

/// The rule, the type of `%r`, and the instructions.
#[rustfmt::skip]
pub const TEMPLATES: &[(&str, &str, &str)] = &[
    ("vp arithmetic", "i8", "%x = call <4 x i8> @llvm.vp.$(add|sub|mul|and|or|xor|smin|umax)($v, $v, <4 x i1> splat (i1 true), i32 4); %r = call i8 @llvm.vp.reduce.$(add|xor|umax|smin|mul)(i8 $b, <4 x i8> %x, $m, i32 $n)"),
    ("vp.merge", "<4 x i8>", "%r = call <4 x i8> @llvm.vp.merge($m, $v, $v, i32 $n)"),
    ("vp.store", "i64", "BUFFER; call void @llvm.vp.store($v, ptr align 1 %p, $m, i32 $n); %r = load i64, ptr %p"),
    ("cttz.elts", "i32", "%r = call i32 @llvm.experimental.cttz.elts($m, i1 false)"),
    ("vector.compress", "<4 x i8>", "%r = call <4 x i8> @llvm.experimental.vector.compress($v, $m, $v)"),
    ("extract.last.active", "i8", "%r = call i8 @llvm.experimental.vector.extract.last.active($v, $m, i8 $b)"),
    ("partial.reduce", "i32", "%x = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> <i32 $b, i32 $b, i32 $b, i32 $b>, <8 x i32> splat (i32 $b)); %r = call i32 @llvm.vector.reduce.add(<4 x i32> %x)"),
    ("histogram", "i64", "BUFFER; %a = getelementptr i8, ptr %p, <4 x i64> <i64 $n, i64 $n, i64 $n, i64 $n>; call void @llvm.experimental.vector.histogram.add(<4 x ptr> %a, i8 $b, $m); %r = load i64, ptr %p"),
    ("get.vector.length", "i32", "%r = call i32 @llvm.experimental.get.vector.length(i32 $n, i32 4, i1 false)"),
    ("addrspacecast", "i8", "BUFFER; %a = addrspacecast ptr %p to ptr addrspace(1); %q = getelementptr i8, ptr addrspace(1) %a, i64 $n; %r = load i8, ptr addrspace(1) %q"),
    ("atomicrmw", "i8", "%p = alloca i8; store i8 $b, ptr %p; %o = atomicrmw $(xchg|add|sub|and|nand|or|xor|max|min|umax|umin|uinc_wrap|udec_wrap|usub_cond|usub_sat) ptr %p, i8 $b $(monotonic|seq_cst); %r = load i8, ptr %p"),
    ("atomicrmw on floats", "float", "%p = alloca float; store float $w, ptr %p; %o = atomicrmw $(fadd|fsub|fmax|fmin) ptr %p, float $w monotonic; %r = load float, ptr %p"),
    ("cmpxchg", "i8", "%p = alloca i8; store atomic i8 $k, ptr %p release, align 1; %o = cmpxchg ptr %p, i8 $k, i8 $b seq_cst monotonic; %r = load atomic i8, ptr %p acquire, align 1"),
    ("thread-local", "i8", "%p = call ptr @llvm.threadlocal.address(ptr @own); store i8 $b, ptr %p; store i8 $b, ptr @named; %r = load i8, ptr %p"),
    ("alias", "i8", "store i8 $b, ptr @named; store i8 $b, ptr @again; %r = load i8, ptr @named"),
    ("two entries", "i8", "br label %e; e:; br i1 $(true|false), label %a, label %b; a:; %x = phi i8 [ $n, %e ], [ %u, %b ]; %r = add i8 %x, 2; %c = icmp ugt i8 %r, 9; br i1 %c, label %out, label %b; b:; %y = phi i8 [ $n, %e ], [ %r, %a ]; %u = add i8 %y, $n; br label %a; out:"),
    ("entered callee", "i8", "%x = call i8 @mix(i8 $b, i8 $b); %r = call i8 @mix(i8 %x, i8 $k)"),
    ("strlen", "i64", "%r = call i64 @$(strlen($s)|strnlen($s, i64 $n)|strspn($s, $s)|strcspn($s, $s))"),
    ("searches", "i64", "%s = getelementptr i8, $s, i64 0; %q = call ptr @$(strchr(ptr %s, i32 $c)|strrchr(ptr %s, i32 $c)|memchr(ptr %s, i32 $c, i64 $n)|memrchr(ptr %s, i32 $c, i64 $n)|strstr(ptr %s, $s)|strpbrk(ptr %s, $s)); PLACE"),
    ("strcmp", "i8", "%c = call i32 @$(strcmp($s, $s)|strncmp($s, $s, i64 $n)); %r = call i8 @llvm.scmp(i32 %c, i32 0)"),
    ("copies", "i64", "BUFFER; %q = call ptr @$(strcpy(ptr %p, $s)|strcat(ptr %p, $s)|strncpy(ptr %p, $s, i64 $n)|strncat(ptr %p, $s, i64 $n)|memccpy(ptr %p, $s, i32 $c, i64 $n)); %r = load i64, ptr %p"),
    ("ends of copies", "i64", "BUFFER; %s = getelementptr i8, ptr %p, i64 1; %q = call ptr @$(stpcpy(ptr %s, $s)|stpncpy(ptr %s, $s, i64 $n)|mempcpy(ptr %s, $s, i64 $n)|memccpy(ptr %s, $s, i32 $c, i64 $n)); PLACE"),
    ("snprintf", "i64", "BUFFER; %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 $n, ptr @format, $s, i32 $c); %x = load i64, ptr %p; %y = zext i32 %n to i64; %r = xor i64 %x, %y"),
    ("numbers", "i32", "%r = call i32 @$(atoi($s)|toascii(i32 $b)|abs(i32 $k))"),
    ("isdigit", "i1", "%d = call i32 @isdigit(i32 $c); %r = icmp ne i32 %d, 0"),
    ("scaling", "float", "%r = call float @llvm.$(ldexp(float $f, i32 $b)|powi(float $w, i32 $(0|1|2))|canonicalize(float $f))"),
    ("frexp", "float", "%p = call { float, i32 } @llvm.frexp.f32.i32(float $f); %a = extractvalue { float, i32 } %p, 0; %e = extractvalue { float, i32 } %p, 1; %b = sitofp i32 %e to float; %r = fadd float %a, %b"),
    ("modf", "float", "%p = call { float, float } @llvm.modf.f32(float $f); %r = extractvalue { float, float } %p, $(0|1)"),
    ("lrint", "i64", "%r = call i64 @llvm.$(lrint|lround|llrint|llround).i64.f32(float $f)"),
    ("maths library", "double", "%r = call double @llvm.$(sin|cos|exp|exp2|atan)(double $f)"),
    ("fmod", "float", "%r = call float @fmodf(float $f, float $w)"),
    ("constrained", "float", "%r = call float @llvm.experimental.constrained.$(fadd|fsub|fmul|fdiv)(float $f, float $w, metadata !\"round.tonearest\", metadata !\"fpexcept.ignore\")"),
    ("fixed point", "i16", "%r = call i16 @llvm.$(smul|sdiv).fix.sat(i16 $b, i16 $(-200|-3|1|7|300), i32 $n)"),
    ("clmul", "i8", "%r = call i8 @llvm.clmul(i8 $b, i8 $b)"),
    ("fast-math", "float", "%x = fmul $(reassoc|contract|fast) float $w, $w; %r = fadd $(reassoc|contract|fast) float %x, 0.5"),
];

/// The globals and the functions that the templates use.
pub fn prelude() -> String {
    let string = |(at, text): (usize, &&str)| {
        format!("@s{at} = constant [4 x i8] c\"{text}{}\"\n", "\\00".repeat(4 - text.len()))
    };
    STRINGS.iter().enumerate().map(string).chain([DECLARATIONS.into()]).collect()
}

/// The alternatives of a `$(` whose text follows, and what comes after them.
fn alternatives(text: &str) -> (Vec<&str>, &str) {
    let (mut depth, mut start, mut parts) = (0, 0, Vec::new());
    for (at, letter) in text.char_indices() {
        if depth == 0 && matches!(letter, '|' | ')') {
            parts.push(&text[std::mem::replace(&mut start, at + 1)..at]);
        }
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if depth < 0 {
            break;
        }
    }
    (parts, &text[start..])
}

fn filled(rng: &mut Rng, template: &str) -> String {
    let Some((before, hole)) = template.split_once('$') else { return template.into() };
    let (letter, mut rest) = hole.split_at(1);
    let text = match letter {
        "b" => rng.i8(..).to_string(),
        "k" => rng.i8(-3..=3).to_string(),
        "n" => rng.u8(..=4).to_string(),
        "f" => format!("{:?}", f64::from(rng.i8(..)) / 8.0),
        "w" => format!("{}{}.0", if rng.bool() { "-" } else { "" }, rng.u8(1..=7)),
        "s" => format!("ptr @s{}", rng.usize(..STRINGS.len())),
        "c" => b"\0abc1"[rng.usize(..5)].to_string(),
        "v" => filled(rng, "<4 x i8> <i8 $b, i8 $b, i8 $b, i8 $b>"),
        "m" => filled(rng, &format!("<4 x i1> <{}>", ["i1 $(true|false)"; 4].join(", "))),
        _ => {
            let (parts, after) = alternatives(rest);
            rest = after;
            let part = parts[rng.usize(..parts.len())];
            filled(rng, part)
        }
    };
    [before, &text, &filled(rng, rest)].concat()
}

/// The lines of a template with its holes filled. They end with the bits of `%r` in `i64 %bits`.
pub fn instance(rng: &mut Rng, ty: &str, template: &str) -> String {
    let widened = match ty {
        "i64" | "double" => format!("%bits = bitcast {ty} %r to i64"),
        "float" | "<4 x i8>" => {
            format!("%word = bitcast {ty} %r to i32; %bits = zext i32 %word to i64")
        }
        _ => format!("%bits = zext {ty} %r to i64"),
    };
    let text = filled(rng, &template.replace("BUFFER", BUFFER).replace("PLACE", PLACE));
    format!("  {text}; {widened}").replace("; ", "\n  ")
}
