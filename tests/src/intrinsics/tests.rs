use super::*;

/// The digest of what the row of `modelled` gives on the inputs of `case`.
fn interpreted(modelled: &Case, case: &Case) -> Vec<u8> {
    let models = models(modelled).unwrap();
    let runs = case.inputs().take(record::INPUTS).zip(models.iter().cycle());
    let answers = runs.map(|(input, model)| {
        model.allowed(&input).unwrap_or_else(|cause| panic!("{modelled}: {cause}"))
    });
    record::digest(&Vec::from_iter(answers))
}

#[test]
fn each_row_gives_the_recorded_answers() {
    let cases = cases(|_| true);
    let digests: Vec<_> = cases.par_iter().map(|case| (case, interpreted(case, case))).collect();
    let recorded = std::fs::read_to_string(record::path()).unwrap();
    let recorded =
        BTreeSet::from_iter(recorded.strip_prefix(record::HEADER).unwrap().split_inclusive('\n'));
    let lines = record::lines(digests);
    let own = BTreeSet::from_iter(lines.iter().map(String::as_str));
    let differing = Vec::from_iter(own.symmetric_difference(&recorded));
    assert!(differing.is_empty(), "`irlaw-dev intrinsics NAME` tells more of {differing:#?}");
}

#[test]
fn only_the_listed_rows_are_untested() {
    let all = Target::ALL.into_iter().flat_map(Target::intrinsics);
    let untested = Vec::from_iter(all.filter(|it| machines::of(it).is_empty()).map(|it| &it.name));
    assert_eq!(untested, ["x86.tbm.bextri.u32", "x86.tbm.bextri.u64"]);
}

/// Pairs of rows with one signature, of which each is the other with a fault that is easy to make.
const NEAR_MISSES: [[&str; 2]; 14] = [
    ["x86.sse2.psrl.w", "x86.sse2.psra.w"],
    ["x86.avx2.permd", "x86.avx2.psrlv.d.256"],
    ["x86.sse2.packsswb.128", "x86.sse2.packuswb.128"],
    ["x86.ssse3.phadd.w.128", "x86.ssse3.phadd.sw.128"],
    ["x86.sse41.ptestz", "x86.sse41.ptestnzc"],
    ["x86.sse.comilt.ss", "x86.sse.comile.ss"],
    ["x86.sse2.cvtsd2si", "x86.sse2.cvttsd2si"],
    ["aarch64.neon.sqshl", "aarch64.neon.sqrshl"],
    ["aarch64.neon.fmin", "aarch64.neon.fminnm"],
    ["aarch64.neon.st1x2", "aarch64.neon.st2"],
    ["arm.neon.vhaddu", "arm.neon.vrhaddu"],
    ["aarch64.sve.whilelo", "aarch64.sve.whilels"],
    ["s390.vmeb", "s390.vmob"],
    ["ppc.altivec.vsum2sws", "ppc.altivec.vsumsws"],
];

/// The first case of `right`, and the same with the rule of `wrong`.
fn planted([right, wrong]: [&str; 2]) -> [Case; 2] {
    let [right, wrong] = [right, wrong].map(|name| cases(|it| it.name == name).remove(0));
    let mut planted = right.clone();
    planted.intrinsic = wrong.intrinsic;
    [right, planted]
}

#[test]
fn the_recorded_answers_catch_a_planted_fault() {
    for [right, planted] in NEAR_MISSES.map(planted) {
        assert_ne!(interpreted(&planted, &right), interpreted(&right, &right), "{right}");
    }
}

#[test]
#[ignore = "needs llc-22, lld-22 and qemu-user"]
fn the_instruction_catches_a_planted_fault() {
    for [right, planted] in
        NEAR_MISSES.map(planted).iter().filter(|it| it[0].machine.is_available())
    {
        let answers = &instruction::answers(std::slice::from_ref(right), 256).unwrap().unwrap()[0];
        judge(right, right, answers).unwrap();
        let fault = judge(planted, right, answers).unwrap_err();
        assert!(fault.contains("but the interpreter has"), "{right}: {fault}");
    }
}

#[test]
#[ignore = "needs llc-22, lld-22 and qemu-user"]
fn each_row_agrees_with_its_instruction() {
    let (cases, absent): (Vec<_>, _) =
        cases(|_| true).into_iter().partition(|it| it.machine.is_available());
    print_counts(&absent, "not run: this processor lacks them");
    assert!(absent.iter().all(|it| it.intrinsic.target == Target::X86));
    compare(&cases, 128).unwrap();
}
