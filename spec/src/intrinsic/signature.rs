//! The types that intrinsics take and give. A call that has others is not modelled.

use crate::call::Site;
use crate::shape::Shapes;
use irlaw_ir::Type::{self, Float, Int, Ptr, Void};

/// The types of a call.
pub struct Types<'t> {
    result: &'t Type,
    arguments: Vec<&'t Type>,
    /// The value of each argument that is an integer constant.
    immediates: Vec<Option<u64>>,
    shapes: Shapes<'t>,
}

impl<'t> Types<'t> {
    pub fn of<B>(site: &Site<'t, B>, shapes: Shapes<'t>) -> Self {
        let immediates = (0..site.arguments.len()).map(|index| site.immediate(index)).collect();
        Types { result: &site.instruction.ty, arguments: site.types(), immediates, shapes }
    }

    /// Whether there are `total` arguments, and the first `count` have the result's type.
    fn uniform(&self, count: usize, total: usize) -> bool {
        self.arguments.len() == total && self.arguments[..count].iter().all(|ty| *ty == self.result)
    }

    fn ends_in_constant(&self) -> bool {
        self.immediates.last().is_some_and(Option::is_some)
    }
}

/// Whether two types are both scalars, or vectors with the same number of elements.
pub fn same_count(a: &Type, b: &Type) -> bool {
    let count = |ty: &Type| {
        if let Type::Vector { lanes, scalable, .. } = ty { Some((*lanes, *scalable)) } else { None }
    };
    count(a) == count(b)
}

fn are_ints(ty: &Type) -> bool {
    matches!(ty.scalar(), Int(_))
}

fn are_pointers(ty: &Type) -> bool {
    matches!(ty.scalar(), Ptr(_))
}

fn are_floats(ty: &Type) -> bool {
    matches!(ty.scalar(), Float(_))
}

pub fn is_mask_of(mask: &Type, ty: &Type) -> bool {
    *mask.scalar() == Int(1) && same_count(mask, ty)
}

/// Whether all `types` are vectors of the same elements, of one lane each.
fn are_vectors_alike(types: &[&Type]) -> bool {
    let element = types[0].scalar();
    !matches!(element, Type::Byte(_))
        && types.iter().all(|ty| matches!(ty, Type::Vector { .. }) && ty.scalar() == element)
}

pub fn any(_: &Types) -> bool {
    true
}

pub fn ints<const N: usize>(t: &Types) -> bool {
    t.uniform(N, N) && are_ints(t.result)
}

pub fn pairs_of_bytes(t: &Types) -> bool {
    t.uniform(1, 1) && matches!(t.result.scalar(), Int(width) if width % 16 == 0)
}

pub fn int_and_flag(t: &Types) -> bool {
    t.uniform(1, 2) && are_ints(t.result) && *t.arguments[1] == Int(1) && t.ends_in_constant()
}

pub fn ordering(t: &Types) -> bool {
    matches!(t.arguments[..], [a, b] if a == b && are_ints(a) && same_count(a, t.result))
        && matches!(t.result.scalar(), Int(2..))
}

pub fn int_and_overflow(t: &Types) -> bool {
    let (Type::Struct(pair), &[a, b]) = (t.result, &t.arguments[..]) else { return false };
    matches!(&pair.fields[..], [value, flag] if a == b && a == value && are_ints(a) && is_mask_of(flag, a))
}

pub fn floats<const N: usize>(t: &Types) -> bool {
    t.uniform(N, N) && are_floats(t.result)
}

pub fn float_test(t: &Types) -> bool {
    matches!(t.arguments[..], [a, _] if are_floats(a) && is_mask_of(t.result, a))
        && t.ends_in_constant()
}

fn stands_for(floats: &Type, numbers: &Type) -> bool {
    are_floats(floats)
        && *numbers.scalar() == Int(crate::float::reduction::TERM_BITS)
        && same_count(floats, numbers)
}

pub fn term(t: &Types) -> bool {
    matches!(t.arguments[..], [floats, Int(1)] if stands_for(floats, t.result))
        && t.ends_in_constant()
}

pub fn total(t: &Types) -> bool {
    matches!(t.arguments[..], [numbers, Int(1)] if stands_for(t.result, numbers))
        && t.ends_in_constant()
}

pub fn float_to_int(t: &Types) -> bool {
    matches!(t.arguments[..], [a] if are_floats(a) && same_count(a, t.result)) && are_ints(t.result)
}

fn reduces(t: &Types, starts: usize) -> bool {
    t.uniform(starts, starts + 1)
        && are_vectors_alike(&t.arguments[starts..])
        && t.arguments[starts].scalar() == t.result
}

pub fn int_reduction(t: &Types) -> bool {
    reduces(t, 0) && are_ints(t.result)
}

/// With `STARTS` of 1, a start value comes first.
pub fn float_reduction<const STARTS: usize>(t: &Types) -> bool {
    reduces(t, STARTS) && are_floats(t.result)
}

pub fn makes_int(t: &Types) -> bool {
    t.arguments.is_empty() && matches!(t.result, Int(_))
}

