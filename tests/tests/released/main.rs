//! Today's product against what each release promised. `docs/compatibility.md` describes the guards.

mod booked;
mod codes;
mod flags;
mod metrics;
mod new_release;
mod release;
mod routes;
mod rust_items;
mod schemas;
mod stored;
