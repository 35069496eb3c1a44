//! What has happened to a loop and its heirs so far, and the fate of each hint that follows from it.

use super::explain::Explanation;
use super::item::{Item, hints};
use super::report::{Birth, Fate, Heir, HintAudit, LoopAudit, Modes, Scene};
use crate::hints::loops::Place;
use crate::hints::matching::Evidence;
use crate::hints::text::short;
use irlaw_spec::hints::{Dialect, Product, Transformation, read};

#[derive(Clone, PartialEq)]
pub(super) enum Event {
    Gone(Item),
    Consumed(Item),
    Dropped(Item),
    Unmarked(&'static str),
    /// With the loop that it comes from.
    Leaked(Item, Place),
    Overridden(Transformation),
}

#[derive(Clone)]
pub(super) struct Track {
    pub lineage: usize,
    pub place: Place,
    pub items: Vec<Item>,
    pub events: Vec<(Event, Scene)>,
    products: Vec<Product>,
    done: Vec<Transformation>,
    evidence: Evidence,
}

impl Track {
    pub fn new(lineage: usize, place: Place, items: Vec<Item>) -> Track {
        let (events, products, done) = Default::default();
        Track { lineage, place, items, events, products, done, evidence: Evidence::SameCode }
    }

    pub fn heir(&self, place: Place, items: Vec<Item>, evidence: Evidence) -> Track {
        Track { place, items, evidence: evidence.max(self.evidence), ..self.clone() }
    }

    /// Whether an earlier step dropped `item`. Then that is forgiven: a pass may hide an ID that
    /// the next one brings back.
    pub fn regains(&mut self, item: &Item) -> bool {
        let count = self.events.len();
        self.events.retain(|it| !matches!(&it.0, Event::Dropped(dropped) if dropped == item));
        self.events.len() < count
    }

    pub fn record(
        &mut self,
        explanation: &Explanation,
        leaks: impl Iterator<Item = Event>,
        scene: &Scene,
    ) {
        let Explanation { products, overridden, done, consumed, missing, missing_marks, .. } =
            explanation;
        let events = consumed.iter().cloned().map(Event::Consumed);
        let events = events.chain(missing.iter().cloned().map(Event::Dropped)).chain(leaks);
        let events = events.chain(missing_marks.iter().copied().map(Event::Unmarked));
        let events = events.chain(overridden.iter().copied().map(Event::Overridden));
        self.events.extend(events.map(|event| (event, scene.clone())));
        self.products.extend(products);
        self.done.extend(done);
    }

    pub fn has_fault_in(&self, step: usize) -> bool {
        let is_fault = |event: &Event| !matches!(event, Event::Gone(_) | Event::Consumed(_));
        self.events.iter().any(|it| it.1.step == step && is_fault(&it.0))
    }

    /// The loop is no more. The transformation that is its `ending` consumes its own hints.
    pub fn end(&mut self, scene: Scene, ending: Option<Transformation>) {
        let event =
            |item: &Item| match ending.is_some_and(|it| Product::main(it).consumes(&item.name)) {
                true => Event::Consumed(item.clone()),
                false => Event::Gone(item.clone()),
            };
        self.events.extend(self.items.iter().map(|item| (event(item), scene.clone())));
    }

    fn report(&self, dialect: Dialect) -> Heir {
        let is_missed = |it: &Transformation| {
            it.is_forced(dialect, &hints(&self.items)).is_surely(true) && !self.done.contains(it)
        };
        Heir {
            place: self.place.clone(),
            modes: modes(dialect, &self.items),
            hints: self.items.iter().map(|it| it.text.clone()).collect(),
            products: self.products.clone(),
            evidence: self.evidence,
            missed: Transformation::ALL.into_iter().filter(is_missed).collect(),
        }
    }
}

fn modes(dialect: Dialect, items: &[Item]) -> Modes {
    Transformation::ALL.map(|it| read(dialect, &hints(items), it.mode()).known(it.mode()))
}

pub(super) struct Lineage {
    pub place: Place,
    birth: Birth,
    items: Vec<Item>,
    /// Those of the tracks that have ended.
    pub events: Vec<(Event, Scene)>,
    /// The first step after which a loop of unknown origin may belong here.
    pub doubt: Option<Scene>,
}

impl Lineage {
    pub fn new(place: Place, birth: Birth, items: Vec<Item>) -> Lineage {
        Lineage { place, birth, items, events: Vec::new(), doubt: None }
    }

    pub fn report(&self, tracks: &[&Track], dialect: Dialect) -> LoopAudit {
        let mut events =
            Vec::from_iter(self.events.iter().chain(tracks.iter().flat_map(|it| &it.events)));
        events.sort_by_key(|it| it.1.step);
        let original = if self.birth == Birth::Original { &self.items[..] } else { &[] };
        let mut hints =
            Vec::from_iter(original.iter().map(|item| self.fate_of(item, &events, tracks)));
        let mut overridden = Vec::<(Transformation, Scene)>::new();
        for (event, scene) in events {
            let (hint, fate, from) = match event {
                Event::Dropped(item) if !original.contains(item) => {
                    (&*item.text, Fate::Dropped, None)
                }
                Event::Unmarked(mark) => (short(mark), Fate::Dropped, None),
                Event::Leaked(item, from) => (&*item.text, Fate::Leaked, Some(from.clone())),
                Event::Overridden(it) if overridden.iter().all(|seen| seen.0 != *it) => {
                    overridden.push((*it, scene.clone()));
                    continue;
                }
                _ => continue,
            };
            if hints.iter().all(|it| it.hint != hint || it.fate != fate) {
                hints.push(HintAudit {
                    hint: hint.to_owned(),
                    fate,
                    scene: Some(scene.clone()),
                    from,
                    is_original: false,
                });
            }
        }
        LoopAudit {
            place: self.place.clone(),
            birth: self.birth.clone(),
            modes: modes(dialect, &self.items),
            hints,
            heirs: tracks.iter().map(|it| it.report(dialect)).collect(),
            overridden,
            is_matched: self.doubt.is_none() && !matches!(self.birth, Birth::Unmatched(_)),
        }
    }

    fn fate_of(&self, item: &Item, events: &[&(Event, Scene)], tracks: &[&Track]) -> HintAudit {
        let happened = events.iter().filter_map(|(event, scene)| match event {
            Event::Gone(it) if it == item => Some((Fate::Gone, Some(scene))),
            Event::Consumed(it) if it == item => Some((Fate::Consumed, Some(scene))),
            Event::Dropped(it) if it == item => Some((Fate::Dropped, Some(scene))),
            _ => None,
        });
        let kept = tracks.iter().any(|it| it.items.contains(item)).then_some((Fate::Kept, None));
        let doubt = self.doubt.as_ref().map(|scene| (Fate::Unmatched, Some(scene)));
        // Of equal fates, the earliest is told.
        let all = happened.chain(kept).chain(doubt).rev();
        let (fate, scene) = all.max_by_key(|it| it.0).unwrap_or((Fate::Gone, None));
        HintAudit {
            hint: item.text.clone(),
            fate,
            scene: scene.cloned(),
            from: None,
            is_original: true,
        }
    }
}
