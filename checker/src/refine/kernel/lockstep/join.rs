//! A *junction* is a place of both sides that several trails lead to. Variables that are the same on
//! each trail keep their expression there. The others fall into *classes*, each of which is one new
//! leaf: on each trail, that is the value of a member, of the target if there is one.
//!
//! A trail that arrives after the walk has gone on, as from a loop's back edge, must fit what was
//! taken to hold. If it does not, the junction gets finer [`Advice`] for the next round.

use super::code::{Code, Use, Variable};
use super::graph::{Id, Ids, Leaf, Node};
use super::lemma::{Facts, Lemmas};
use super::recall::Recall;
use super::walk::State;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// A class of the source alone is held against so many of the target's.
const MOST_PARTNERS: usize = 12;

/// A side's index, and a variable of it.
type Member = (usize, Variable);

#[derive(Default)]
pub struct Advice {
    /// A variable with a colour changes, and shares its class only with those of the same colour.
    colours: FxHashMap<Member, usize>,
    forgets_recall: bool,
    forgets_facts: bool,
}

struct Class {
    /// The one that gives the leaf its value comes first.
    members: Vec<Member>,
    colour: Option<usize>,
    /// The first member's value on each trail.
    values: SmallVec<[Id; 2]>,
}

impl Class {
    fn changes(&self) -> bool {
        self.colour.is_some() || self.values.iter().any(|it| *it != self.values[0])
    }

    fn has_side(&self, side: usize) -> bool {
        self.members.iter().any(|it| it.0 == side)
    }

    /// Whether a member of this side is more than a function of other variables.
    fn is_anchored(&self, side: usize, sides: &[Code; 2]) -> bool {
        self.members.iter().any(|it| it.0 == side && !sides[side].is_pure(it.1))
    }
}

pub struct Junction {
    pub state: State,
    /// The members of each class that is a leaf, and the variables that keep their expression.
    classes: Vec<Vec<Member>>,
    kept: Vec<Member>,
}

fn value(state: &State, (side, variable): Member) -> Option<Id> {
    state.values[side].get(&variable).copied()
}

/// The variables that all `states` have. Those of a class are the same in each state, but for members
/// of the source, which the first member refines.
fn classes(
    states: &[&State],
    advice: &Advice,
    sides: &[Code; 2],
    lemmas: &mut Lemmas,
) -> Vec<Class> {
    let mut members = Vec::from_iter(
        (0..2).flat_map(|side| states[0].values[side].keys().map(move |it| (side, *it))),
    );
    members.sort_unstable_by_key(|it| (std::cmp::Reverse(it.0), it.1));
    let (mut classes, mut index) = (Vec::<Class>::new(), FxHashMap::default());
    for member in members {
        let Some(values): Option<SmallVec<[Id; 2]>> =
            states.iter().map(|it| value(it, member)).collect()
        else {
            continue;
        };
        let colour = advice.colours.get(&member).copied();
        let at = *index.entry((colour, values.clone())).or_insert(classes.len());
        if at == classes.len() {
            classes.push(Class { members: Vec::new(), colour, values });
        }
        classes[at].members.push(member);
    }
    let targets = classes.iter().take_while(|it| it.has_side(1)).count();
    for at in targets..classes.len() {
        let own = &classes[at];
        if !own.changes() {
            continue;
        }
        let is_anchored = own.is_anchored(0, sides);
        let is_leaf = |id: &Id| matches!(lemmas.graph.node(*id), Node::Leaf(_));
        let is_likely = |other: &Class| {
            other.colour == own.colour
                && lemmas.graph.ty(other.values[0]) == lemmas.graph.ty(own.values[0])
                && (is_anchored || other.is_anchored(1, sides) && !other.has_side(0))
                && (!other.has_side(0) || own.values.iter().zip(&other.values).any(|(a, b)| a == b))
                && own
                    .values
                    .iter()
                    .zip(&other.values)
                    .all(|(a, b)| a == b || !is_leaf(a) || !is_leaf(b))
        };
        let mut partners = Vec::from_iter((0..targets).filter(|it| is_likely(&classes[*it])));
        partners.sort_by_key(|it| {
            (classes[*it].has_side(0), !classes[*it].changes(), std::cmp::Reverse(*it))
        });
        let partner = partners.into_iter().take(MOST_PARTNERS).find(|other| {
            let mut pairs = own.values.iter().zip(&classes[*other].values).zip(states);
            pairs.all(|((old, new), state)| lemmas.refines(*old, *new, state.facts))
        });
        if let Some(partner) = partner {
            let members = std::mem::take(&mut classes[at].members);
            classes[partner].members.extend(members);
        }
    }
    classes.retain(|it| !it.members.is_empty());
    classes
}

