//! Where each intrinsic's instruction can be run.

use crate::hardware::{AARCH64, AARCH64_BE, ARM, ARMEB, Hardware, PPC64, PPC64LE, S390X, X86_64};
use irlaw_spec::targets::{Intrinsic, Target};

#[derive(Clone, Copy)]
pub struct Machine {
    pub name: &'static str,
    pub hardware: Hardware,
    pub vscale: u32,
}

const fn machine(name: &'static str, hardware: Hardware, vscale: u32) -> Machine {
    Machine { name, hardware, vscale }
}

const MAX: Option<&str> = Some("-cpu max");
const OF_AARCH64: &str = "+v8.6a,+neon,+aes,+crc,+dotprod,+i8mm,+fullfp16";
const OF_ARM: &str = "+v8.6a,+neon,+fp-armv8,+dotprod,+i8mm";
const OF_SVE: &str = "+v8.6a,+sve2,+bf16";

/// qemu has no AVX-512, so those rows need a processor with all of these.
const OF_AVX512: &str = "+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd,+avx512vbmi,+avx512vbmi2,\
                         +avx512vnni,+avx512ifma,+avx512bitalg,+gfni,+vpclmulqdq";
const OF_AVX2: &str = "+avx2,+fma,+bmi,+bmi2,+pclmul,+crc32";

const AVX512: Machine = machine("avx512", X86_64.with(OF_AVX512, None), 1);
const AVX2: Machine = machine("avx2", X86_64.with(OF_AVX2, None), 1);
const SSE4A: Machine = machine("sse4a", X86_64.with("+sse4a", None), 1);
const NEON: [Machine; 2] = [
    machine("aarch64", AARCH64.with(OF_AARCH64, MAX), 1),
    machine("aarch64_be", AARCH64_BE.with(OF_AARCH64, MAX), 1),
];
const NEON_OF_ARM: [Machine; 2] =
    [machine("arm", ARM.with(OF_ARM, MAX), 1), machine("armeb", ARMEB.with(OF_ARM, MAX), 1)];
const SVE: [Machine; 3] = [
    machine("sve128", AARCH64.with(OF_SVE, Some("-cpu max,sve-default-vector-length=16")), 1),
    machine("sve256_be", AARCH64_BE.with(OF_SVE, Some("-cpu max,sve-default-vector-length=32")), 2),
    machine("sve512", AARCH64.with(OF_SVE, Some("-cpu max,sve-default-vector-length=64")), 4),
];
const Z: Machine = machine("s390x", S390X.with("+vector,+vector-enhancements-1", Some("")), 1);
const POWER: [Machine; 2] = [machine("ppc64", PPC64, 1), machine("ppc64le", PPC64LE, 1)];

pub fn of(intrinsic: &Intrinsic) -> &'static [Machine] {
    let has = |part: &str| intrinsic.name.contains(part);
    match intrinsic.target {
        _ if !intrinsic.is_tested => &[],
        Target::X86 if has("avx512") || has("vgf2p8") || has("pclmulqdq.") => &[AVX512],
        Target::X86 if has("sse4a") => &[SSE4A],
        Target::X86 => &[AVX2],
        Target::Neon if has("aarch64") => &NEON,
        Target::Neon => &NEON_OF_ARM,
        Target::Sve => &SVE,
        Target::S390x => &[Z],
        Target::PowerPc => &POWER,
    }
}

impl Machine {
    pub fn is_big_endian(&self) -> bool {
        self.hardware.layout.starts_with('E')
    }

    /// Whether it is emulated, or this processor has all its features.
    pub fn is_available(&self) -> bool {
        if self.hardware.emulator.is_some() {
            return true;
        }
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default().replace('_', "");
        self.hardware.features.split(',').all(|feature| {
            let flag = match &feature[1..] {
                "bmi" => "bmi1",
                "pclmul" => "pclmulqdq",
                "crc32" => "sse42",
                same => same,
            };
            cfg!(target_arch = "x86_64") && info.split_whitespace().any(|it| it == flag)
        })
    }
}
