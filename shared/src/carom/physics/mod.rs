//! How balls move.
