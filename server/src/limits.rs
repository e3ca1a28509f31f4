//! Every ceiling that the server enforces, apart from those in the protocol and those with a flag.

use std::time::Duration;

/// Connections that are not yet, or not at all, WebSockets.
pub(crate) const HTTP_CONNECTIONS: usize = 4096;
/// For an HTTP request's head, and between requests.
pub(crate) const HTTP_HEAD_TIME: Duration = Duration::from_secs(10);
/// For a whole HTTP connection, so that one that stops reading frees its place.
pub(crate) const HTTP_CONNECTION_TIME: Duration = Duration::from_secs(300);
/// For a TLS handshake, during which a connection counts as any other.
pub(crate) const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
pub(crate) const HTTP_HEAD_BYTES: usize = 16 * 1024;
/// Lists, schemas and parts of records that are made at once. A store has more connections than this.
pub(crate) const ERRANDS: usize = 2;
/// How long a room's page waits for the store to say what a chat should show of it.
pub(crate) const PREVIEW_TIME: Duration = Duration::from_millis(500);
/// A record is sent in parts, each made from about this much of the stored events.
pub(crate) const RECORD_PART_BYTES: usize = 32 * 1024;

/// An address may use this many seconds' worth of its rate at once.
pub(crate) const HELLO_BURST_S: u32 = 120;
pub(crate) const REQUEST_BURST_S: u32 = 10;
/// Short, because whatever an address sends at once, the others wait behind.
pub(crate) const MESSAGE_BURST: Duration = Duration::from_millis(100);
/// Deciding, storing and announcing a command costs about as much as this many other messages.
pub(crate) const MESSAGES_PER_COMMAND: u32 = 5;
pub(crate) const MATCHES_PER_ROOM_PER_S: usize = 10;
/// Beyond this a socket is read more slowly.
pub(crate) const MESSAGES: Rate = Rate { per_s: 50, burst: 100 };
pub(crate) const HELLO_TIME: Duration = Duration::from_secs(5);

pub(crate) const CHAT_LINES: Allowance = Allowance { count: 5, window_ms: 5_000 };
/// Beyond this a socket is closed. Refusals that invite a retry do not count.
pub(crate) const REFUSALS: Allowance = Allowance { count: 100, window_ms: 10_000 };

/// A reader that falls this far behind is dropped.
pub(crate) const OUTBOX_MESSAGES: usize = 256;
/// A reader that is this far behind gets no more chat or live aim.
pub(crate) const OUTBOX_SIGNALS: usize = 32;
/// What the kernel may hold for a reader, before its outbox starts to fill.
pub(crate) const SEND_BUFFER_BYTES: usize = 64 * 1024;

/// Senders wait when a room's queue is this long.
pub(crate) const MAILBOX_MESSAGES: usize = 64;
pub(crate) const SPECTATORS: usize = 200;
/// A room tells of a change in their number this much later, together with any that follow it.
pub(crate) const RECOUNT_MS: u64 = 1_000;
/// How many removed browsers and terminals a room keeps out.
pub(crate) const BARRED: usize = 100;
/// A client that has missed more gets a snapshot. A snapshot is stored this often, too.
pub(crate) const CATCH_UP_EVENTS: u64 = 256;
pub(crate) const PAGE_ITEMS: usize = 50;

/// A socket may be gone this long before the room is told, so that a reload goes unnoticed.
pub(crate) const AWAY_DELAY_MS: u64 = 3_000;
/// How long a client has to answer quick match's roll call.
pub(crate) const ROLL_CALL_MS: u64 = 1_500;
/// How long half a pair may sit with strangers, for its friend to follow it or to come back.
pub(crate) const FRIEND_WAIT_MS: u64 = 2_000;
/// How many searches that have left it a room remembers, so that they can go on.
pub(crate) const LAPSED_SEARCHES: usize = 32;
/// A socket that moves would pass through more relays than this connects again instead.
pub(crate) const MOVING_HOPS: u8 = 2;
/// How long the store keeps a room that nobody is in.
pub(crate) const KEEP_IDLE_ROOM_S: u64 = 30 * 60;
/// Longer than any time to come to a match, which would start again with a new room.
pub(crate) const KEEP_BOOKED_ROOM_S: u64 = 2 * 24 * 60 * 60;
pub(crate) const KEEP_UNFINISHED_MATCH_S: u64 = 7 * 24 * 60 * 60;
/// What `:memory:` keeps of finished matches, and of rooms that nobody is in. The oldest go first.
pub(crate) const MEMORY_RECORD_BYTES: usize = 8 * 1024 * 1024;
pub(crate) const MEMORY_IDLE_ROOMS: usize = 1024;

