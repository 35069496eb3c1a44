//! The lanes of each type, and where they lie in memory.

use irlaw_ir::{DataLayout, FloatKind, Type};

/// The most lanes that one value may have, and the most bytes that one access may spell out.
pub const MOST_LANES: u64 = 1 << 20;
/// About what one element of an array takes in the tables that are made for a value at once.
const BYTES_OF_AN_ELEMENT: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Float(FloatKind),
    Pointer,
    /// One bit of the byte type.
    Bit,
}

/// A scalar or a vector inside a value: `count` lanes, packed together from byte `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub offset: u64,
    pub count: u32,
    pub width: u32,
    pub kind: Kind,
}

impl Piece {
    pub fn bits(&self) -> u64 {
        u64::from(self.count) * u64::from(self.width)
    }

    pub fn bytes(&self) -> std::ops::Range<usize> {
        self.offset as usize..(self.offset + self.bits().div_ceil(8)) as usize
    }
}

/// Sizes under one data layout and one vscale. An error names what is not modelled.
#[derive(Clone, Copy)]
pub struct Shapes<'a> {
    pub layout: &'a DataLayout,
    pub vscale: u32,
}

impl Shapes<'_> {
    pub fn pointer_bits(&self) -> u32 {
        self.layout.pointer_bits(0)
    }

    /// The number of elements of a vector, and 1 for any other type.
    pub fn elements(&self, ty: &Type) -> usize {
        match ty {
            Type::Vector { lanes, scalable, .. } => {
                *lanes as usize * if *scalable { self.vscale as usize } else { 1 }
            }
            _ => 1,
        }
    }

    pub fn lane_count(&self, ty: &Type) -> u64 {
        match ty {
            Type::Void | Type::Other(_) => 0,
            Type::Byte(bits) => (*bits).into(),
            Type::Vector { element, .. } => self.elements(ty) as u64 * self.lane_count(element),
            Type::Array { len, element } => len.saturating_mul(self.lane_count(element)),
            Type::Struct(body) => {
                body.fields.iter().fold(0, |sum, field| sum.saturating_add(self.lane_count(field)))
            }
            _ => 1,
        }
    }

    /// The lanes of a scalar or a vector.
    pub fn piece(&self, ty: &Type) -> Result<Piece, String> {
        let (width, kind) = match ty.scalar() {
            Type::Int(bits) => (*bits, Kind::Int),
            Type::Byte(_) => (1, Kind::Bit),
            // Its two halves do not follow the byte order.
            Type::Float(FloatKind::PpcFp128) => return Err("the type ppc_fp128".into()),
            Type::Float(kind) => (kind.bits(), Kind::Float(*kind)),
            Type::Ptr(space) => (self.bits_in(*space)?, Kind::Pointer),
            other => return Err(format!("the type {other}")),
        };
        let count = self.lane_count(ty);
        match count > MOST_LANES || count * u64::from(width) > 8 * MOST_LANES {
            true => Err(format!("a value as large as {ty}")),
            false => Ok(Piece { offset: 0, count: count as u32, width, kind }),
        }
    }

    /// The width of a pointer into `space`. Its offsets must fit those of the default space.
    fn bits_in(&self, space: u32) -> Result<u32, String> {
        let (bits, index) = (self.layout.pointer_bits(space), self.layout.index_bits(space));
        let fits = (8..=self.plain_pointer_bits()?).contains(&index) && bits.is_multiple_of(8);
        match (fits, self.layout.null_is_zero(space)) {
            (true, true) => Ok(bits),
            (true, false) => Err(format!("a null that is not zero, in address space {space}")),
            _ => Err(format!("address space {space}, whose offsets are wider than the default's")),
        }
    }

    fn plain_pointer_bits(&self) -> Result<u32, String> {
        let bits = self.pointer_bits();
        match self.layout.index_bits(0) == bits
            && self.layout.is_integral(0)
            && (8..=64).contains(&bits)
            && bits.is_multiple_of(8)
        {
            true => Ok(bits),
            false => Err("pointers that are not plain addresses of 8 to 64 bits".into()),
        }
    }

    /// The scalars and vectors in a value, in order.
    pub fn pieces(&self, ty: &Type) -> Result<Vec<Piece>, String> {
        let mut pieces = Vec::new();
        if matches!(ty, Type::Array { .. } | Type::Struct(_))
            && self.lane_count(ty).max(self.store_size(ty).unwrap_or(0)) > MOST_LANES
        {
            return Err(format!("a value as large as {ty}"));
        }
        if let Type::Array { len: len @ 4096.., .. } = ty {
            irlaw_smt::limit::reserve((*len).min(MOST_LANES) as usize * BYTES_OF_AN_ELEMENT);
        }
        self.add_pieces(ty, 0, &mut pieces)?;
        Ok(pieces)
    }

    fn add_pieces(&self, ty: &Type, offset: u64, pieces: &mut Vec<Piece>) -> Result<(), String> {
        match ty {
            Type::Void => {}
            // Unlike scalable vectors are never in memory together, so they need no offsets.
            Type::Struct(body) if self.store_size(ty).is_err() && !body.fields.is_empty() => {
                body.fields.iter().try_for_each(|field| self.add_pieces(field, offset, pieces))?
            }
            Type::Array { .. } | Type::Struct(_) => {
                for (at, field) in self.fields(ty)? {
                    self.add_pieces(field, offset + at, pieces)?;
                }
            }
            _ => pieces.push(Piece { offset, ..self.piece(ty)? }),
        }
        Ok(())
    }

    /// The fields of a struct or the elements of an array, with their offsets. An array that takes
    /// no room has none.
    pub fn fields<'t>(&self, ty: &'t Type) -> Result<Vec<(u64, &'t Type)>, String> {
        Ok(match ty {
            Type::Array { len, element } => match self.alloc_size(element)? {
                0 => Vec::new(),
                stride => (0..*len).map(|index| (index * stride, &**element)).collect(),
            },
            Type::Struct(body) => {
                let offsets =
                    self.layout.field_offsets(body, self.vscale).ok_or_else(|| no_size(ty))?;
                offsets.into_iter().zip(&body.fields).collect()
            }
            _ => Vec::new(),
        })
    }

    /// The width and kind of each lane.
    pub fn lanes(&self, ty: &Type) -> Result<impl Iterator<Item = (u32, Kind)> + use<>, String> {
        let spread =
            |piece: Piece| std::iter::repeat_n((piece.width, piece.kind), piece.count as usize);
        Ok(self.pieces(ty)?.into_iter().flat_map(spread))
    }

    /// The lanes that `extractvalue` takes with these indices.
    pub fn member(&self, mut ty: &Type, indices: &[u32]) -> std::ops::Range<usize> {
        let mut start = 0;
        for &index in indices {
            match ty {
                Type::Array { element, .. } => {
                    start += u64::from(index) * self.lane_count(element);
                    ty = element;
                }
                Type::Struct(body) => {
                    start += body.fields[..index as usize]
                        .iter()
                        .map(|field| self.lane_count(field))
                        .sum::<u64>();
                    ty = &body.fields[index as usize];
                }
                _ => {}
            }
        }
        start as usize..(start + self.lane_count(ty)) as usize
    }

    pub fn store_size(&self, ty: &Type) -> Result<u64, String> {
        self.layout.store_size(ty, self.vscale).ok_or_else(|| no_size(ty))
    }

    pub fn alloc_size(&self, ty: &Type) -> Result<u64, String> {
        self.layout.alloc_size(ty, self.vscale).ok_or_else(|| no_size(ty))
    }
}

fn no_size(ty: &Type) -> String {
    format!("the type {ty}, which has no size")
}

/// Whether `test` holds of `ty` or of a type inside it.
pub fn contains(ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
    test(ty)
        || match ty {
            Type::Vector { element, .. } | Type::Array { element, .. } => contains(element, test),
            Type::Struct(body) => body.fields.iter().any(|field| contains(field, test)),
            _ => false,
        }
}
