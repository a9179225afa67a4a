//! How many entities a world can hold, given that each has a value for every attribute.

use super::Rules;

/// The most that entities times attributes may be. At 16 bytes each they are one block of 2 GB,
/// just under the most that a 32-bit peer can allocate, so every platform has the same limit.
const MAX_VALUES: u32 = 125_000_000;

/// The limit, as errors state it.
pub(crate) const VALUE_LIMIT: &str = "entities times attributes may be 125,000,000 at most";

/// The most entities that can each have this many attributes.
pub(super) fn max_entities(attributes: usize) -> u32 {
    MAX_VALUES.checked_div(attributes as u32).unwrap_or(u32::MAX)
}

impl Rules {
    /// The most entities whose attributes can be stored, whatever `game.limits.entities` says.
    pub(crate) fn storable_entities(&self) -> u32 {
        max_entities(self.tables().attributes.len())
    }

    /// Whether it is the number of attributes that sets the limit on entities.
    pub(crate) fn is_limited_by_values(&self) -> bool {
        self.tables().game.limits.entities == self.storable_entities()
    }
}
