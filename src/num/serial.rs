//! Numbers in serde's data model.

use alloc::string::ToString;
use core::fmt;

use fixed::types::I32F32;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Num;

/// Loses nothing. A binary format gets the bits. A readable one gets a number, or a decimal string
/// where it has more digits than a float is sure to keep.
impl Serialize for Num {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_i64(self.to_bits());
        }
        let exact = I32F32::from(*self);
        if exact.frac() == 0 {
            return serializer.serialize_i32(exact.to_num());
        }
        let text = exact.to_string();
        match text.parse::<f64>() {
            Ok(float) if text.len() <= f64::DIGITS as usize => serializer.serialize_f64(float),
            _ => serializer.serialize_str(&text),
        }
    }
}

impl<'de> Deserialize<'de> for Num {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Decimal)
        } else {
            i64::deserialize(deserializer).map(Self::from_bits)
        }
    }
}

struct Decimal;

impl de::Visitor<'_> for Decimal {
    type Value = Num;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a decimal number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Num, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Num, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Num, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Num, E> {
        self.visit_str(&value.to_string())
    }
}
