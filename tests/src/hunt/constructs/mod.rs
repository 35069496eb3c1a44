//! The hunt on the constructs that the second evaluator does not know. `lli` runs each program, on the
//! machine's own C library. To return its result must not be refuted, and to return another not proved.

mod templates;

use super::case::Case;
use super::{Tally, llvm, on_deep_stack};
use fastrand::Rng;
use irlaw_checker::refine::{Cache, Options};
use std::io;
use templates::{TEMPLATES, instance, prelude};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "1")]
    seed: u64,
    /// How many programs are made of each template
    #[arg(long, default_value = "100")]
    each: usize,
}

fn function(name: &str, body: &str, result: &str) -> String {
    format!("define i64 @{name}() {{\n{body}\n  ret i64 {result}\n}}\n")
}

/// What `lli` gets for each of the programs.
fn results(bodies: &[String]) -> io::Result<Vec<u64>> {
    let (mut text, mut main) = (prelude(), String::new());
    for (at, body) in bodies.iter().enumerate() {
        text += &function(&format!("f{at}"), body, "%bits");
        main += &format!(
            "%r{at} = call i64 @f{at}()\ncall i32 (ptr, ...) @printf(ptr @shown, i64 %r{at})\n"
        );
    }
    text += "@shown = constant [6 x i8] c\"%llu \\00\"\ndeclare i32 @printf(ptr, ...)\n";
    text += &format!("define i32 @main() {{\n{main}ret i32 0\n}}\n");
    let output = llvm::execute(&text, &["-O0"])?;
    let results = Vec::from_iter(output.split(' ').filter_map(|it| it.parse().ok()));
    if results.len() == bodies.len() {
        Ok(results)
    } else {
        Err(io::Error::other(format!("lli printed: {output}")))
    }
}

fn hunt(args: &Args) -> io::Result<Tally> {
    let (mut rng, mut tally, options) =
        (Rng::with_seed(args.seed), Tally::default(), Options::default());
    for (rule, ty, template) in TEMPLATES {
        let bodies = Vec::from_iter((0..args.each).map(|_| instance(&mut rng, ty, template)));
        let results = results(&bodies).map_err(|it| io::Error::other(format!("{rule}: {it}")))?;
        for (body, result) in bodies.iter().zip(results) {
            // A rule may leave the last bit of a result open.
            let other = result ^ (4 << rng.u8(..5));
            for (which, value, fault) in
                [("lli's result", result, "refuted"), ("another result", other, "proved")]
            {
                let [src, tgt] = ["%bits", &(value as i64).to_string()]
                    .map(|it| prelude() + &function("f", body, it));
                let case = Case::new([&src, &tgt], &options)
                    .ok_or_else(|| io::Error::other(format!("unread: {body}")))?;
                let verdict = case.verdict(&Cache::default()).name();
                if verdict.replace("bounded", "proved") == fault {
                    tally.add(format!("FAULT: {which} is {verdict}, in {rule}"), 1);
                    println!(
                        "; lli gives {result}, and {value} is {verdict}\n{}",
                        function("f", body, "%bits")
                    );
                }
                tally.add(format!("{which}: {verdict}"), 1);
                if matches!(verdict, "proved" | "refuted") {
                    tally.add(format!("decided in {rule}"), 1);
                }
            }
        }
    }
    Ok(tally)
}

pub fn run(args: &Args) -> io::Result<()> {
    on_deep_stack(|| hunt(args))?.report()
}

#[test]
#[ignore = "needs lli-22"]
fn a_quick_hunt_on_constructs_finds_no_fault() {
    let tally = on_deep_stack(|| hunt(&Args { seed: 1, each: 8 })).unwrap();
    tally.report().unwrap();
    for (rule, ..) in TEMPLATES {
        assert!(
            tally.0.contains_key(&format!("decided in {rule}")),
            "nothing is decided in {rule}"
        );
    }
}
