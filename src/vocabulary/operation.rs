//! What a modifier does to a value.

use super::coded;
use crate::num::Num;

coded! {
    /// What a modifier does to a value.
    Operation {
        /// Adds the magnitude.
        Add = "add",
        /// Multiplies by the magnitude.
        Multiply = "multiply",
        /// Replaces the value with the magnitude.
        Override = "override",
        /// Raises the value to the magnitude, if it is lower.
        AtLeast = "at_least",
        /// Lowers the value to the magnitude, if it is higher.
        AtMost = "at_most",
    }
}

impl Operation {
    /// `value` after this operation. The result is not settled.
    ///
    /// This is [`Num`]'s own arithmetic. A world in edition 2 multiplies as decimals instead, which
    /// can differ in the last places of a large product.
    #[inline]
    pub fn apply(self, value: Num, magnitude: Num) -> Num {
        match self {
            Self::Add => value + magnitude,
            Self::Multiply => value * magnitude,
            Self::Override => magnitude,
            Self::AtLeast => value.max(magnitude),
            Self::AtMost => value.min(magnitude),
        }
    }
}
