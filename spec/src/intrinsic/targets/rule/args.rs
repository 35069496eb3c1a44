//! What a rule is given.

use super::integer::{SIGNS, Sign};
use super::lanes;
use crate::call::Site;
use crate::run::Run;
use crate::targets::signature::width;
use crate::targets::table::Intrinsic;
use crate::value::Lane;
use crate::world::World;
use irlaw_ir::Type;
use irlaw_smt::Bits;

/// The operands of a call, and the shape of its result.
pub struct Args<'a, B> {
    pub site: &'a Site<'a, B>,
    pub operands: &'a [Vec<Lane<B>>],
    /// The number and the width of the lanes of the result, or of its first field.
    pub count: usize,
    pub width: u32,
    pub vscale: u32,
    intrinsic: &'a Intrinsic,
    constants: &'a [i64],
    world: &'a dyn World<B>,
}

impl<'a, B: Bits> Args<'a, B> {
    pub fn new<'r: 'a>(
        run: &Run<'r, B>,
        site: &'a Site<'a, B>,
        intrinsic: &'a Intrinsic,
        operands: &'a [Vec<Lane<B>>],
        constants: &'a [i64],
    ) -> Self {
        let result = first_field(&site.instruction.ty);
        let (count, width) = (run.env.shapes.elements(result), width(result));
        let (vscale, world) = (run.env.target.vscale, run.world);
        Args { site, operands, count, width, vscale, intrinsic, constants, world }
    }

    /// See [`Intrinsic::name`].
    pub fn name(&self) -> &str {
        &self.intrinsic.name
    }

    /// The option for the word that the name has in its first pair of braces.
    pub fn choice<T: Copy>(&self, options: impl AsRef<[T]>) -> T {
        self.nth_choice(0, options)
    }

    /// With `[T; N]` as the type of `options`, Rust 1.93 rejects an array of different functions.
    pub fn nth_choice<T: Copy>(&self, braces: usize, options: impl AsRef<[T]>) -> T {
        options.as_ref()[usize::from(self.intrinsic.choices[braces])]
    }

    /// For a name whose first braces are like `{s,u}`.
    pub fn sign(&self) -> Sign {
        self.choice(SIGNS)
    }

    pub fn lanes(&self, operand: usize) -> &'a [Lane<B>] {
        &self.operands[operand]
    }

    /// The first lane of an operand.
    pub fn low(&self, operand: usize) -> &'a Lane<B> {
        &self.operands[operand][0]
    }

    /// The value of an operand that the signature wants to be a constant.
    pub fn constant(&self, operand: usize) -> i64 {
        self.constants[operand]
    }

    /// Whether this bit of a constant operand is set.
    pub fn flag(&self, operand: usize, bit: usize) -> bool {
        self.constant(operand) >> bit & 1 == 1
    }

    pub fn result_element(&self) -> &'a Type {
        first_field(&self.site.instruction.ty).scalar()
    }

    pub fn zero(&self) -> Lane<B> {
        Lane::new(B::zero(self.width))
    }

    pub fn zeros(&self) -> Vec<Lane<B>> {
        vec![self.zero(); self.count]
    }

    /// `lanes`, and then zeros up to the size of the result.
    pub fn zero_padded(&self, mut lanes: Vec<Lane<B>>) -> Vec<Lane<B>> {
        lanes.resize(self.count, self.zero());
        lanes
    }

    pub fn undef(&self) -> Lane<B> {
        Lane::new(self.world.undef(&B::zero(self.width)))
    }

    /// `lanes` again and again, as many as the result has.
    pub fn repeated(&self, lanes: Vec<Lane<B>>) -> Vec<Lane<B>> {
        lanes.iter().cycle().take(self.count).cloned().collect()
    }

    /// `rule` on each lane of the first operand.
    pub fn unary(&self, rule: impl Fn(&B) -> B) -> Vec<Lane<B>> {
        lanes::map(self.lanes(0), rule)
    }

    /// `rule` on each lane of the first two operands.
    pub fn binary(&self, rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
        lanes::zip(self.lanes(0), self.lanes(1), rule)
    }

    /// `rule` on each lane of the first three operands.
    pub fn ternary(&self, rule: impl Fn(&B, &B, &B) -> B) -> Vec<Lane<B>> {
        self.groups(|[a, b, c]| rule(&a[0], &b[0], &c[0]))
    }

    /// [`lanes::groups`] of the first operands, one for each lane of the result.
    pub fn groups<const N: usize>(&self, rule: impl Fn([&[B]; N]) -> B) -> Vec<Lane<B>> {
        lanes::groups(std::array::from_fn(|at| self.lanes(at)), self.count, rule)
    }

    /// The lanes of the first operand, and then those of the second.
    pub fn both(&self) -> Vec<Lane<B>> {
        self.operands[..2].concat()
    }
}

fn first_field(ty: &Type) -> &Type {
    if let Type::Struct(it) = ty { &it.fields[0] } else { ty }
}