pub fn makes_ints(t: &Types) -> bool {
    t.arguments.is_empty() && are_ints(t.result)
}

pub fn makes_mask(t: &Types) -> bool {
    matches!(t.arguments[..], [a @ Int(_), b] if a == b) && *t.result.scalar() == Int(1)
}

pub fn one_vector(t: &Types) -> bool {
    t.uniform(1, 1) && are_vectors_alike(&[t.result])
}

pub fn takes_part(t: &Types) -> bool {
    matches!(t.arguments[..], [whole, _] if are_vectors_alike(&[whole, t.result]))
        && t.ends_in_constant()
}

pub fn puts_part(t: &Types) -> bool {
    t.uniform(1, 3) && are_vectors_alike(&t.arguments[..2]) && t.ends_in_constant()
}

pub fn window(t: &Types) -> bool {
    t.uniform(2, 3)
        && are_vectors_alike(&[t.result])
        && *t.arguments[2] == Int(32)
        && t.ends_in_constant()
}

/// Whether `whole` has as many lanes as `N` equal `parts`.
fn splits<const N: usize>(t: &Types, whole: &Type, parts: &[&Type]) -> bool {
    parts.len() == N
        && parts.iter().all(|part| *part == parts[0])
        && are_vectors_alike(&[whole, parts[0]])
        && t.shapes.elements(whole) == N * t.shapes.elements(parts[0])
}

pub fn joins<const N: usize>(t: &Types) -> bool {
    splits::<N>(t, t.result, &t.arguments)
}

pub fn parts<const N: usize>(t: &Types) -> bool {
    let (Type::Struct(parts), [whole]) = (t.result, &t.arguments[..]) else { return false };
    splits::<N>(t, whole, &Vec::from_iter(&parts.fields))
}

/// A masked access whose pointer is argument `at`: 0 for a load and 1 for a store. Up to LLVM 21
/// the alignment may be an argument after that. From 22 it is an attribute.
fn masked(t: &Types, at: usize, may_align: bool, scattered: bool) -> bool {
    let old = may_align && t.arguments.len() == 4;
    if t.arguments.len() != 3 + usize::from(old) || (old && t.immediates[at + 1].is_none()) {
        return false;
    }
    let (pointer, mask) = (t.arguments[at], t.arguments[at + 1 + usize::from(old)]);
    let ty = t.arguments[if at == 1 { 0 } else { t.arguments.len() - 1 }];
    matches!(ty, Type::Vector { .. })
        && t.result == if at == 1 { &Void } else { ty }
        && are_pointers(pointer)
        && same_count(pointer, if scattered { ty } else { ty.scalar() })
        && is_mask_of(mask, ty)
}

pub fn masked_row<const AT: usize>(t: &Types) -> bool {
    masked(t, AT, true, false)
}

pub fn masked_packed<const AT: usize>(t: &Types) -> bool {
    masked(t, AT, false, false)
}

pub fn masked_scattered<const AT: usize>(t: &Types) -> bool {
    masked(t, AT, true, true)
}

pub fn nothing(t: &Types) -> bool {
    *t.result == Void && t.arguments.is_empty()
}

pub fn condition(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [Int(1)]))
}

pub fn one_of_any(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [_]))
}

pub fn first_again(t: &Types) -> bool {
    t.arguments.first() == Some(&t.result)
}

/// Up to LLVM 21 a size comes first.
pub fn lifetime(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [Ptr(_)] | [Int(64), Ptr(_)]))
}

pub fn pointer_and_mask(t: &Types) -> bool {
    t.uniform(1, 2)
        && are_pointers(t.result)
        && same_count(t.result, t.arguments[1])
        && *t.arguments[1].scalar()
            == Int(t.shapes.layout.index_bits(crate::memory::space_of(t.result)))
}

pub fn fill(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [Ptr(_), Int(8), Int(_), Int(1 | 32)]))
        && t.ends_in_constant()
}

pub fn copy(t: &Types) -> bool {
    matches!(
        (t.result, &t.arguments[..]),
        (Void, [Ptr(_), Ptr(_), Int(_), Int(1 | 32)] | [Ptr(_), Ptr(_), Int(_), Int(32), Int(1)])
    ) && t.ends_in_constant()
}

pub fn pattern(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [Ptr(_), _, Int(_), Int(1)]))
        && t.ends_in_constant()
}

pub fn fixed_point(t: &Types) -> bool {
    t.uniform(2, 3) && are_ints(t.result) && t.ends_in_constant()
}

/// The integer is one for all lanes, or one for each.
pub fn float_and_int(t: &Types) -> bool {
    t.uniform(1, 2)
        && are_floats(t.result)
        && (matches!(t.arguments[1], Int(_))
            || are_ints(t.arguments[1]) && same_count(t.result, t.arguments[1]))
}

fn fields<'t>(t: &Types<'t>) -> Option<[&'t Type; 3]> {
    let (Type::Struct(pair), &[x]) = (t.result, &t.arguments[..]) else { return None };
    let [first, second] = &pair.fields[..] else { return None };
    (are_floats(x) && first == x).then_some([x, first, second])
}

