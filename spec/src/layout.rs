//! Vector layout: how lanes are packed into an integer, and that integer into bytes.
//!
//! `<N x iM>` is N×M bits with no gaps. Lane 0 takes the least significant bits on a little-endian
//! target, and the most significant on a big-endian one. The bytes of an integer lie in memory as
//! the lanes of `<K x i8>` do, so one rule, [`regroup`], gives `bitcast`, `store` and `load`.

use crate::value::{Cell, Lane};
use irlaw_smt::Bits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Endian {
    #[default]
    Little,
    Big,
}

impl Endian {
    /// The byte order that a module names, or else little.
    pub fn of(module: &irlaw_ir::Module) -> Endian {
        if module.layout.big_endian { Endian::Big } else { Endian::Little }
    }
}

/// What a store writes in the bits that fill up its last byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Padding {
    #[default]
    Poison,
    Undef,
    /// Zeros on top. A load is poison unless it finds them.
    Zero,
}

/// At which end of the stored integer the padding lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PaddingAt {
    /// The target chooses an offset for each bit width.
    #[default]
    Any,
    High,
    Low,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Policy {
    pub endian: Endian,
    pub padding: Padding,
    pub padding_at: PaddingAt,
}

/// The width of the target's choice of how many padding bits lie below a value.
pub const POSITION_BITS: u32 = 3;

/// Cuts a run of bits, given as cells in lane order, into cells of `width` bits in lane order.
pub fn regroup<B: Bits>(endian: Endian, cells: &[Cell<B>], width: u32) -> Vec<Cell<B>> {
    let (mut groups, mut parts, mut missing) = (Vec::new(), Vec::new(), width);
    for cell in cells {
        let mut used = 0;
        while used < cell.width() {
            let take = missing.min(cell.width() - used);
            parts.push(take_bits(endian, cell, used, take));
            (used, missing) = (used + take, missing - take);
            if missing == 0 {
                groups.push(join_in_order(endian, std::mem::take(&mut parts)));
                missing = width;
            }
        }
    }
    groups
}

/// `count` bits of a cell after its first `skip`. Bits are counted from the end where lane 0 lies.
fn take_bits<B: Bits>(endian: Endian, cell: &Cell<B>, skip: u32, count: u32) -> Cell<B> {
    match endian {
        Endian::Little => cell.slice(skip, count),
        Endian::Big => cell.slice(cell.width() - skip - count, count),
    }
}

fn join_in_order<B: Bits>(endian: Endian, mut parts: Vec<Cell<B>>) -> Cell<B> {
    if endian == Endian::Big {
        parts.reverse();
    }
    Cell::join(&parts)
}

/// `bitcast`: the same bits as lanes of `width` bits. A lane is poison if any that it overlaps is.
pub fn bitcast<B: Bits>(endian: Endian, lanes: &[Lane<B>], width: u32) -> Vec<Lane<B>> {
    let cells: Vec<Cell<B>> = lanes.iter().map(Cell::of).collect();
    regroup(endian, &cells, width).iter().map(Cell::lane).collect()
}

/// How many bits fill up the last byte of a value of `bits` bits.
pub fn padding_bits(bits: u64) -> u32 {
    (bits.next_multiple_of(8) - bits) as u32
}

impl Policy {
    /// The numbers of padding bits that may lie below the value, out of `padding`.
    fn positions(self, padding: u32) -> std::ops::RangeInclusive<u32> {
        match (self.padding, self.padding_at) {
            (Padding::Zero, _) | (_, PaddingAt::High) => 0..=0,
            (_, PaddingAt::Low) => padding..=padding,
            (_, PaddingAt::Any) => 0..=padding,
        }
    }

    /// The cells that `arrange` gives for the target's position. `arrange` is told how many padding
    /// bits come before the value in lane order. A `position` out of range counts as zero.
    fn at_position<B: Bits>(
        self,
        padding: u32,
        position: &B,
        arrange: impl Fn(u32) -> Vec<Cell<B>>,
    ) -> Vec<Cell<B>> {
        let before =
            |below: u32| if self.endian == Endian::Little { below } else { padding - below };
        let positions = self.positions(padding);
        let first = arrange(before(*positions.start()));
        positions.skip(1).fold(first, |others, below| {
            let here = position.is(below.into());
            let cells = arrange(before(below));
            cells
                .iter()
                .zip(&others)
                .map(|(cell, other)| Cell::select(&here, cell, other))
                .collect()
        })
    }

    fn filler<B: Bits>(self, width: u32) -> Option<Cell<B>> {
        (width > 0).then(|| match self.padding {
            Padding::Poison => Cell::poison(width),
            Padding::Undef => Cell::undef(width),
            Padding::Zero => Cell::new(B::zero(width)),
        })
    }

    /// `store`: the bytes of a scalar or a vector, in address order. `position` is the number of
    /// padding bits below the value, where the policy leaves that to the target.
    pub fn store<B: Bits>(self, lanes: &[Lane<B>], position: &B) -> Vec<Cell<B>> {
        let padding = padding_bits(lanes.iter().map(|lane| u64::from(lane.bits.width())).sum());
        self.at_position(padding, position, |before| {
            let value = lanes.iter().map(Cell::of);
            let stored =
                self.filler(before).into_iter().chain(value).chain(self.filler(padding - before));
            regroup(self.endian, &stored.collect::<Vec<_>>(), 8)
        })
    }

    /// `load`: `count` lanes of `width` bits from their bytes. It ignores the padding, except that
    /// with zero padding all lanes are poison unless the padding is surely zero.
    pub fn load<B: Bits>(
        self,
        bytes: &[Cell<B>],
        count: u32,
        width: u32,
        position: &B,
    ) -> Vec<Cell<B>> {
        let padding = padding_bits(u64::from(count) * u64::from(width));
        let mut lanes = self.at_position(padding, position, |before| {
            let mut cells = bytes.to_vec();
            cells[0] = take_bits(self.endian, &bytes[0], before, 8 - before);
            regroup(self.endian, &cells, width).into_iter().take(count as usize).collect()
        });
        if self.padding == Padding::Zero && padding > 0 {
            let top =
                if self.endian == Endian::Little { &bytes[bytes.len() - 1] } else { &bytes[0] };
            let found = top.slice(8 - padding, padding);
            let dirty = found.bits.or(&found.poison).or(&found.undef_mask()).is_nonzero();
            lanes
                .iter_mut()
                .for_each(|lane| lane.poison = lane.poison.or(&dirty.bits().sext(width)));
        }
        lanes
    }
}
