//! Compiles a module with llc for a real instruction set, and runs it. It needs no libc.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Hardware {
    /// As qemu spells it.
    pub name: &'static str,
    pub triple: &'static str,
    pub features: &'static str,
    pub layout: &'static str,
    /// The flags of qemu-user, or `None` to run on this processor.
    pub emulator: Option<&'static str>,
    /// The instruction of a system call, and its constraints: the number and three arguments.
    call: (&'static str, &'static str),
    /// The numbers of `write` and `exit`.
    numbers: (u32, u32),
}

pub const X86_64: Hardware = Hardware {
    name: "x86_64",
    triple: "x86_64-linux-gnu",
    features: "+sse2",
    layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    emulator: Some(""),
    call: ("syscall", "={rax},{rax},{rdi},{rsi},{rdx},~{rcx},~{r11}"),
    numbers: (1, 60),
};

pub const AARCH64: Hardware = Hardware {
    name: "aarch64",
    triple: "aarch64-linux-gnu",
    features: "+neon",
    layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    emulator: Some(""),
    call: ("svc #0", "={x0},{x8},{x0},{x1},{x2}"),
    numbers: (64, 93),
};

pub const AARCH64_BE: Hardware = Hardware {
    name: "aarch64_be",
    triple: "aarch64_be-linux-gnu",
    layout: "E-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    ..AARCH64
};

pub const ARM: Hardware = Hardware {
    name: "arm",
    triple: "armv7-linux-gnueabihf",
    features: "+neon",
    layout: "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    emulator: Some(""),
    call: ("svc #0", "={r0},{r7},{r0},{r1},{r2}"),
    numbers: (4, 1),
};

pub const ARMEB: Hardware = Hardware {
    name: "armeb",
    triple: "armebv7-linux-gnueabihf",
    layout: "E-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    ..ARM
};

pub const RISCV64: Hardware = Hardware {
    name: "riscv64",
    triple: "riscv64-linux-gnu",
    features: "+m",
    layout: "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
    emulator: Some(""),
    call: ("ecall", "={x10},{x17},{x10},{x11},{x12}"),
    numbers: (64, 93),
};

pub const S390X: Hardware = Hardware {
    name: "s390x",
    triple: "s390x-linux-gnu",
    features: "+vector",
    layout: "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
    emulator: Some(""),
    call: ("svc 0", "={r2},{r1},{r2},{r3},{r4}"),
    numbers: (4, 1),
};

pub const PPC64LE: Hardware = Hardware {
    name: "ppc64le",
    triple: "powerpc64le-linux-musl",
    features: "+power9-vector,+power9-altivec,+isa-v30-instructions,+direct-move",
    layout: "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512",
    emulator: Some("-cpu power9"),
    call: ("sc", "={r3},{r0},{r3},{r4},{r5}"),
    numbers: (4, 1),
};

pub const PPC64: Hardware = Hardware {
    name: "ppc64",
    triple: "powerpc64-linux-musl",
    layout: "E-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512",
    ..PPC64LE
};

impl Hardware {
    pub const fn with(self, features: &'static str, emulator: Option<&'static str>) -> Hardware {
        Hardware { features, emulator, ..self }
    }

    /// Runs the instructions `main`, and gives what they pass to `@print(ptr, i32)`. `definitions`
    /// may include `data` as the file `data`. The inner error is a tool's own complaint.
    pub fn run(
        &self,
        definitions: &str,
        main: &str,
        data: &[u8],
    ) -> io::Result<Result<Vec<u8>, String>> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("all.ll"), self.program(definitions, main))?;
        std::fs::write(folder.path().join("data"), data)?;
        let Hardware { name, triple, features, .. } = self;
        let byte_order = if *name == "armeb" { "--be8" } else { "" };
        let emulator = self.emulator.map_or(String::new(), |flags| format!("qemu-{name} {flags}"));
        shell(
            folder.path(),
            &format!(
                "llc-22 -O2 -mtriple={triple} -mattr={features} -filetype=obj all.ll -o all.o \
                 && ld.lld-22 {byte_order} all.o -o all && exec {emulator} ./all"
            ),
        )
    }

    fn program(&self, definitions: &str, main: &str) -> String {
        let word = if self.layout.contains("-p:32") { "i32" } else { "i64" };
        let ((instruction, constraints), (write, exit)) = (self.call, self.numbers);
        let call =
            format!("call {word} asm sideeffect \"{instruction}\", \"{constraints},~{{memory}}\"");
        format!(
            "{definitions}
define void @print(ptr %bytes, i32 %count) {{
  %wide = zext i32 %count to i128
  %size = trunc i128 %wide to {word}
  {call}({word} {write}, {word} 1, ptr %bytes, {word} %size)
  ret void
}}
define void @_start() \"stackrealign\" alignstack(16) {{
{main}  {call}({word} {exit}, {word} 0, {word} 0, {word} 0)
  unreachable
}}
{}",
            MEMCPY.replace("WORD", word)
        )
    }
}

const MEMCPY: &str = "\
define ptr @memcpy(ptr %to, ptr %from, WORD %size) {
entry:
  br label %loop
loop:
  %at = phi WORD [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i8, ptr %from, WORD %at
  %byte = load volatile i8, ptr %source
  %place = getelementptr i8, ptr %to, WORD %at
  store volatile i8 %byte, ptr %place
  %next = add WORD %at, 1
  %more = icmp ult WORD %next, %size
  br i1 %more, label %loop, label %done
done:
  ret ptr %to
}
";

/// Runs `script` with a deadline, a bound on the size of files, and no core dumps.
fn shell(folder: &Path, script: &str) -> io::Result<Result<Vec<u8>, String>> {
    let script = format!(
        "cd \"$0\" && ulimit -f 100000 && ulimit -c 0 && export LLVM_DISABLE_SYMBOLIZATION=1 && {script}"
    );
    let deadline = Instant::now() + Duration::from_secs(300);
    let output =
        irlaw_smt::process::run("sh", &["-c", &script, &folder.to_string_lossy()], b"", deadline)?;
    let complaint = || format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    Ok(if output.status.success() { Ok(output.stdout.clone()) } else { Err(complaint()) })
}
