//! Whether a pass, or a pipeline, kept what each loop's hints asked for.
//!
//! Each [step](step) matches the loops of two modules, looks for [signs](signs) of transformations,
//! and holds each heir's hints against what it is owed. A *lineage* is a loop with all that come
//! from it, and a *track* is one loop of the latest module.

mod explain;
mod item;
mod lineage;
mod report;
mod shape;
mod signs;
mod step;

use super::loops::Place;
use super::matching::{Origin, Stage};
use irlaw_ir::Module;
use irlaw_spec::hints::Dialect;
use item::Item;
use lineage::{Event, Lineage, Track};
pub use report::{Birth, Fate, Heir, HintAudit, LoopAudit, Modes, Scene};
use step::Step;

pub struct Audit {
    dialect: Dialect,
    lineages: Vec<Lineage>,
    tracks: Vec<Track>,
    /// The hints of each loop that is no more, and its lineage. They may linger on its branches.
    lingering: Vec<(Item, usize)>,
    steps: usize,
}

impl Audit {
    pub fn new(first: &Module, dialect: Dialect) -> Audit {
        let stage = Stage::new(first);
        let mut audit = Audit {
            dialect,
            lineages: Vec::new(),
            tracks: Vec::new(),
            lingering: Vec::new(),
            steps: 0,
        };
        for (found, items) in stage.loops.iter().zip(step::items_of(&stage)) {
            let track = audit.begin(found.place(first), Birth::Original, items);
            audit.tracks.push(track);
        }
        audit
    }

    fn begin(&mut self, place: Place, birth: Birth, items: Vec<Item>) -> Track {
        self.lineages.push(Lineage::new(place.clone(), birth, items.clone()));
        Track::new(self.lineages.len() - 1, place, items)
    }

    /// Goes on from `before`, which is the latest module so far, to `after`. `pass` names the one
    /// pass in between. If that did something wrong, the result is the number of the step.
    pub fn step(&mut self, before: &Module, after: &Module, pass: Option<&str>) -> Option<usize> {
        let stages = [before, after].map(Stage::new);
        let step = Step::new(stages.each_ref(), self.dialect, pass);
        let (earlier, number) = (std::mem::take(&mut self.tracks), self.steps);
        let scene = |place| Scene { step: number, pass: pass.map(str::to_owned), place };
        self.tracks = (0..stages[1].loops.len())
            .map(|heir| {
                self.follow(&step, &earlier, heir, scene(stages[1].loops[heir].place(after)))
            })
            .collect();
        let mut is_faulty = self.tracks.iter().any(|it| it.has_fault_in(number));
        for (origin, mut track) in earlier.into_iter().enumerate() {
            let scene = scene(track.place.clone());
            if step.matching.is_doubtful[origin] {
                self.lineages[track.lineage].doubt.get_or_insert(scene.clone());
            }
            if step.matching.heirs[origin].is_empty() {
                if let Some(ending) = step.forbidden_ending(self.dialect, origin) {
                    track.events.push((Event::Overridden(ending), scene.clone()));
                    is_faulty = true;
                }
                track.end(scene, step.endings[origin]);
                self.lingering.extend(track.items.iter().map(|it| (it.clone(), track.lineage)));
                self.lineages[track.lineage].events.append(&mut track.events);
            }
        }
        self.steps += 1;
        is_faulty.then_some(number)
    }

    /// The track of the later loop `heir`.
    fn follow(&mut self, step: &Step, earlier: &[Track], heir: usize, scene: Scene) -> Track {
        let (items, explanation) = (step.items[1][heir].clone(), &step.explanations[heir]);
        let (place, origin) = (scene.place.clone(), &step.matching.origins[heir]);
        let mut track = match origin {
            Origin::Loop(origin, evidence) => earlier[*origin].heir(place, items, *evidence),
            Origin::New => self.begin(place, Birth::New, items),
            Origin::Unknown(rivals) => {
                let rivals = rivals.iter().map(|it| earlier[*it].place.clone()).collect();
                return self.begin(place, Birth::Unmatched(rivals), items);
            }
        };
        let extra = explanation.extra.iter().filter(|it| !track.regains(it));
        let extra = Vec::from_iter(extra);
        let leaks = extra.into_iter().filter_map(|item| {
            let from = self.source_of(step, earlier, heir, item)?;
            Some(Event::Leaked(item.clone(), self.lineages[from].place.clone()))
        });
        track.record(explanation, leaks, &scene);
        track
    }

    /// The lineage from which `item` has leaked to the later loop `heir`. A hint that no loop had
    /// is the pass's own.
    fn source_of(&self, step: &Step, earlier: &[Track], heir: usize, item: &Item) -> Option<usize> {
        let origin = step.matching.origins[heir].known();
        if let Some(origin) =
            origin.filter(|it| step.was_hidden(*it, item) && !earlier[*it].items.contains(item))
        {
            let is_near = |lineage: usize| {
                lineage != earlier[origin].lineage
                    && self.lineages[lineage].place.function
                        == self.lineages[earlier[origin].lineage].place.function
            };
            return self.lingering.iter().rfind(|it| it.0 == *item && is_near(it.1)).map(|it| it.1);
        }
        let relatives = step.matching.relatives[heir].iter().copied();
        let holders = origin
            .into_iter()
            .chain(relatives)
            .filter(|at| earlier[*at].items.iter().any(|it| it.offers(item)));
        // A loop that is gone is the likeliest, and then the nearest.
        let distance =
            |at: &usize| (!step.matching.heirs[*at].is_empty(), at.abs_diff(origin.unwrap_or(0)));
        holders.min_by_key(distance).map(|at| earlier[at].lineage)
    }

    /// One for each loop of the first module, and then for each that came from none of them.
    pub fn report(&self) -> Vec<LoopAudit> {
        let mut tracks = vec![Vec::new(); self.lineages.len()];
        self.tracks.iter().for_each(|track| tracks[track.lineage].push(track));
        self.lineages
            .iter()
            .zip(tracks)
            .map(|(it, tracks)| it.report(&tracks, self.dialect))
            .collect()
    }
}

/// The audit of one step.
pub fn audit(
    before: &Module,
    after: &Module,
    dialect: Dialect,
    pass: Option<&str>,
) -> Vec<LoopAudit> {
    let mut audit = Audit::new(before, dialect);
    audit.step(before, after, pass);
    audit.report()
}
