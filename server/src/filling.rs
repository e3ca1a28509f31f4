//! Making the shared crate's types, which may grow.

/// Builds a type of the shared crate, which lets no other crate write one out in full.
macro_rules! filled {
    ($type:ty { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut it = <$type>::default();
        $(it.$field = filled!(@value $field $($value)?);)*
        it
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
