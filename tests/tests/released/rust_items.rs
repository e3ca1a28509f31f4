//! For each release, a program that uses every public Rust item. The guard is that it compiles.

#![allow(unused, non_camel_case_types, clippy::all, reason = "the programs are generated, and never run")]

mod release_1af1122 {
    include!("../../fixtures/1af1122/api.rs");
}
