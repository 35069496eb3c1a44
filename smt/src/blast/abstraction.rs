//! Applications whose results start as free bits, and the facts that tie those bits down.

use super::Circuit;
use super::gates::{Lit, Values};
use super::words::{Word, sign};
use crate::solver::Stop;
use crate::{BitVec, Bits, FloatOp, Format, Model, Op, Symbol, softfloat};
use rustc_hash::FxHashMap;

/// A fact about applications, which are numbered as the bit-blaster meets them. Each is true of
/// every query, so no list of them can make a satisfiable query unsatisfiable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refinement {
    /// Two applications of one function agree if their arguments do.
    Congruent(usize, usize),
    /// This floating-point operation has the right sign, and the right result for special operands.
    Plausible(usize),
    /// This floating-point operation gives what its circuit gives.
    Exact(usize),
}

impl Refinement {
    pub fn parse(line: &str) -> Option<Refinement> {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["congruent", a, b] => Some(Refinement::Congruent(a.parse().ok()?, b.parse().ok()?)),
            ["plausible", number] => Some(Refinement::Plausible(number.parse().ok()?)),
            ["exact", number] => Some(Refinement::Exact(number.parse().ok()?)),
            _ => None,
        }
    }
}

impl std::fmt::Display for Refinement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Refinement::Congruent(a, b) => write!(f, "congruent {a} {b}"),
            Refinement::Plausible(number) => write!(f, "plausible {number}"),
            Refinement::Exact(number) => write!(f, "exact {number}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Function {
    Symbol(Symbol),
    Float(FloatOp, Format),
}

impl Function {
    /// Whether the first two arguments can change places.
    fn commutes(self) -> bool {
        matches!(self, Function::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma, _))
    }

    fn sort<T: Ord>(self, args: &mut [T]) {
        if self.commutes() {
            args[..2].sort();
        }
    }
}

/// A variable is an application with no arguments.
#[derive(Clone)]
struct Application {
    function: Function,
    args: Vec<Word>,
    result: Word,
}

impl Application {
    fn arguments(&self, values: &Values) -> Vec<BitVec> {
        let mut args: Vec<BitVec> = self.args.iter().map(|arg| values.word(arg)).collect();
        self.function.sort(&mut args);
        args
    }

    fn shape(&self) -> (Function, Vec<usize>) {
        (self.function, self.args.iter().chain([&self.result]).map(Vec::len).collect())
    }
}

#[derive(Default)]
pub(super) struct Applications {
    list: Vec<Application>,
    index: FxHashMap<(Function, Vec<Word>), usize>,
}

impl Circuit {
    pub(super) fn apply(&mut self, function: Function, args: &[&[Lit]], width: u32) -> Word {
        let mut args: Vec<Word> = args.iter().map(|arg| arg.to_vec()).collect();
        function.sort(&mut args);
        let Applications { list, index } = &mut self.applications;
        let number = *index.entry((function, args.clone())).or_insert_with(|| {
            let result = (0..width).map(|_| self.gates.input()).collect();
            list.push(Application { function, args, result });
            list.len() - 1
        });
        list[number].result.clone()
    }

    /// Where the signs of the operands give that of the result, only the magnitudes are its arguments.
    pub(super) fn signed_float(
        &mut self,
        op: FloatOp,
        format: Format,
        args: &[&[Lit]],
        width: u32,
    ) -> Result<Word, Stop> {
        let sign = match op {
            FloatOp::Mul | FloatOp::Div => self.gates.xor(sign(args[0]), sign(args[1])),
            FloatOp::Rem => sign(args[0]),
            _ => return self.abstract_float(op, format, args, width),
        };
        let with_sign = |word: &[Lit], sign: Lit| [&word[..word.len() - 1], &[sign]].concat();
        let [a, b] = [self.one_nan(format, args[0])?, self.one_nan(format, args[1])?]
            .map(|it| with_sign(&it, Lit::FALSE));
        self.canonical.extend([(format, a.clone()), (format, b.clone())]);
        let size = self.abstract_float(op, format, &[&a, &b], width)?;
        let is_nan = self.exact_float(FloatOp::IsNan, format, &[&size])?[0];
        let result = with_sign(&size, self.gates.and(sign, !is_nan));
        self.canonical.insert((format, result.clone()));
        self.required.push(!super::words::sign(&size));
        Ok(result)
    }

