//! What lists of attributes say: those of a declaration and of a call hold together.

use irlaw_ir::{Attribute, Attributes, Captured, ModRef};

const ANY: ModRef = ModRef { read: true, write: true };
pub const ALL: Captured =
    Captured { address: true, address_is_null: true, provenance: true, read_provenance: true };

/// Attributes that promise nothing, or nothing that a run here can break.
const HARMLESS: [&str; 9] = [
    "noinline",
    "nosync",
    "nocallback",
    "local_unnamed_addr",
    "unnamed_addr",
    "uwtable",
    "signext",
    "zeroext",
    "immarg",
];

pub fn allows(access: ModRef, write: bool) -> bool {
    if write { access.write } else { access.read }
}

fn both(a: ModRef, b: ModRef) -> ModRef {
    ModRef { read: a.read && b.read, write: a.write && b.write }
}

pub fn captured_by_both(a: Captured, b: Captured) -> Captured {
    Captured {
        address: a.address && b.address,
        address_is_null: a.address_is_null && b.address_is_null,
        provenance: a.provenance && b.provenance,
        read_provenance: a.read_provenance && b.read_provenance,
    }
}

/// What a function promises about a whole call.
#[derive(Clone, Copy, PartialEq)]
pub struct CallTerms {
    pub argument: ModRef,
    pub inaccessible: ModRef,
    pub other: ModRef,
    pub nounwind: bool,
    pub willreturn: bool,
    pub mustprogress: bool,
    pub noreturn: bool,
    pub nofree: bool,
    pub norecurse: bool,
    pub speculatable: bool,
    /// Whether there is an attribute that the evaluator does not know.
    pub has_more: bool,
}

impl CallTerms {
    pub fn of(lists: &[&Attributes]) -> CallTerms {
        let mut terms = CallTerms {
            argument: ANY,
            inaccessible: ANY,
            other: ANY,
            nounwind: false,
            willreturn: false,
            mustprogress: false,
            noreturn: false,
            nofree: false,
            norecurse: false,
            speculatable: false,
            has_more: false,
        };
        lists.iter().flat_map(|list| list.iter()).for_each(|attribute| terms.add(attribute));
        terms
    }

    fn add(&mut self, attribute: &Attribute) {
        match attribute {
            Attribute::Memory(effects) => {
                self.argument = both(self.argument, effects.argument);
                self.inaccessible = both(self.inaccessible, effects.inaccessible);
                self.other = both(self.other, effects.other);
            }
            Attribute::Word(word) => match word.as_str() {
                "nounwind" => self.nounwind = true,
                "willreturn" => self.willreturn = true,
                "mustprogress" => self.mustprogress = true,
                "noreturn" => self.noreturn = true,
                "nofree" => self.nofree = true,
                "norecurse" => self.norecurse = true,
                "speculatable" => self.speculatable = true,
                word => self.has_more |= !HARMLESS.contains(&word),
            },
            Attribute::String(..) => {}
            _ => self.has_more = true,
        }
    }
}

/// What a function promises about a parameter, or asks of it.
#[derive(Clone, Copy, PartialEq)]
pub struct ValueTerms {
    pub noundef: bool,
    pub nonnull: bool,
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub returned: bool,
    pub pointer: PointerTerms,
    /// Whether there is an attribute that the evaluator does not know.
    pub has_more: bool,
}

/// What a function promises about its use of a pointer.
#[derive(Clone, Copy, PartialEq)]
pub struct PointerTerms {
    pub access: ModRef,
    pub noalias: bool,
    pub nofree: bool,
    pub writable: bool,
    pub by_return: Captured,
    pub otherwise: Captured,
}

impl PointerTerms {
    pub const NONE: PointerTerms = PointerTerms {
        access: ANY,
        noalias: false,
        nofree: false,
        writable: false,
        by_return: ALL,
        otherwise: ALL,
    };
}

impl ValueTerms {
    pub fn of(lists: &[&Attributes]) -> ValueTerms {
        let mut terms = ValueTerms {
            noundef: false,
            nonnull: false,
            align: 1,
            dereferenceable: 0,
            dereferenceable_or_null: 0,
            returned: false,
            pointer: PointerTerms::NONE,
            has_more: false,
        };
        lists.iter().flat_map(|list| list.iter()).for_each(|attribute| terms.add(attribute));
        terms
    }

    fn add(&mut self, attribute: &Attribute) {
        let pointer = &mut self.pointer;
        match attribute {
            Attribute::Align(align) => self.align = self.align.max(*align),
            Attribute::Dereferenceable(size) => {
                self.dereferenceable = self.dereferenceable.max(*size);
            }
            Attribute::DereferenceableOrNull(size) => {
                self.dereferenceable_or_null = self.dereferenceable_or_null.max(*size);
            }
            Attribute::Captures { by_return, otherwise } => {
                pointer.by_return = captured_by_both(pointer.by_return, *by_return);
                pointer.otherwise = captured_by_both(pointer.otherwise, *otherwise);
            }
            Attribute::Word(word) => match word.as_str() {
                "noundef" => self.noundef = true,
                "nonnull" => self.nonnull = true,
                "returned" => self.returned = true,
                "noalias" => pointer.noalias = true,
                "nofree" => pointer.nofree = true,
                "writable" => pointer.writable = true,
                "readonly" => pointer.access.write = false,
                "writeonly" => pointer.access.read = false,
                "readnone" => pointer.access = ModRef::default(),
                word => self.has_more |= !HARMLESS.contains(&word),
            },
            Attribute::Range { .. } => {}
            _ => self.has_more = true,
        }
    }
}
