//! The spatial index: which pieces reach into each cube of space.

use std::collections::{BTreeMap, BTreeSet};

use super::piece::PieceId;
use super::shape::Shape;

const CELL_M: f64 = 4.0;

type Cell = [i32; 3];

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Grid(BTreeMap<Cell, Vec<PieceId>>);

impl Grid {
    pub(super) fn insert(&mut self, id: PieceId, shape: &Shape) {
        cells(shape).for_each(|cell| self.0.entry(cell).or_default().push(id));
    }

    pub(super) fn remove(&mut self, id: PieceId, shape: &Shape) {
        for cell in cells(shape) {
            let ids = self.0.entry(cell).or_default();
            ids.retain(|other| *other != id);
            if ids.is_empty() {
                self.0.remove(&cell);
            }
        }
    }

    /// Every piece that may touch the shape, oldest first.
    pub(super) fn near(&self, shape: &Shape) -> BTreeSet<PieceId> {
        cells(shape).filter_map(|cell| self.0.get(&cell)).flatten().copied().collect()
    }
}

fn cells(shape: &Shape) -> impl Iterator<Item = Cell> {
    // Pieces meet on whole metres, so the cells are shifted by half a metre to keep joints off their borders.
    let [low, high] =
        shape.bounds().map(|corner| corner.map(|metres| ((metres + 0.5) / CELL_M).floor() as i32));
    let span = move |axis: usize| low[axis]..=high[axis];
    span(0).flat_map(move |x| span(1).flat_map(move |y| span(2).map(move |z| [x, y, z])))
}
