//! Which pointers a callee can have. It knows the function's own objects, and pointers based on its
//! parameters, only once they have escaped.

use super::{OBJECT_BITS, Objects, Pointer, TAG_BITS, is_local, parts};
use crate::value::PROVENANCE_BITS;
use crate::world::Part;
use irlaw_smt::{Bits, Bool};
use rustc_hash::FxHashMap;

/// For each local and each pointer parameter so far, whether pointers to it are known.
#[derive(Clone, PartialEq)]
pub struct Reach<B> {
    /// With the numbers of their objects.
    pub locals: Vec<(u32, Bool<B>)>,
    /// In the order of their tags.
    pub tags: Vec<Bool<B>>,
}

impl<B: Bits> Reach<B> {
    /// Whether the object is a local that is known. Many in a row that are known alike are one range.
    fn has_local(&self, object: &B) -> Bool<B> {
        const LONG: usize = 4;
        let rows = self.locals.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1);
        let has = |row: &[(u32, Bool<B>)]| match row.len() < LONG {
            true => Bool::any(row.iter().map(|it| object.is(it.0.into()))),
            false => object.sub(&object.like(row[0].0.into())).is_below(row.len() as u64),
        };
        Bool::any(rows.filter(|row| !row[0].1.is_surely(false)).map(|row| row[0].1.and(&has(row))))
    }

    /// Whether the object is the caller's, or a local that is known.
    pub fn has(&self, object: &B) -> Bool<B> {
        let local = is_local(object);
        if local.is_surely(false) { Bool::yes() } else { self.has_local(object).or(&local.not()) }
    }

    pub(crate) fn has_tag(&self, tag: &B) -> Bool<B> {
        Bool::any(self.tags.iter().zip(1..).map(|(known, number)| known.and(&tag.is(number))))
    }

    /// Each provenance that may be known, and whether it is.
    pub(super) fn provenances(&self) -> impl Iterator<Item = (u64, &Bool<B>)> {
        let locals = self.locals.iter().map(|(number, known)| (u64::from(*number), known));
        locals.chain((1..).map(|tag| tag << OBJECT_BITS).zip(&self.tags))
    }

    /// The provenance of a pointer that a callee with this reach returns or writes. It is to a
    /// local, or based on a parameter, only if the callee knows such a pointer.
    pub(crate) fn any_provenance(&self, objects: &Objects<B>, input: impl Fn(Part, u32) -> B) -> B {
        let wish = input(Part::Object, OBJECT_BITS);
        let outside = wish.extract(0, OBJECT_BITS - 1).zext(OBJECT_BITS);
        let object = self.has_local(&wish).select(&wish, &outside);
        let mut tag = B::zero(TAG_BITS);
        let known = objects.parameters.iter().zip(&self.tags).filter(|it| !it.1.is_surely(false));
        for ((own, rules), known) in known {
            let passed = rules.passed.as_ref();
            let into_it = passed.map_or(Bool::yes(), |it| it.pointer.object.equals(&object));
            let is_wished = input(Part::Tag, TAG_BITS).equals(&own);
            tag = Bool::all([known.clone(), into_it, is_wished]).select(&own, &tag);
        }
        B::concat(&[object, tag])
    }
}

/// A pointer that was handed over, or stored in the object `holder`, under a condition.
#[derive(Clone, PartialEq)]
struct Escape<B> {
    when: Bool<B>,
    provenance: B,
    holder: Option<B>,
}

/// The escapes of a run so far.
#[derive(Clone)]
pub struct Escapes<B>(Vec<Escape<B>>);

impl<B> Default for Escapes<B> {
    fn default() -> Self {
        Escapes(Vec::new())
    }
}

impl<B: Bits> Escapes<B> {
    /// Whoever reaches `holder` has a pointer with this provenance. With no holder, anyone has.
    pub(crate) fn add(&mut self, when: Bool<B>, provenance: &B, holder: Option<B>) {
        let (object, tag) = parts(provenance);
        let is_secret = is_local(&object).or(&tag.is_nonzero()).and(&when);
        let escape = Escape { when, provenance: provenance.clone(), holder };
        if !is_secret.is_surely(false) && self.0.last() != Some(&escape) {
            self.0.push(escape);
        }
    }

