//! How a site settles. A tick gives the same result as a sweep over every piece would, but visits only
//! the pieces whose neighbours have changed.

use std::collections::{BTreeMap, BTreeSet};

use super::piece::{Piece, PieceId};
use super::site::{Node, Site};
use super::support;
use super::verdict::{Hold, Verdict};
use crate::{Digest, Digester};

/// Smaller changes are dropped, so that rounding cannot keep a ring of pieces busy for ever.
const LEAST_CHANGE: f64 = 1e-9;

/// What one step of settling did to a site.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// The pieces that fell in this tick, oldest first, each with the support that it had left.
    pub fallen: Vec<(PieceId, Verdict)>,
    /// How many pieces had their support worked out, which measures the cost of the tick.
    pub visited: usize,
    /// The new support of each piece that changed, or `None` for a piece that fell.
    changes: BTreeMap<PieceId, Option<f64>>,
    /// The pieces that the next tick must visit, because a parent changed after they were worked out.
    unsettled: BTreeSet<PieceId>,
}

impl Tick {
    pub(super) fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        for (id, support) in &self.changes {
            digester.integer((*id).into());
            digester.float(support.unwrap_or(0.0));
        }
        digester.finish()
    }
}

impl Site {
    /// Takes one step of settling. It works out the support of each piece whose neighbours have changed,
    /// oldest first, and removes those with too little. A collapse may take several ticks.
    pub fn tick(&mut self) -> Tick {
        let tick = self.next_tick();
        for (id, change) in &tick.changes {
            match (change, self.nodes.get_mut(id)) {
                (Some(support), Some(node)) => node.support = *support,
                _ => drop(self.remove(*id)),
            }
        }
        self.unsettled = tick.unsettled.iter().copied().filter(|id| self.nodes.contains_key(id)).collect();
        tick
    }

    /// Ticks until the site is at rest, and gives the pieces that fell, in the order of their falling.
    pub fn settle(&mut self) -> Vec<(PieceId, Verdict)> {
        std::iter::from_fn(|| (!self.is_settled()).then(|| self.tick().fallen)).flatten().collect()
    }

    /// Gives a standing piece's support and what holds it, or `None` if no such piece stands.
    pub fn verdict(&self, id: PieceId) -> Option<Verdict> {
        let node = self.nodes.get(&id)?;
        Some(Verdict {
            support: node.support,
            stands: true,
            hold: self.compute_support(node, &Tick::default()).1,
        })
    }

    /// Says what would become of a piece if it were placed now, without changing the site. It gives `None` if
    /// the piece cannot be placed or is there already.
    pub fn forecast(&self, piece: Piece) -> Option<Verdict> {
        let mut site = self.clone();
        let id = site.place(self.new_pieces(&[piece]).ok()?.pop()?).ok()?;
        let fall = site.settle().into_iter().find(|(fallen, _)| *fallen == id);
        fall.map(|(_, verdict)| verdict).or_else(|| site.verdict(id))
    }

    /// Works out the next tick without applying it, so that it can be announced and checked without a copy of
    /// the site.
    pub(super) fn next_tick(&self) -> Tick {
        let (mut tick, mut due) = (Tick::default(), self.unsettled.clone());
        while let Some(id) = due.pop_first() {
            let Some(node) = self.nodes.get(&id) else { continue };
            tick.visited += 1;
            let (support, hold) = self.compute_support(node, &tick);
            let stands = support > node.piece.kind.material().min_support;
            if !stands {
                tick.fallen.push((id, Verdict { support, stands, hold }));
            } else if (support - node.support).abs() < LEAST_CHANGE {
                continue;
            }
            tick.changes.insert(id, stands.then_some(support));
            for contact in &node.contacts {
                let list = if contact.parent > id { &mut due } else { &mut tick.unsettled };
                list.insert(contact.parent);
            }
        }
        tick
    }

    fn compute_support(&self, node: &Node, so_far: &Tick) -> (f64, Hold) {
        let material = node.piece.kind.material();
        if let Some(anchor) = node.anchor {
            return (material.max_support, anchor);
        }
        let current =
            |id| so_far.changes.get(&id).copied().unwrap_or_else(|| Some(self.nodes.get(&id)?.support));
        let parents = node.contacts.iter().filter_map(|contact| Some((contact, current(contact.parent)?)));
        support::best_support(material, &parents.collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;
    use crate::building::kind::Kind;

    #[test]
    fn the_work_list_gives_what_a_full_sweep_does() {
        let (kinds, mut fallen) = (Kind::all().collect::<Vec<_>>(), 0);
        for seed in 0..20 {
            let (mut dice, mut site) = (Dice::new(seed), Site::default());
            for step in 0..300 {
                let kind = kinds[dice.below(kinds.len() as u32) as usize];
                let at = [8, 14, 4].map(|count| f64::from(dice.below(count)));
                site.place(Piece::new(kind, at, f64::from(dice.below(8)) * 45.0)).unwrap();
                site.remove(dice.below(4 * step + 4));
                let mut swept = site.clone();
                swept.unsettled = swept.nodes.keys().copied().collect();
                let tick = site.tick();
                assert_eq!(tick.changes, swept.tick().changes, "seed {seed}, step {step}");
                fallen += tick.fallen.len();
            }
        }
        assert!(fallen > 100, "{fallen}");
    }
}
