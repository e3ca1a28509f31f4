//! PostgreSQL's fence is SQL, and the simulator's is `leases.rs`. The same random steps must get the same answers
//! from both, or the simulator would show nothing of a real cluster.

use std::collections::BTreeSet;
use std::path::Path;

use carom_shared::Dice;
use carom_tests::Postgres;

use super::contract::{append, code, codes};
use crate::store::{self, Advertised, Append, AppendError, RoomFilter, Snapshot, Stores};
use crate::tests::cable::Cable;
use crate::tests::disk::Disk;
use crate::tests::shared_store::SharedStore;

const NODES: u32 = 3;
const STEPS: u32 = 1_000;
const STEPS_A_ROOM: u32 = 25;

#[derive(Debug, Clone, Copy)]
enum Step {
    /// PostgreSQL has one statement for plain appends, and another for the rest.
    Append {
        is_plain: bool,
        is_in_order: bool,
    },
    Claim,
    Locate,
    Release,
    Delete,
    Sweep,
    /// The node is not told, as if it were paused.
    Lapse,
    Rejoin,
}

impl Step {
    fn any(dice: &mut Dice) -> Self {
        match dice.below(100) {
            0..50 => Self::Append { is_plain: dice.below(2) == 0, is_in_order: dice.below(8) > 0 },
            50..70 => Self::Claim,
            70..78 => Self::Locate,
            78..86 => Self::Release,
            86 => Self::Delete,
            87..91 => Self::Sweep,
            91..94 => Self::Lapse,
            _ => Self::Rejoin,
        }
    }

    async fn take(self, store: &Stores, room: u32) -> String {
        let (rooms, cluster) = (&store.rooms, store.cluster.as_ref().unwrap());
        match self {
            Self::Append { is_plain, is_in_order } => {
                let stored = rooms.events_after(code(room), 0).await.unwrap().len() as u64;
                let seq = stored + if is_in_order { 1 } else { 2 };
                let snapshot = (!is_plain).then(|| Snapshot { state: "state".into(), keep_from_seq: 0 });
                return match rooms.append(Append { snapshot, ..append(room, seq..=seq) }).await {
                    Ok(()) => "appended".to_owned(),
                    Err(AppendError::InDoubt(_)) if is_in_order => "fenced off".to_owned(),
                    Err(AppendError::InDoubt(_)) => "out of order".to_owned(),
                    Err(error) => panic!("{error}"),
                };
            }
            Self::Claim => return format!("claimed: {}", cluster.claim(code(room)).await.unwrap()),
            Self::Locate => {
                let owner = cluster.locate(code(room)).await.unwrap();
                return format!("at {:?}", owner.map(|owner| owner.url.chars().last()));
            }
            Self::Release => rooms.release(code(room)).await.unwrap(),
            Self::Delete => rooms.delete_room(code(room)).await.unwrap(),
            Self::Sweep => rooms.sweep_rooms(0).await.unwrap(),
            Self::Lapse => cluster.leave().await.unwrap(),
            Self::Rejoin => cluster.rejoin().await,
        }
        format!("listed: {:?}", codes(store, RoomFilter::Listed, None).await)
    }
}

#[tokio::test]
async fn the_simulated_store_fences_as_postgres_does() {
    let (postgres, disk) = (Postgres::start().await, Disk::new(Stores::in_memory()));
    // Leases end only when a step says so, however slowly the test runs.
    let everlasting = "
        CREATE FUNCTION prolong() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN NEW.lease_until = 'infinity'; RETURN NEW; END $$;
        CREATE TRIGGER prolong BEFORE INSERT ON nodes FOR EACH ROW EXECUTE FUNCTION prolong();
        CREATE RULE lapse AS ON DELETE TO nodes DO INSTEAD UPDATE nodes SET lease_until = '-infinity' WHERE id = OLD.id";
    let mut nodes = Vec::new();
    for node in 1..=NODES {
        let address = Advertised::Listening(format!("127.0.0.1:{node}").parse().unwrap());
        let real = store::open(Some(Path::new(&postgres.url())), address).await.unwrap();
        let shared = SharedStore::new(Cable::new(disk.clone(), node, node as usize));
        let cluster = Some(shared.membership.clone() as _);
        nodes.push([real, Stores { rooms: shared, cluster, ..disk.store.clone() }]);
    }
    postgres.sql(everlasting).await;
    tokio::time::pause();
    for store in nodes.iter().flatten() {
        store.cluster.as_ref().unwrap().rejoin().await;
    }

    let (mut dice, mut seen) = (Dice::new(0), BTreeSet::new());
    for number in 0..STEPS {
        let (step, node, room) =
            (Step::any(&mut dice), dice.below(NODES), number / STEPS_A_ROOM + dice.below(2));
        // Its events are not a game's.
        disk.journal.lock().ignore(code(room));
        let [real, simulated] = &nodes[node as usize];
        let answer = step.take(real, room).await;
        assert_eq!(step.take(simulated, room).await, answer, "step {number}: {step:?} of {room} by {node}");
        seen.insert(answer);
    }
    for answer in ["appended", "fenced off", "out of order", "claimed: true", "claimed: false", "at None"] {
        assert!(seen.contains(answer), "no step gave {answer}");
    }
    tokio::time::resume();
}
