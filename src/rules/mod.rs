//! Definitions, checked and compiled into immutable tables of dense ids.

pub(crate) mod tables;
