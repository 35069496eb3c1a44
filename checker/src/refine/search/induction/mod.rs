//! Looks for a proof by induction. It follows the target from its entry, and makes a cut at each loop
//! header once all legs to it from outside are known. The relation there is a guess. Where a leg does
//! not keep some part of it, that part is *banned*, and the cut is made again.

mod candidates;
mod counting;
mod describe;
mod entry;
mod facts;
mod flags;
mod foresight;
mod forms;
mod free;
mod lengths;
mod masks;
mod pace;
mod pairing;
mod probe;
mod template;

use super::{Finding, decide};
use crate::refine::encode::Spot;
use crate::refine::kernel::induction::{Closed, Departure, Induction, Leg, Obstacle, Subject};
use crate::refine::kernel::{Holds, Question};
use crate::refine::{Fault, Reason, Side};
use irlaw_ir::BlockId;
use irlaw_smt::Term;
use irlaw_smt::solver::Stop;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;
use template::{Guess, Template};

/// How often one cut may be made.
const MOST_ROUNDS: usize = 24;

pub struct Found {
    pub holds: Holds,
    /// Whether the source is undefined on every input.
    pub is_vacuous: bool,
    /// Each cut with its relation, in words.
    pub relations: Vec<String>,
}

/// A leg that leads to a header.
struct Arrival<'i> {
    leg: Leg<'i>,
    from: Option<Rc<Template>>,
    /// How many turns the source's loop has made, in 64 bits.
    turn: Term,
}

/// Why the search goes back.
enum Setback {
    /// The cut at this header has to be made again, without these guesses.
    Ban(BlockId, Vec<Guess>),
    /// A goal of no relation fails, on a leg from this header.
    Fails(Option<BlockId>, String),
    Obstacle(Obstacle),
}

impl From<Obstacle> for Setback {
    fn from(obstacle: Obstacle) -> Setback {
        Setback::Obstacle(obstacle)
    }
}

/// The legs to headers that have no cut yet, by the header and the source's block.
type Waiting<'i> = BTreeMap<(BlockId, BlockId), Vec<Rc<Arrival<'i>>>>;

struct Search<'s, 'i> {
    kernel: &'s Induction<'i>,
    count: &'s dyn Fn(&Question),
    banned: FxHashSet<(BlockId, Guess)>,
    /// The cuts of the loops around the place where the search is.
    open: Vec<Rc<Template>>,
    waiting: Waiting<'i>,
    closed: Vec<Closed>,
    relations: Vec<String>,
    is_vacuous: bool,
}

/// `count` is shown each question.
pub fn prove(kernel: &Induction, count: &dyn Fn(&Question)) -> Result<Found, Obstacle> {
    let (banned, open, waiting, closed, relations) = Default::default();
    let mut search =
        Search { kernel, count, banned, open, waiting, closed, relations, is_vacuous: true };
    let entry = kernel.entry();
    let departure = kernel.depart(&entry, 0)?;
    match search.follow(&departure, None).and_then(|()| search.cut_within(None)) {
        Ok(()) => {}
        Err(Setback::Obstacle(obstacle)) => return Err(obstacle),
        Err(Setback::Fails(_, what)) => return Err(Obstacle::Beyond(what)),
        Err(Setback::Ban(..)) => return Err(Obstacle::Beyond("no relation holds".into())),
    }
    let holds = kernel.finish(&entry, &search.closed)?;
    Ok(Found { holds, is_vacuous: search.is_vacuous, relations: search.relations })
}

