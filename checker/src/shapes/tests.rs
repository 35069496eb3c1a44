//! A guard is exact, and is the plain reason where there is one.

use super::*;
use irlaw_ir::Source;
use irlaw_ir::template::Template;

/// The chart in which just the shapes that meet `condition` are proved.
fn chart(condition: &str) -> Chart {
    let shapes = |condition: &str, endian| {
        let text = format!("; FOR N = 1..16, M = 1..32\n; WHERE {condition}\n${{N}}");
        let template = Template::read(&Source::new("a.ll", text)).unwrap().unwrap();
        template.shapes(endian == Endian::Big).unwrap()
    };
    let points = [Endian::Little, Endian::Big].into_iter().flat_map(|endian| {
        let proved = shapes(condition, endian);
        shapes("1", endian).into_iter().map(move |shape| {
            let mark = if proved.contains(&shape) { Mark::Proved } else { Mark::Refuted };
            Point { shape, endian, mark }
        })
    });
    Chart(points.collect())
}

fn marks(chart: &Chart) -> Vec<Mark> {
    chart.0.iter().map(|point| point.mark).collect()
}

#[test]
fn a_plain_reason_is_found_again() {
    for (condition, words) in [
        ("M % 8 == 0 || LITTLE", "M is a multiple of 8, or little-endian"),
        ("M % 8 == 0 || N == 1 || BIG", "M is a multiple of 8, or N is 1, or big-endian"),
        ("N * M % 8 == 0 && LITTLE", "N * M is a multiple of 8 and little-endian"),
        ("N < M", "M is more than N"),
        ("N < 1 << M", "N is less than 1 << M"),
        ("N % 2 != 0", "N is odd"),
        ("N * M <= 64", "N * M is at most 64"),
        ("is_power_of_2(N) && M > 4", "N is a power of 2 and M is more than 4"),
        ("N <= 1 << (M - 1)", "N is at most 1 << (M - 1)"),
        ("N == 1 || M == 8 && BIG", "N is 1, or (M is 8 and big-endian)"),
        (
            "LITTLE ? M == 1 : N % 4 == 0",
            "(M is 1 and little-endian), or (N is a multiple of 4 and big-endian)",
        ),
    ] {
        assert_eq!(chart(condition).guard().map(|it| it.words).as_deref(), Some(words));
    }
}

#[test]
fn each_guard_selects_just_the_proved_shapes() {
    let atoms =
        ["N == 1", "M % 8", "BIG", "N * M > 40", "N >= M", "M % N == 0", "N != 3", "(N ^ M) & 1"];
    let (mut rng, mut found) = (fastrand::Rng::with_seed(18), 0);
    for _ in 0..40 {
        let [a, b, c] = [(); 3].map(|()| atoms[rng.usize(..atoms.len())]);
        let [first, second] = [(); 2].map(|()| ["&&", "||", "&& !", "|| !"][rng.usize(..4)]);
        let original = chart(&format!("({a}) {first} (({b}) {second} ({c}))"));
        if let Some(guard) = original.guard() {
            assert_eq!(marks(&chart(&guard.formula)), marks(&original), "{guard:?}");
            found += 1;
        }
    }
    assert!(found >= 15, "{found}");
}

#[test]
fn there_is_no_guard_for_noise_or_beside_an_undecided_shape() {
    assert_eq!(chart("(N * 31 + M * M) % 7 < 3").guard(), None);
    for mark in [Mark::Unknown, Mark::Unsupported] {
        let mut chart = chart("LITTLE");
        chart.0[100].mark = mark;
        assert_eq!(chart.guard(), None);
    }
}

#[test]
fn a_guard_rests_on_no_accident() {
    let mut sparse = chart("M <= 8");
    sparse.0.retain(|point| [4, 8, 16, 32].contains(&point.shape.0[1].1));
    assert_eq!(sparse.guard().unwrap().formula, "M <= 8");
    sparse.0.iter_mut().filter(|it| it.mark == Mark::Proved).for_each(|it| it.mark = Mark::Vacuous);
    assert_eq!(sparse.guard(), None);
}
