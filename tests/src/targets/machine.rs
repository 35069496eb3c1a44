//! Compiles programs for a real target, and runs them under qemu-user.

use super::program::{OUT_BYTES, UNTOUCHED};
use crate::hardware::{AARCH64, AARCH64_BE, ARMEB, Hardware, RISCV64, S390X, X86_64};
use std::io;

pub struct Target {
    pub name: &'static str,
    hardware: Hardware,
}

const fn target(hardware: Hardware) -> Target {
    Target { name: hardware.name, hardware }
}

pub const TARGETS: [Target; 6] = [
    target(X86_64),
    target(AARCH64),
    target(RISCV64),
    target(AARCH64_BE),
    target(S390X),
    target(ARMEB),
];

/// What a program left in `@out`, or `None` if it could not be compiled or run.
pub type Output = Option<Vec<u8>>;

impl Target {
    /// The whole module of a program.
    pub fn module(&self, program: &str) -> String {
        format!("target datalayout = \"{}\"\n{}{program}", self.hardware.layout, out_global())
    }

    /// Runs all programs in one binary. If that fails, it halves them until it has the culprits.
    pub fn run(&self, programs: &[String]) -> io::Result<Vec<Output>> {
        match (self.run_together(programs)?, programs.len()) {
            (Ok(bytes), count) if bytes.len() == count * OUT_BYTES => {
                Ok(bytes.chunks(OUT_BYTES).map(|out| Some(out.to_vec())).collect())
            }
            (failure, 0 | 1) => match self.run_together(&[])? {
                Ok(_) => {
                    eprintln!("{}: {}", self.name, failure.err().unwrap_or_default());
                    Ok(vec![None])
                }
                Err(cause) => Err(io::Error::other(format!("{}: {cause}", self.name))),
            },
            (_, count) => {
                Ok([self.run(&programs[..count / 2])?, self.run(&programs[count / 2..])?].concat())
            }
        }
    }

    /// One binary runs each program, and prints its `@out`.
    fn run_together(&self, programs: &[String]) -> io::Result<Result<Vec<u8>, String>> {
        let (mut text, mut calls) = (String::new(), String::new());
        for (number, program) in programs.iter().enumerate() {
            let rename = |text: String, name: &str| text.replace(name, &format!("{name}.{number}"));
            text += &["@in", "@out", "@program"].into_iter().fold(out_global() + program, rename);
            calls += &format!(
                "  call void @program.{number}()\n  call void @print(ptr @out.{number}, i32 {OUT_BYTES})\n"
            );
        }
        self.hardware.run(&text, &calls, &[])
    }
}

fn out_global() -> String {
    let bytes = format!("\\{UNTOUCHED:02X}").repeat(OUT_BYTES);
    format!("@out = global [{OUT_BYTES} x i8] c\"{bytes}\", align 16\n")
}
