//! The order in which blocks run: each comes after all that can lead to it, with each turn of a loop
//! as a copy of its own.

use irlaw_ir::{BlockId, Body, Cfg, Function};
use irlaw_spec::fault::{Result, unsupported};
use smallvec::SmallVec;

/// A copy of a block: for each loop around it, the header's rank and the turn, and then the block's
/// own rank. Copies run in the order of these lists.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(SmallVec<[u32; 5]>);

impl Position {
    /// A number for this turn of the loops around the block.
    pub fn visit(&self) -> u64 {
        irlaw_smt::digest(&self.0[..self.0.len() - 1])
    }

    /// The copy so many turns of the innermost loop later.
    pub fn later(mut self, turns: u32) -> Position {
        if let [.., turn, _] = &mut self.0[..] {
            *turn += turns;
        }
        self
    }
}

pub struct Order {
    pub cfg: Cfg,
    rank: Vec<u32>,
}

impl Order {
    pub fn of(function: &Function) -> Result<(&Body, Order)> {
        let Some(body) = &function.body else {
            return unsupported("a function with no body", function.span);
        };
        let (cfg, mut rank) = (Cfg::new(body), vec![0; body.blocks.len()]);
        if cfg.is_irreducible() {
            return unsupported(
                "a loop with more than one entry, and with `!llvm.loop` or a special branch on an edge to one",
                function.span,
            );
        }
        cfg.reverse_post_order().iter().zip(0..).for_each(|(block, at)| rank[block.index()] = at);
        Ok((body, Order { cfg, rank }))
    }

    pub fn block(&self, Position(position): &Position) -> BlockId {
        self.cfg.reverse_post_order()[position[position.len() - 1] as usize]
    }

    /// The loop and its turn, if this is a copy of its header.
    pub fn turn(&self, position: &Position) -> Option<(usize, u32)> {
        let [.., header, turn, own] = position.0[..] else { return None };
        self.cfg.loop_of(self.block(position)).filter(|_| header == own).zip(Some(turn))
    }

    /// The copy of `to` that an edge from the copy `from` leads to.
    pub fn follow(&self, Position(from): &Position, to: BlockId) -> Position {
        let loops = self.cfg.loops();
        let nest: SmallVec<[usize; 2]> =
            std::iter::successors(self.cfg.loop_of(to), |index| loops[*index].parent).collect();
        let (mut position, mut inside) = (SmallVec::new(), true);
        for (depth, index) in nest.into_iter().rev().enumerate() {
            let header = loops[index].header;
            inside &= from.len() > 2 * depth + 1 && from[2 * depth] == self.rank[header.index()];
            let turn = if inside { from[2 * depth + 1] + u32::from(header == to) } else { 0 };
            position.extend([self.rank[header.index()], turn]);
        }
        position.push(self.rank[to.index()]);
        Position(position)
    }
}