/// Passwords that are hashed at once, at 19 MiB each, and how many more may wait.
pub(crate) const HASHING_THREADS: usize = 2;
pub(crate) const HASHING_QUEUE: usize = 128;
/// Requests from one address that make an account or hash a password. A whole hall may share an address.
pub(crate) const SIGN_INS: Rate = Rate { per_s: 2, burst: 240 };
pub(crate) const SIGN_INS_AT_ONCE: u32 = 16;
/// A new key ends the member's least used one beyond this.
pub(crate) const KEYS_PER_MEMBER: u32 = 20;
pub(crate) const KEEP_UNUSED_KEY_S: u64 = 180 * 24 * 60 * 60;
/// Browsers keep no cookie for longer.
pub(crate) const COOKIE_S: u64 = 400 * 24 * 60 * 60;
pub(crate) const DEVICE_NAME_CHARS: usize = 60;
pub(crate) const BOTS_PER_MEMBER: u32 = 16;
/// A member is online for this long after asking for their account. A hidden tab may ask only once a minute.
pub(crate) const ONLINE_S: u64 = 90;
pub(crate) const CHALLENGE_S: u64 = 5 * 60;
/// The longest that a member's request may wait for a call.
pub(crate) const CALL_WAIT: Duration = Duration::from_secs(25);

pub(crate) const ENTRANTS: usize = 128;
pub(crate) const UNFINISHED_TOURNAMENTS: usize = 32;
/// Finished tournaments that a node keeps in memory, for those who look at them.
pub(crate) const PAST_TOURNAMENTS: usize = 8;
/// What organisers may do in one tournament, apart from cancelling it.
pub(crate) const TOURNAMENT_ACTS: u32 = 20_000;
/// The latest notes of a tournament that its page shows.
pub(crate) const NOTES_SHOWN: usize = 500;
/// How often members may enter themselves in one tournament, each.
pub(crate) const OWN_ENTRIES: u32 = 10;
pub(crate) const ENTRY_LIST_BYTES: usize = 256 * 1024;
/// In a booked room a shooter may do nothing for the no-show time, and for this long in any case.
pub(crate) const IDLE_SHOOTER_TIME: Duration = Duration::from_secs(120);

/// A resident bot is online for this long after it has said so.
pub(crate) const RESIDENCE_S: u64 = 45;
/// How long a resident bot has to answer a call.
pub(crate) const BOT_CALL_S: u64 = 30;
pub(crate) const LADDER_MATCHES_AT_ONCE: usize = 4;
/// Earlier matches of the ladder are deleted, with their records.
pub(crate) const LADDER_MATCHES_KEPT: u64 = 1_000;
pub(crate) const LADDER_RUNGS: usize = 200;

/// A file of certificates, or a key's.
pub(crate) const PEM_BYTES: u64 = 1024 * 1024;
/// For one attempt at a certificate, and how often it may start over at the authority's own request.
pub(crate) const ORDER_TIME: Duration = Duration::from_secs(180);
pub(crate) const STALE_NONCES: u32 = 5;
/// A wait for a date looks at the clock this often, since the machine may sleep or have its clock set.
pub(crate) const CLOCK_CHECK_S: u64 = 60;
pub(crate) const BACKUP_RETRY_S: u64 = 10 * 60;
/// What a backup must leave free on its disk.
#[cfg(unix)]
pub(crate) const BACKUP_SPARE_BYTES: u64 = 64 * 1024 * 1024;

/// How long a stopping server waits for its sockets to close.
pub(crate) const DRAIN_TIME: Duration = Duration::from_secs(5);
/// How soon to try again after the store or the AI has failed.
pub(crate) const RETRY_MS: u64 = 1_000;
/// A failed read or write is forgotten after this long, or a server that is sent no players might never recover.
pub(crate) const FAILURE_TIME: Duration = Duration::from_secs(30);
/// A commit, or a standstill of the process, that takes this long is an outage. It costs nobody clock time.
pub(crate) const STALL_TIME: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate {
    pub(crate) per_s: u32,
    pub(crate) burst: u32,
}

impl Rate {
    pub(crate) fn quota(self) -> governor::Quota {
        let [per_s, burst] =
            [self.per_s, self.burst].map(|count| count.try_into().expect("rates are above zero"));
        governor::Quota::per_second(per_s).allow_burst(burst)
    }
}

/// A count in a window of room time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) count: u32,
    window_ms: u64,
}

/// How much of an [`Allowance`] is used.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    count: u32,
    ends_at_ms: u64,
}

impl Tally {
    /// Counts one more, or says how long until that is allowed.
    pub(crate) fn take(&mut self, allowance: Allowance, now_ms: u64) -> Result<(), u64> {
        if now_ms >= self.ends_at_ms {
            *self = Self { count: 0, ends_at_ms: now_ms + allowance.window_ms };
        }
        if self.count == allowance.count {
            return Err(self.ends_at_ms - now_ms);
        }
        self.count += 1;
        Ok(())
    }
}
