//! The integration tests, as one binary so that they link once.

#[cfg(all(feature = "std", feature = "toml", feature = "json"))]
mod rules;