pub fn two_floats(t: &Types) -> bool {
    fields(t).is_some_and(|[x, _, second]| x == second)
}

pub fn float_and_exponent(t: &Types) -> bool {
    fields(t).is_some_and(|[x, _, second]| are_ints(second) && same_count(x, second))
}

pub fn vector_length(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Int(32), [Int(_), Int(32), Int(1)]))
        && t.ends_in_constant()
}

pub fn lane_index(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Int(_), [lanes @ Type::Vector { .. }, Int(1)]) if are_ints(lanes))
        && t.ends_in_constant()
}

pub fn compress(t: &Types) -> bool {
    matches!(t.arguments[..], [a, mask, b] if a == b && a == t.result && is_mask_of(mask, a) && are_vectors_alike(&[a]))
}

pub fn last_active(t: &Types) -> bool {
    matches!(t.arguments[..], [a, mask, b] if a.scalar() == b && b == t.result && is_mask_of(mask, a) && are_vectors_alike(&[a]))
}

pub fn partial_sum(t: &Types) -> bool {
    t.uniform(1, 2) && are_ints(t.result) && are_vectors_alike(&t.arguments)
}

pub fn histogram(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [to @ Type::Vector { .. }, Int(_), mask]) if are_pointers(to) && is_mask_of(mask, to))
}

/// `N` matrices, and then their dimensions.
pub fn matrices<const N: usize>(t: &Types) -> bool {
    t.arguments.len() == 2 * N + 1
        && are_vectors_alike(&[&t.arguments[..N], &[t.result]].concat())
        && (are_ints(t.result) || are_floats(t.result))
}

/// Whether the arguments end in a mask for `ty` and so many explicit lengths. Gives those before.
fn predicated<'a, 't>(t: &'a Types<'t>, ty: &Type, lengths: usize) -> Option<&'a [&'t Type]> {
    let (data, rest) = t.arguments.split_at_checked(t.arguments.len().checked_sub(lengths + 1)?)?;
    (are_vectors_alike(&[ty])
        && is_mask_of(rest[0], ty)
        && rest[1..].iter().all(|it| **it == Int(32)))
    .then_some(data)
}

pub fn vp_vector(t: &Types) -> bool {
    predicated(t, t.result, 1) == Some(&[t.result])
}

pub fn vp_scalar(t: &Types) -> bool {
    predicated(t, t.result, 1) == Some(&[t.result.scalar()])
}

pub fn vp_splice(t: &Types) -> bool {
    predicated(t, t.result, 2) == Some(&[t.result, t.result, &Int(32)]) && t.immediates[2].is_some()
}

pub fn vp_select(t: &Types) -> bool {
    matches!(t.arguments[..], [mask, a, b, Int(32)] if a == b && a == t.result && is_mask_of(mask, a) && are_vectors_alike(&[a]))
}

/// A predicated access whose pointer is argument `AT`. `HOW` is 0 for a row, 1 for a pointer in each
/// lane, and 2 for a stride.
pub fn vp_access<const AT: usize, const HOW: usize>(t: &Types) -> bool {
    let ty = if AT == 0 {
        Some(t.result)
    } else {
        t.arguments.first().copied().filter(|_| *t.result == Void)
    };
    ty.is_some_and(|ty| match (predicated(t, ty, 1).and_then(|it| it.get(AT..)), HOW) {
        (Some([Ptr(_)]), 0) | (Some([Ptr(_), Int(_)]), 2) => true,
        (Some([pointers]), 1) => are_pointers(pointers) && same_count(pointers, ty),
        _ => false,
    })
}

pub fn one_pointer(t: &Types) -> bool {
    t.uniform(1, 1) && matches!(t.result, Ptr(_))
}

pub fn makes_pointer(t: &Types) -> bool {
    t.arguments.is_empty() && matches!(t.result, Ptr(_))
}

pub fn takes_pointer(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Void, [Ptr(_)]))
}

pub fn makes_truth(t: &Types) -> bool {
    *t.result == Int(1)
}

pub fn test_of_one(t: &Types) -> bool {
    *t.result == Int(1) && t.arguments.len() == 1
}

pub fn gives_nothing(t: &Types) -> bool {
    *t.result == Void
}

pub fn type_id(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Int(32), [Ptr(_)]))
}

/// Before LLVM 9 there were fewer flags.
pub fn object_size(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Int(_), [Ptr(_), Int(1), ..]))
        && t.immediates[1..].iter().all(Option::is_some)
}

pub fn invariant(t: &Types) -> bool {
    matches!(
        (t.result, &t.arguments[..]),
        (Ptr(0), [Int(64), Ptr(0)]) | (Void, [Ptr(0), Int(64), Ptr(0)])
    )
}

pub fn relative(t: &Types) -> bool {
    matches!((t.result, &t.arguments[..]), (Ptr(0), [Ptr(0), Int(_)]))
}
