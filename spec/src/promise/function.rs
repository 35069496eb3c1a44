//! What the attributes of a function or a call promise about it as a whole.

use crate::call::{callee_name, declared};
use irlaw_ir::{Attribute, Call, Function, MemoryEffects, ModRef, Module};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Promises {
    pub memory: MemoryEffects,
    pub never_returns: bool,
    pub never_unwinds: bool,
    /// `willreturn`: it returns or unwinds.
    pub always_ends: bool,
    pub never_frees: bool,
    pub never_synchronizes: bool,
    pub never_recurses: bool,
    pub never_calls_back: bool,
    pub speculatable: bool,
}

const ANY: ModRef = ModRef { read: true, write: true };
const NONE: ModRef = ModRef { read: false, write: false };

fn everywhere(access: ModRef) -> MemoryEffects {
    MemoryEffects {
        argument: access,
        inaccessible: access,
        errno: access,
        target: access,
        other: access,
    }
}

/// What `target_mem` allows, where that is more than the default of an attribute that predates it.
pub fn stated_target(memory: &MemoryEffects) -> ModRef {
    if memory.target == memory.other { NONE } else { memory.target }
}

fn writes(memory: MemoryEffects) -> bool {
    memory.argument.write || memory.inaccessible.write || memory.other.write
}

/// The effects that an attribute allows, in today's form or an older one.
fn allowed(attribute: &Attribute) -> Option<MemoryEffects> {
    let word = match attribute {
        Attribute::Memory(effects) => return Some(*effects),
        Attribute::Word(word) => word,
        _ => return None,
    };
    Some(match &**word {
        "readnone" => everywhere(NONE),
        "readonly" => everywhere(ModRef { read: true, write: false }),
        "writeonly" => everywhere(ModRef { read: false, write: true }),
        "argmemonly" => MemoryEffects { argument: ANY, ..everywhere(NONE) },
        "inaccessiblememonly" => MemoryEffects { inaccessible: ANY, ..everywhere(NONE) },
        "inaccessiblemem_or_argmemonly" => {
            MemoryEffects { argument: ANY, inaccessible: ANY, ..everywhere(NONE) }
        }
        _ => return None,
    })
}

impl Promises {
    pub fn of_function(function: &Function) -> Promises {
        Promises::new(function.attributes.iter())
    }

    /// What a declaration promises to those who call it.
    pub fn of_callee(callee: &Function) -> Promises {
        Promises::to_caller(callee.attributes.iter())
    }

    /// A call promises what it says and what its callee's declaration says. With an operand bundle,
    /// only the call itself can limit what it accesses. Under `deopt` it adds only reads.
    pub fn of_call(module: &Module, call: &Call) -> Promises {
        Promises::of_call_with(module, call, &[])
    }

    /// The same, with attributes that follow from the callee's name.
    pub(crate) fn of_call_with(module: &Module, call: &Call, known: &[Attribute]) -> Promises {
        let implied = crate::call::implied_attributes(call);
        let declared = declared(module, call).into_iter().flat_map(|it| it.attributes.iter());
        let inherited = implied.iter().chain(known).chain(declared);
        let is_harmless =
            |name: &str| callee_name(call) == "llvm.assume" || matches!(name, "ptrauth" | "kcfi");
        let mut bundles =
            call.bundles.iter().map(|it| &*it.0).filter(|it| !is_harmless(it)).peekable();
        if bundles.peek().is_none() {
            return Promises::to_caller(call.function_attributes.iter().chain(inherited));
        }
        let writes = bundles.any(|name| name != "deopt");
        let widen = |it: ModRef| ModRef { read: true, write: it.write || writes };
        let inherited =
            inherited.filter(|it| it.keyword() != "speculatable").map(|it| match allowed(it) {
                Some(all) => Attribute::Memory(MemoryEffects {
                    argument: widen(all.argument),
                    inaccessible: widen(all.inaccessible),
                    other: widen(all.other),
                    ..all
                }),
                None => it.clone(),
            });
        Promises::to_caller(
            Vec::from_iter(call.function_attributes.iter().cloned().chain(inherited)).iter(),
        )
    }