impl<'i> Search<'_, 'i> {
    /// Makes the cuts that wait inside a loop of the target, or all.
    fn cut_within(&mut self, index: Option<usize>) -> Result<(), Setback> {
        let outline = self.kernel.outline(Side::Tgt);
        let is_inside = |it: &(BlockId, BlockId)| {
            index.is_none_or(|index| outline.cfg().loop_contains(index, it.0))
        };
        while let Some(blocks) =
            self.waiting.keys().copied().filter(is_inside).min_by_key(|it| outline.rank(it.0))
        {
            let arrivals = self.waiting.remove(&blocks).unwrap_or_default();
            self.cut_until_kept(blocks, &arrivals)?;
        }
        Ok(())
    }

    fn cut_until_kept(
        &mut self,
        blocks: (BlockId, BlockId),
        arrivals: &[Rc<Arrival<'i>>],
    ) -> Result<(), Setback> {
        let before =
            (self.waiting.clone(), self.open.len(), self.closed.len(), self.relations.len());
        let mut first_failure = None;
        for _ in 0..MOST_ROUNDS {
            let template = Rc::new(Template::new(self, blocks, arrivals)?);
            let guesses = match self.cut(&template, arrivals) {
                Err(Setback::Ban(header, guesses)) if header == blocks.0 => guesses,
                Err(Setback::Fails(header, what)) if header == Some(blocks.0) => {
                    first_failure.get_or_insert(what);
                    template.doubtful.iter().copied().take(1).collect()
                }
                result => return result,
            };
            let count = self.banned.len();
            self.banned.extend(guesses.into_iter().map(|it| (blocks.0, it)));
            if self.banned.len() == count {
                break;
            }
            self.waiting = before.0.clone();
            self.open.truncate(before.1);
            self.closed.truncate(before.2);
            self.relations.truncate(before.3);
        }
        let name = &self.kernel.outline(Side::Tgt).body.blocks[blocks.0.index()].name;
        let what = first_failure.unwrap_or_else(|| "no relation is kept".into());
        Err(Obstacle::Beyond(format!("{what}, at %{name} of the target")).into())
    }

    /// Closes the legs to a new cut, and all that follow inside its loop.
    fn cut(
        &mut self,
        template: &Rc<Template>,
        arrivals: &[Rc<Arrival<'i>>],
    ) -> Result<(), Setback> {
        self.relations.push(describe::relation(self.kernel, template));
        for arrival in arrivals {
            self.meet(
                &arrival.leg,
                template,
                &template.witnesses(&arrival.leg, template.counter.on_entry(arrival))?,
            )?;
        }
        self.open.push(template.clone());
        self.follow(&self.kernel.depart(&template.cut, template.turns_to_learn)?, Some(template))?;
        self.cut_within(self.kernel.outline(Side::Tgt).cfg().loop_of(template.header))?;
        self.open.pop();
        Ok(())
    }

    /// Goes through the cases of a departure.
    fn follow(
        &mut self,
        departure: &Rc<Departure<'i>>,
        from: Option<&Rc<Template>>,
    ) -> Result<(), Setback> {
        for case in lengths::cases(self.kernel, departure, from.map(Rc::as_ref)) {
            match (!case.0.is_empty()).then(|| self.kernel.rule_out(departure, &case.0)).flatten() {
                Some(closed) => self.closed.push(closed),
                None => self.follow_ways(departure, case, from)?,
            }
        }
        Ok(())
    }

    /// Goes through the ways that the target may take in one case, with the back edges first.
    fn follow_ways(
        &mut self,
        departure: &Rc<Departure<'i>>,
        (mut others, length): lengths::Case,
        from: Option<&Rc<Template>>,
    ) -> Result<(), Setback> {
        let enclosing = |header: BlockId| self.open.iter().find(|it| it.header == header).cloned();
        let stops = departure.target().stops.iter().map(|it| (it, enclosing(it.point.block)));
        let mut stops = Vec::from_iter(stops);
        stops.sort_by_key(|it| it.1.is_none());
        for (stop, back_to) in stops {
            let case = [&others[..], &[stop.path.bits()]].concat();
            others.push(stop.path.not().bits());
            if let Some(closed) = self.kernel.rule_out(departure, &case) {
                self.closed.push(closed);
            } else if let Some(template) = back_to {
                let length = length.filter(|_| from.is_some_and(|it| Rc::ptr_eq(it, &template)));
                let leg =
                    pairing::back_edge(self.kernel, departure, (&case, length), (from, &template))?;
                self.meet(
                    &leg,
                    &template,
                    &template.witnesses(&leg, template.counter.next(length))?,
                )?;
            } else {
                let arrival =
                    pairing::arrival(self.kernel, departure, (&case, stop.point.block), from)?;
                self.is_vacuous &= arrival.leg.known().refutes(irlaw_smt::Bool::yes());
                let block = arrival.leg.stops()?[0].point.block;
                self.waiting.entry((stop.point.block, block)).or_default().push(Rc::new(arrival));
            }
        }
        self.end(departure, others, from)
    }

    /// Closes the case in which the target ends.
    fn end(
        &mut self,
        departure: &Rc<Departure<'i>>,
        mut case: Vec<Term>,
        from: Option<&Rc<Template>>,
    ) -> Result<(), Setback> {
        let mut attempt = |case: &[Term]| match self.kernel.rule_out(departure, case) {
            Some(closed) => {
                self.closed.push(closed);
                Ok(None)
            }
            None => pairing::ending(self.kernel, departure, case, from).map(Some),
        };
        let Some(whole) = attempt(&case)? else { return Ok(()) };
        let turns = pairing::open_turns(self.kernel, &whole, from);
        if turns.is_empty() {
            return self.close_ending(&whole, from);
        }
        let mut legs = Vec::new();
        for goes_on in turns {
            legs.extend(attempt(&[&case[..], &[goes_on.not().bits()]].concat())?);
            case.push(goes_on.bits());
        }
        legs.extend(attempt(&case)?);
        legs.iter().try_for_each(|leg| self.close_ending(leg, from))
    }

    fn close_ending(&mut self, leg: &Leg<'i>, from: Option<&Rc<Template>>) -> Result<(), Setback> {
        self.is_vacuous &= leg.known().refutes(irlaw_smt::Bool::yes());
        let header = from.map(|it| it.header);
        let closed = self
            .kernel
            .end(leg, &mut |question, _| close(question, self.count, header, |_| None))?;
        self.closed.push(closed);
        Ok(())
    }

    fn meet(
        &mut self,
        leg: &Leg<'i>,
        template: &Template,
        witnesses: &[Term],
    ) -> Result<(), Setback> {
        let broken = template.plainly_broken(self.kernel, leg, witnesses)?;
        if !broken.is_empty() {
            return Err(Setback::Ban(template.header, broken));
        }
        let header = self.open.last().map(|it| it.header);
        let mut prove = |question: &Question, subjects: &[Subject]| {
            close(question, self.count, header, |goals| {
                let guess = |it: &usize| {
                    let goal = &question.encoding.goals[*it];
                    let Spot::Result(at) = goal.spot else { return None };
                    template.guess_behind(subjects[at], goal.fault)
                };
                let guesses = Vec::from_iter(goals.iter().filter_map(guess));
                (!guesses.is_empty()).then_some(Setback::Ban(template.header, guesses))
            })
        };
        self.closed.push(self.kernel.meet(leg, (&template.cut, witnesses), &mut prove)?);
        Ok(())
    }
}

/// Proves a leg from `header`. `blame` is given the goals that fail.
fn close(
    question: &Question,
    count: &dyn Fn(&Question),
    header: Option<BlockId>,
    blame: impl FnOnce(&[usize]) -> Option<Setback>,
) -> Result<Holds, Setback> {
    count(question);
    match decide(question, &[]) {
        Finding::Holds(holds, _) => Ok(holds),
        Finding::Fails(witnesses) => {
            let goals = witnesses.first().map_or(&[][..], |it| &it.goals);
            let what = match goals
                .first()
                .map(|it| &question.encoding.goals[*it])
                .map(|it| (it.fault, &it.spot))
            {
                Some((Fault::Undefined, _)) => "that the target is defined",
                Some((_, Spot::Memory(_) | Spot::Stored(_))) => "that memory agrees",
                Some((_, Spot::Result(_))) => "that the values agree",
                Some((_, Spot::Call(..))) => "that the calls agree",
                _ => "that both sides go the same way",
            };
            Err(blame(goals).unwrap_or(Setback::Fails(
                header,
                format!("no relation was found that shows {what}"),
            )))
        }
        Finding::Unmodelled(..) => Err(Obstacle::NotModelled(None).into()),
        Finding::Stuck(Reason::Stopped(Stop::Timeout | Stop::TooLarge)) => {
            Err(Obstacle::Interrupted.into())
        }
        Finding::Stuck(reason) => Err(Obstacle::Beyond(reason.to_string()).into()),
    }
}
