use carom_shared::building::Site;

use crate::{piece, settled};

/// One joined deck: a floor on each pole, twenty to a row.
fn deck(bays: u16) -> Site {
    let bay = |index: u16| {
        let (x, z) = (f64::from(index % 20) * 2.0, f64::from(index / 20) * 2.0);
        [piece("wood-pole-2", [x, 1.0, z]), piece("wood-floor", [x + 1.0, 2.0, z + 1.0])]
    };
    settled(&(0..bays).flat_map(bay).collect::<Vec<_>>())
}

fn visits(site: &mut Site) -> usize {
    std::iter::from_fn(|| (!site.is_settled()).then(|| site.tick().visited)).sum()
}

#[test]
fn one_change_costs_the_same_among_1_000_pieces_as_among_10_000() {
    let [small, large] = [500, 5_000].map(|bays| {
        let mut site = deck(bays);
        assert_eq!(site.tick().visited, 0);
        let id = site.place(piece("wood-pole-2", [20.0, 3.0, 20.0])).unwrap();
        let placing = visits(&mut site);
        site.remove(id).unwrap();
        (placing, visits(&mut site))
    });
    assert_eq!(small, large);
    assert!((1..50).contains(&small.0) && (1..10).contains(&small.1), "{small:?}");
}