    /// Those of an operation that only computes.
    pub(crate) fn pure() -> Promises {
        Promises::new(
            ["readnone", "nounwind", "willreturn"].map(|it| Attribute::Word(it.into())).iter(),
        )
    }

    /// A `speculatable` callee has no effect but its result, whatever else is said of it.
    fn to_caller<'a>(stated: impl Iterator<Item = &'a Attribute> + Clone) -> Promises {
        let promises = Promises::new(stated.clone());
        if !promises.speculatable {
            return promises;
        }
        let harmless = ["readonly", "nounwind", "willreturn"].map(|it| Attribute::Word(it.into()));
        Promises::new(Vec::from_iter(stated.cloned().chain(harmless)).iter())
    }

    fn new<'a>(attributes: impl Iterator<Item = &'a Attribute> + Clone) -> Promises {
        let has = |name: &str| {
            attributes
                .clone()
                .any(|attribute| matches!(attribute, Attribute::Word(word) if word == name))
        };
        let both =
            |a: ModRef, b: ModRef| ModRef { read: a.read && b.read, write: a.write && b.write };
        let either =
            |a: ModRef, b: ModRef| ModRef { read: a.read || b.read, write: a.write || b.write };
        // `errno` counts as other memory, and the target's own state as inaccessible memory.
        let memory = attributes.clone().filter_map(allowed).fold(everywhere(ANY), |all, next| {
            MemoryEffects {
                argument: both(all.argument, next.argument),
                inaccessible: both(
                    all.inaccessible,
                    either(next.inaccessible, stated_target(&next)),
                ),
                other: both(all.other, either(next.other, next.errno)),
                ..all
            }
        });
        let writes = writes(memory);
        Promises {
            memory,
            never_returns: has("noreturn"),
            never_unwinds: has("nounwind"),
            // A function that must make progress and has no effect to make it with must end.
            always_ends: has("willreturn") || (has("mustprogress") && !writes),
            never_frees: has("nofree") || !writes,
            never_synchronizes: has("nosync"),
            never_recurses: has("norecurse"),
            never_calls_back: has("nocallback"),
            speculatable: has("speculatable"),
        }
    }

    /// Whether calls leave no trace but their results and the memory that the caller can see. Such
    /// calls may be reordered, merged and dropped.
    pub fn is_functional(&self) -> bool {
        !self.memory.inaccessible.write
    }

    /// Whether nothing that the callee learns can get out of it, except in its result.
    pub fn leaves_only_a_result(&self) -> bool {
        !self.writes() && self.never_unwinds && self.always_ends
    }

    /// Whether the callee might free an object that it may not write. The Reference leaves that open.
    pub fn may_free_unseen(&self) -> bool {
        self.memory.inaccessible.write && !self.memory.other.write && !self.never_frees
    }

    pub fn allows_only_arguments(&self) -> bool {
        [self.memory.inaccessible, self.memory.other] == [NONE; 2]
    }

    /// Whether this rules out something that `other` allows.
    pub(crate) fn is_stronger_than(&self, other: &Promises) -> bool {
        let words = |it: &Promises| {
            let limits = [it.memory.argument, it.memory.inaccessible, it.memory.other]
                .map(|it| [!it.read, !it.write]);
            let ends = [
                it.never_returns,
                it.never_unwinds,
                it.always_ends,
                it.never_frees,
                it.never_synchronizes,
            ];
            [
                limits.as_flattened(),
                &ends,
                &[it.never_recurses, it.never_calls_back, it.speculatable],
            ]
            .concat()
        };
        words(self).into_iter().zip(words(other)).any(|(own, other)| own && !other)
    }

    pub fn writes(&self) -> bool {
        writes(self.memory)
    }

    pub fn allows_any_memory(&self) -> bool {
        self.memory.argument == ANY && self.memory.other == ANY
    }
}
