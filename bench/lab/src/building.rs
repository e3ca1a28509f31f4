//! How the cost of a building site grows with its size.

use std::hint::black_box;
use std::time::Duration;

use carom_shared::building::{Blueprint, Piece, Site, SiteError};
use cpu_time::ProcessTime;

const SIZES: [usize; 2] = [1_000, 10_000];
const ROUNDS: usize = 7;
const BAYS_PER_ROW: usize = 16;

/// One joined frame, bay after bay: two storeys of pole, wall and floor.
fn frame(count: usize) -> Result<Blueprint, SiteError> {
    let storey =
        [("wood-pole-2", [0.0, 1.0, 0.0]), ("wood-wall", [1.0, 1.0, 0.0]), ("wood-floor", [1.0, 2.0, 1.0])];
    let mut blueprint = Blueprint::default();
    for index in 0..count {
        let ((kind, [x, y, z]), level, bay) = (storey[index % 3], index / 3 % 2, index / 6);
        let [right, up, back] =
            [bay % BAYS_PER_ROW, level, bay / BAYS_PER_ROW].map(|steps| 2.0 * steps as f64);
        blueprint.pieces.push(Piece::new(kind.parse()?, [x + right, y + up, z + back], 0.0));
    }
    Ok(blueprint)
}

fn at_once(blueprint: &Blueprint) -> Result<Site, SiteError> {
    let mut site = Site::default();
    blueprint.pieces.iter().try_for_each(|piece| site.place(*piece).map(drop))?;
    site.settle();
    Ok(site)
}

pub fn run() -> anyhow::Result<()> {
    let frames = [frame(SIZES[0])?, frame(SIZES[1])?];
    let mut sites = [at_once(&frames[0])?, at_once(&frames[1])?];
    let extra = Piece::new("wood-pole-2".parse()?, [10.0, 5.0, 10.0], 0.0);
    println!("| Work | 1,000 pieces | 10,000 pieces | Ratio |\n| --- | --- | --- | --- |");
    compare("Place all, then settle", |size| at_once(&frames[size]).map(|site| drop(black_box(site))))?;
    compare("Settle after each piece", |size| frames[size].verdicts().map(|all| drop(black_box(all))))?;
    compare("Add and remove one piece, 100 times", |size| {
        let site = &mut sites[size];
        (0..100).try_for_each(|_| {
            let id = site.place(extra)?;
            site.settle();
            site.remove(id);
            site.settle();
            Ok(())
        })
    })
}

/// The sizes take turns, and each keeps its best round.
fn compare(name: &str, mut work: impl FnMut(usize) -> Result<(), SiteError>) -> anyhow::Result<()> {
    let mut best = [Duration::MAX; 2];
    for size in [0, 1].repeat(ROUNDS) {
        let start = ProcessTime::now();
        work(size)?;
        best[size] = best[size].min(start.elapsed());
    }
    let [small_ms, large_ms] = best.map(|time| time.as_secs_f64() * 1000.0);
    println!("| {name} | {small_ms:.1} ms | {large_ms:.1} ms | {:.1} |", large_ms / small_ms);
    Ok(())
}