/// The expression of a pure value that is there, from those of its operands.
fn computed(
    code: &Code,
    state: &State,
    (side, variable): Member,
    lemmas: &mut Lemmas,
) -> Option<Id> {
    let (at, here) = (code.definition(variable)?, state.at[side]);
    let [own, block] = [at, here].map(|it| code.lines[it].block);
    let dominates = if own == block { at < here } else { code.cfg.dominates(own, block) };
    let operand = |it: &Use| match it {
        Use::Variable(variable) => value(state, (side, *variable)),
        Use::Constant(id) => Some(*id),
    };
    let operands: Ids = code.lines[at].operands.iter().map(operand).collect::<Option<_>>()?;
    let form = code.lines[at].form.filter(|_| dominates && code.is_pure(variable))?;
    Some(lemmas.graph.apply(form, operands))
}

impl Junction {
    pub fn of(
        arrivals: &[State],
        advice: &Advice,
        sides: &[Code; 2],
        lemmas: &mut Lemmas,
    ) -> Junction {
        let (first, arrivals) = (&arrivals[0], Vec::from_iter(arrivals));
        let facts = arrivals.iter().fold(first.facts, |all, it| lemmas.common(all, it.facts));
        let mut recall =
            if advice.forgets_recall { Recall::default() } else { first.recall.clone() };
        recall.0.retain(|entry| arrivals[1..].iter().all(|it| it.recall.0.contains(entry)));
        let facts = if advice.forgets_facts { Facts::default() } else { facts };
        let state =
            State { values: Default::default(), facts, recall, has_joined: false, ..*first };
        let mut junction = Junction { state, classes: Vec::new(), kept: Vec::new() };
        // A class of pure values, or the pure members of one side's, are better computed again.
        let mut pure = BTreeMap::new();
        for class in classes(&arrivals, advice, sides, lemmas) {
            let is_shared = class.has_side(0) && class.has_side(1);
            if !class.changes() {
                junction.set(&class.members, class.values[0]);
                junction.kept.extend(class.members);
            } else if (0..2).any(|side| class.is_anchored(side, sides)) {
                junction.add_class(class, lemmas);
            } else {
                let (side, variable) = class.members[0];
                let rank = sides[side]
                    .definition(variable)
                    .map(|at| (sides[side].ranks[sides[side].lines[at].block.index()], at));
                pure.insert((!is_shared, side, rank), class);
            }
        }
        let mut waiting = Vec::from_iter(pure.into_values());
        // An operand may come later in that order, so those that lack one get another turn.
        loop {
            let before = waiting.len();
            waiting.retain(|class| {
                let again = |it: &Member| computed(&sides[it.0], &junction.state, *it, lemmas);
                let Some(values): Option<Vec<Id>> = class.members.iter().map(again).collect()
                else {
                    return true;
                };
                let is_alike = values.iter().all(|it| *it == values[0])
                    || !class.has_side(0)
                    || !class.has_side(1);
                for (member, value) in class.members.iter().zip(values).filter(|_| is_alike) {
                    junction.set(&[*member], value);
                }
                !is_alike
            });
            if waiting.is_empty() {
                return junction;
            } else if waiting.len() == before {
                junction.add_class(waiting.remove(0), lemmas);
            }
        }
    }

    fn set(&mut self, members: &[Member], value: Id) {
        members.iter().for_each(|it| _ = self.state.values[it.0].insert(it.1, value));
    }

    fn add_class(&mut self, class: Class, lemmas: &mut Lemmas) {
        let ty = lemmas.graph.ty(class.values[0]).clone();
        self.set(&class.members, lemmas.graph.leaf(&ty, Leaf::default()));
        self.classes.push(class.members);
    }

    /// Whether a trail that comes late fits. If it does not, `advice` learns from it.
    pub fn admits(
        &self,
        late: &State,
        advice: &mut Advice,
        sides: &[Code; 2],
        lemmas: &mut Lemmas,
    ) -> bool {
        let keeps_facts = lemmas.common(self.state.facts, late.facts) == self.state.facts;
        let keeps_recall = self.state.recall.0.iter().all(|it| late.recall.0.contains(it));
        let keeps_values = self.kept.iter().all(|it| value(late, *it) == value(&self.state, *it))
            && self.classes.iter().all(|members| {
                let Some(first) = value(late, members[0]) else { return false };
                members.iter().all(|it| {
                    value(late, *it).is_some_and(|own| {
                        own == first || it.0 == 0 && lemmas.refines(own, first, late.facts)
                    })
                })
            });
        advice.forgets_facts |= !keeps_facts;
        advice.forgets_recall |= !keeps_recall;
        if !keeps_values {
            let classes = classes(&[&self.state, late], advice, sides, lemmas);
            let changing = classes.into_iter().filter(Class::changes).enumerate();
            advice.colours = changing
                .flat_map(|(colour, it)| it.members.into_iter().map(move |it| (it, colour)))
                .collect();
        }
        keeps_facts && keeps_recall && keeps_values
    }
}