    /// Knows only that the operation is a function which treats all NaNs alike and gives one NaN.
    fn abstract_float(
        &mut self,
        op: FloatOp,
        format: Format,
        args: &[&[Lit]],
        width: u32,
    ) -> Result<Word, Stop> {
        let mut canonical = Vec::new();
        for arg in args {
            canonical.push(match op {
                FloatOp::FromInt { .. } => arg.to_vec(),
                _ => self.one_nan(format, arg)?,
            });
        }
        let canonical: Vec<&[Lit]> = canonical.iter().map(Vec::as_slice).collect();
        let result = self.apply(Function::Float(op, format), &canonical, width);
        let format = match op {
            FloatOp::ToInt { .. } => return Ok(result),
            FloatOp::Convert(to) => to,
            _ => format,
        };
        if !self.canonical.contains(&(format, result.clone())) {
            let same = self.exact_float(FloatOp::Identity, format, &[&result])?;
            self.required.push(self.gates.equal(&same, &result));
            self.canonical.insert((format, result.clone()));
        }
        Ok(result)
    }

    /// `FloatOp::Identity`, which costs nothing on a word that is known to hold no other NaN.
    pub(super) fn one_nan(&mut self, format: Format, word: &[Lit]) -> Result<Word, Stop> {
        if self.canonical.contains(&(format, word.to_vec())) {
            return Ok(word.to_vec());
        }
        let result = self.exact_float(FloatOp::Identity, format, &[word])?;
        self.canonical.insert((format, result.clone()));
        Ok(result)
    }

    /// Where applications disagree, the first one counts.
    pub fn model(&self, values: &Values) -> Model {
        let mut model = Model::default();
        for application in self.applications.list.iter().rev() {
            if let Function::Symbol(symbol) = application.function {
                model.set(symbol, &application.arguments(values), values.word(&application.result));
            }
        }
        model
    }

    /// A fact for each application that has the arguments of an earlier one under `values`.
    pub fn congruences(&self, values: &Values) -> Vec<Refinement> {
        let mut first = FxHashMap::default();
        let fact = |(number, application): (usize, &Application)| {
            let key = (application.function, application.arguments(values));
            let earlier = *first.entry(key).or_insert(number);
            (earlier != number).then_some(Refinement::Congruent(earlier, number))
        };
        self.applications.list.iter().enumerate().filter_map(fact).collect()
    }

    /// Facts that `values` break. Circuits come last, since they cost the most.
    pub fn broken(&self, values: &Values) -> Vec<Refinement> {
        let (mut last, mut cheap, mut inexact) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (number, application) in self.applications.list.iter().enumerate() {
            let (args, result) = (application.arguments(values), values.word(&application.result));
            if let Function::Float(op, format) = application.function
                && BitVec::apply(Op::Float(op, format), &args) != result
            {
                inexact.push(Refinement::Exact(number));
                let is_plausible =
                    softfloat::is_plausible(op, format, &args, &result).is_surely(true);
                cheap.extend((!is_plausible).then_some(Refinement::Plausible(number)));
            }
            match last.insert((application.function, args), (number, result.clone())) {
                Some((other, value)) if value != result => {
                    cheap.push(Refinement::Congruent(other, number));
                }
                _ => {}
            }
        }
        if cheap.is_empty() { inexact } else { cheap }
    }

    pub fn refine(&mut self, refinement: Refinement) -> Result<(), Stop> {
        self.gates.allow(0)?;
        let misfit = || Stop::Failed(format!("`{refinement}` does not fit this query"));
        let get = |number: usize| self.applications.list.get(number).cloned().ok_or_else(misfit);
        let fact = match refinement {
            Refinement::Congruent(a, b) => match (get(a)?, get(b)?) {
                (a, b) if a.shape() == b.shape() => self.congruence(a, b)?,
                _ => return Err(misfit()),
            },
            Refinement::Plausible(number) | Refinement::Exact(number) => {
                let Application { function: Function::Float(op, format), args, result } =
                    get(number)?
                else {
                    return Err(misfit());
                };
                let args: Vec<&[Lit]> = args.iter().map(Vec::as_slice).collect();
                if refinement == Refinement::Exact(number) {
                    let exact = self.exact_float(op, format, &args)?;
                    self.gates.equal(&exact, &result)
                } else {
                    self.by_rule(&[&args[..], &[&result]].concat(), |all| {
                        softfloat::is_plausible(op, format, &all[..args.len()], &all[args.len()])
                            .bits()
                    })?[0]
                }
            }
        };
        self.required.push(fact);
        Ok(())
    }

    fn congruence(&mut self, a: Application, mut b: Application) -> Result<Lit, Stop> {
        let mut same = self.same_arguments(&a, &b)?;
        if a.function.commutes() {
            b.args.swap(0, 1);
            let swapped = self.same_arguments(&a, &b)?;
            same = self.gates.or(same, swapped);
        }
        let agree = self.gates.equal(&a.result, &b.result);
        Ok(self.gates.or(!same, agree))
    }

    fn same_arguments(&mut self, a: &Application, b: &Application) -> Result<Lit, Stop> {
        let same = a.args.iter().zip(&b.args).map(|(a, b)| self.same_argument(a, b));
        let same = same.collect::<Result<_, _>>()?;
        Ok(self.gates.all(same))
    }
}