    /// A callee may keep all that it could reach.
    pub(crate) fn add_all(&mut self, objects: &Objects<B>, path: &Bool<B>, reach: &Reach<B>) {
        let before = self.reach(objects, &[], &[]);
        for ((provenance, now), (_, before)) in reach.provenances().zip(before.provenances()) {
            if now != before {
                self.add(path.and(now), &B::int(PROVENANCE_BITS, provenance), None);
            }
        }
    }

    /// Whether any object holds a pointer that may not have escaped yet.
    pub(super) fn holds_secrets(&self) -> bool {
        self.0.iter().any(|escape| escape.holder.is_some())
    }

    /// Whether a local holds such a pointer.
    pub(super) fn is_held_by_local(&self) -> Bool<B> {
        Bool::any(self.0.iter().filter_map(|it| Some(it.when.and(&is_local(it.holder.as_ref()?)))))
    }

    /// After a copy, `to` holds the pointers that `from` held.
    pub(crate) fn note_copied(&mut self, when: &Bool<B>, from: &B, to: &B) {
        let copied = Vec::from_iter(self.0.iter().filter_map(|escape| {
            let is_there = escape.holder.as_ref()?.equals(from);
            Some((
                Bool::all([when.clone(), escape.when.clone(), is_there]),
                escape.provenance.clone(),
            ))
        }));
        copied.into_iter().for_each(|(when, it)| self.add(when, &it, Some(to.clone())));
    }

    /// What can be reached with the pointers that have escaped, with the provenances in `given`,
    /// and with the pointers that are stored in the objects of `readable`.
    pub fn reach(
        &self,
        objects: &Objects<B>,
        given: &[(Bool<B>, B)],
        readable: &[(Bool<B>, Pointer<B>)],
    ) -> Reach<B> {
        let reach_of = |known: &[(Bool<B>, (B, B))]| {
            let any = |test: &dyn Fn(&(B, B)) -> Bool<B>| {
                Bool::any(known.iter().map(|(when, pointer)| when.and(&test(pointer))))
            };
            let (mut by_number, mut others) =
                (FxHashMap::<u64, Vec<Bool<B>>>::default(), Vec::new());
            for (when, (object, _)) in known {
                match object.known().and_then(|it| it.to_u64()) {
                    Some(number) => by_number.entry(number).or_default().push(when.clone()),
                    None => others.push((when, object)),
                }
            }
            let local = |number: u32| {
                let named = by_number.get(&number.into()).into_iter().flatten().cloned();
                (
                    number,
                    Bool::any(
                        named.chain(others.iter().map(|it| it.0.and(&it.1.is(number.into())))),
                    ),
                )
            };
            let tags = objects.parameters.iter().map(|(tag, _)| any(&|it| it.1.equals(&tag)));
            Reach {
                locals: objects.locals.iter().map(|it| local(it.number)).collect(),
                tags: tags.collect(),
            }
        };
        let mut reach = reach_of(&[]);
        // Each round follows one more pointer that is stored in a local.
        for _ in 0..=objects.locals.len() {
            let is_open = |holder: &B| {
                let reads = readable.iter().map(|(reads, it)| reads.and(&it.object.equals(holder)));
                Bool::any(reads).or(&reach.has(holder)).and(&objects.is_freed(holder).not())
            };
            let found = self.0.iter().map(|escape| {
                let open = escape.holder.as_ref().map_or(Bool::yes(), is_open);
                (escape.when.and(&open), escape.provenance.clone())
            });
            let known = found.chain(given.iter().cloned()).filter(|it| !it.0.is_surely(false));
            let next = reach_of(&Vec::from_iter(known.map(|(when, it)| (when, parts(&it)))));
            if std::mem::replace(&mut reach, next) == reach {
                break;
            }
        }
        reach
    }
}
