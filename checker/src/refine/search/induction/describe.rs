//! A relation in words.

use super::entry::Source;
use super::template::Template;
use crate::refine::Side;
use crate::refine::kernel::induction::Induction;
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, Head, Op, Term};
use irlaw_spec::world::{Input, Part};

/// Past this depth, and past so many operands or lanes, a term is cut short.
const DEEPEST: u32 = 5;
const WIDEST: usize = 4;

struct Writer<'w, 'i> {
    kernel: &'w Induction<'i>,
    template: &'w Template,
}

fn abridged(mut parts: Vec<String>, separator: &str) -> String {
    if parts.len() > WIDEST {
        parts.splice(WIDEST - 2..parts.len() - 1, ["...".to_owned()]);
    }
    parts.join(separator)
}

impl Writer<'_, '_> {
    fn name(&self, side: Side, local: irlaw_ir::LocalId) -> String {
        let name = self.kernel.outline(side).function.definition(local).map_or("", |it| &it.name);
        format!("{} %{name}", if side == Side::Src { "src" } else { "tgt" })
    }

    fn leaf(&self, term: Term) -> String {
        let groups = self.template.cut.relation().into_iter().flat_map(|it| &it.groups);
        let place = groups.flat_map(|it| &it.variables).position(|it| *it == term);
        match (
            place.map(|at| at.checked_sub(1).map(|at| self.template.sources[at])),
            self.kernel.world.meaning_of(term),
        ) {
            (Some(None), _) => "t".into(),
            (Some(Some(Source::Part(side, local, lane, _))), _) => {
                let ty = self.kernel.outline(side).function.definition(local).map(|it| &it.ty);
                let is_scalar =
                    ty.is_some_and(|it| self.kernel.setup.env.shapes.lane_count(it) == 1);
                self.name(side, local)
                    + &if is_scalar { String::new() } else { format!("[{lane}]") }
            }
            (_, Some(Meaning::Input(Input::Argument { index, part: Part::Bits, .. }))) => {
                format!("%{}", self.kernel.pair.src.function.parameters[index as usize].name)
            }
            _ if term.arity() > 0 => "memory".into(),
            _ => "an earlier value".into(),
        }
    }

    fn term(&self, term: Term, depth: u32) -> String {
        let args = term.args();
        let operands = || Vec::from_iter(args.iter().map(|it| self.term(*it, depth + 1)));
        let grouped = |text: String| if depth == 0 { text } else { format!("({text})") };
        let infix = |sign: &str| grouped(abridged(operands(), &format!(" {sign} ")));
        let is_zero = |it: &Term| it.is_zero().is_surely(true);
        match term.head() {
            Head::Constant(value) => value.to_big_signed().to_string(),
            Head::Symbol(_) => self.leaf(term),
            Head::Op(_) if depth > DEEPEST => "...".into(),
            Head::Op(op) => match (op, args.first().and_then(|it| it.op())) {
                (Op::Not, Some(order @ (Op::Ult | Op::Slt | Op::Eq))) => {
                    let [a, b] = [0, 1].map(|at| self.term(args[0].arg(at), depth + 1));
                    grouped(format!(
                        "{b} {} {a}",
                        match order {
                            Op::Ult => "<=u",
                            Op::Slt => "<=s",
                            _ => "!=",
                        }
                    ))
                }
                (Op::Not, _) => format!("not {}", operands()[0]),
                (Op::Add, _) => infix("+").replace("+ -", "- "),
                (Op::Mul, _) if args[1..] == [Term::ones(term.width())] => {
                    format!("-{}", operands()[0])
                }
                (Op::Mul, _) => infix("*"),
                (Op::And, _) => infix("&"),
                (Op::Or, _) => infix("|"),
                (Op::Xor, _) => infix("^"),
                (Op::UDiv, _) => infix("/u"),
                (Op::URem, _) => infix("%u"),
                (Op::Eq, _) => infix("=="),
                (Op::Ult, _) => infix("<u"),
                (Op::Slt, _) => infix("<s"),
                (Op::SignExtend(_), _) => self.term(args[0], depth),
                (Op::Extract { low: 0, width }, _) => {
                    format!("low{width}({})", self.term(args[0], 0))
                }
                (Op::Extract { low, .. }, _) => grouped(format!("{} >> {low}", operands()[0])),
                (Op::Concat, _) => match args.iter().position(|it| !is_zero(it)) {
                    Some(0) if args[1..].iter().all(is_zero) => self.term(args[0], depth),
                    Some(1) if args[2..].iter().all(is_zero) && args[0].width() < 32 => {
                        // A product drops the high bits by itself.
                        let is_product = args.len() == 2
                            && matches!(args[1].op(), Some(Op::Extract { low: 0, .. }));
                        let factor = if is_product { args[1].arg(0) } else { args[1] };
                        format!("{}*{}", 1u32 << args[0].width(), self.term(factor, depth + 1))
                    }
                    _ => format!("bits({})", abridged(operands(), ", ")),
                },
                (Op::Ite, _) => format!("select({})", operands().join(", ")),
                (op, _) => {
                    format!("{}({})", format!("{op:?}").to_lowercase(), abridged(operands(), ", "))
                }
            },
        }
    }
}

/// A line for the cut, and one for each phi that is not just a variable and for each guessed fact.
pub fn relation(kernel: &Induction, template: &Template) -> String {
    let writer = Writer { kernel, template };
    let block = |side: Side, block: irlaw_ir::BlockId| {
        &kernel.outline(side).body.blocks[block.index()].name
    };
    let (ratio, turn) = (template.counter.ratio, writer.term(template.counter.turn, 0));
    let limit = if template.counter.length.is_some() { "up to " } else { "" };
    let mut lines = vec![format!(
        "a turn of %{} in the target is {limit}{ratio} of %{} in the source, which has made {turn}",
        block(Side::Tgt, template.header),
        block(Side::Src, template.block)
    )];
    for (side, point) in [Side::Src, Side::Tgt]
        .into_iter()
        .zip(template.cut.relation().into_iter().flat_map(|it| &it.points))
    {
        for local in kernel.outline(side).phis(point.block) {
            let (name, lanes) = (writer.name(side, local), &point.values[&local].lanes);
            let form = abridged(lanes.iter().map(|it| writer.term(it.bits, 0)).collect(), ", ");
            if !form.starts_with(&name) {
                lines.push(if lanes.len() > 1 {
                    format!("{name} = <{form}>")
                } else {
                    format!("{name} = {form}")
                });
            }
        }
    }
    lines.extend(template.facts.iter().map(|it| writer.term(it.term, 0)));
    lines.join("\n  ")
}
