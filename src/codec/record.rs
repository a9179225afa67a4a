//! Declares structs and enums of numbered fields.
//!
//! As bytes, a record is each field that is not at its default, as its number and its value, and
//! then a 0. An enum is its variant's number, and then that variant's fields as a record.

use alloc::string::String;

use super::Field;
use crate::rules::tables::Tables;

/// A struct whose fields are written `number => name: Type`, with `= default` where the type's
/// own default is not the one wanted.
macro_rules! record {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[$doc:meta])* $number:literal => $field:ident: $type:ty $(= $default:expr)?,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name { $($(#[$doc])* pub(crate) $field: $type,)* }

        #[allow(unused_variables, reason = "a record may have no fields")]
        impl $crate::codec::Field for $name {
            fn absent() -> Option<Self> {
                Some(Self { $($field: $crate::codec::field_absent!($type $(, $default)?)?,)* })
            }

            #[inline]
            fn is_absent(&self) -> bool {
                true $(&& $crate::codec::field_is_absent!(&self.$field $(, $default)?))*
            }

            fn renumber(&mut self, map: &mut dyn FnMut($crate::vocabulary::Entity) -> $crate::vocabulary::Entity) {
                $($crate::codec::Field::renumber(&mut self.$field, map);)*
            }

            #[inline]
            fn digest(&self, rules: &$crate::rules::tables::Tables) -> u64 {
                $crate::codec::record!(@digest rules; $($number, &self.$field $(, $default)?;)*)
            }

            fn write(&self, out: &mut $crate::codec::Writer<'_>) {
                $crate::codec::record!(@write out; $($number, &self.$field $(, $default)?;)*);
            }

            fn read(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Malformed> {
                $crate::codec::record!(@read input, $name; $($number, $field, $type $(, $default)?;)*);
                Ok(Self { $($field,)* })
            }

            #[allow(unused_variables, reason = "no variant need have a field")]
            fn show(&self, rules: &$crate::rules::tables::Tables, out: &mut alloc::string::String) {
                $crate::codec::record!(@show rules, out; $($field, &self.$field $(, $default)?;)*);
            }
        }
    };
    (@digest $rules:ident; $($number:literal, $value:expr $(, $default:expr)?;)*) => {
        0_u64 $(.wrapping_add(if $crate::codec::field_is_absent!($value $(, $default)?) {
            0
        } else {
            $crate::codec::term($number, $crate::codec::Field::digest($value, $rules))
        }))*
    };
    (@write $out:ident; $($number:literal, $value:expr $(, $default:expr)?;)*) => {{
        const _: () = $crate::codec::check_field_numbers(&[$($number),*]);
        $(if !$crate::codec::field_is_absent!($value $(, $default)?) {
            $out.number($number);
            $crate::codec::Field::write($value, $out);
        })*
        $out.number(0);
    }};
    (@read $input:ident, $name:ident; $($number:literal, $field:ident, $type:ty $(, $default:expr)?;)*) => {
        let mut next = $input.number()?;
        $(let $field: $type = if next == $number {
            let value = $crate::codec::Field::read($input)?;
            next = $input.number()?;
            value
        } else {
            $crate::codec::field_absent!($type $(, $default)?).ok_or($crate::codec::Malformed::MissingField {
                record: stringify!($name),
                field: stringify!($field),
            })?
        };)*
        if core::mem::take(&mut next) != 0 {
            return Err($crate::codec::Malformed::UnknownField { record: stringify!($name) });
        }
    };
    (@show $rules:ident, $out:ident; $($field:ident, $value:expr $(, $default:expr)?;)*) => {{
        $out.push('{');
        $(if !$crate::codec::field_is_absent!($value $(, $default)?) {
            $crate::codec::show_field(stringify!($field), $value, $rules, $out);
        })*
        $out.push('}');
    }};
}

/// An enum whose variants are written `number => Name { fields }`, with fields as in [`record!`].
macro_rules! variants {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident {$(
            $(#[$doc:meta])* $kind:literal => $variant:ident $({
                $($(#[$field_doc:meta])* $number:literal => $field:ident: $type:ty $(= $default:expr)?),* $(,)?
            })?,
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis enum $name { $($(#[$doc])* $variant $({ $($(#[$field_doc])* $field: $type,)* })?,)* }

        impl $crate::codec::Field for $name {
            #[allow(unused_variables, reason = "no variant need have a field")]
            fn renumber(&mut self, map: &mut dyn FnMut($crate::vocabulary::Entity) -> $crate::vocabulary::Entity) {
                match self {$(
                    Self::$variant $({ $($field,)* })? => {
                        $($($crate::codec::Field::renumber($field, map);)*)?
                    }
                )*}
            }

            #[allow(unused_variables, reason = "no variant need have a field")]
            fn digest(&self, rules: &$crate::rules::tables::Tables) -> u64 {
                match self {$(
                    Self::$variant $({ $($field,)* })? => $crate::codec::term(
                        $kind,
                        $crate::codec::record!(@digest rules; $($($number, $field $(, $default)?;)*)?),
                    ),
                )*}
            }

            fn write(&self, out: &mut $crate::codec::Writer<'_>) {
                match self {$(
                    Self::$variant $({ $($field,)* })? => {
                        out.number($kind);
                        $crate::codec::record!(@write out; $($($number, $field $(, $default)?;)*)?);
                    }
                )*}
            }

            fn read(input: &mut $crate::codec::Reader<'_>) -> Result<Self, $crate::codec::Malformed> {
                match input.number()? {
                    $($kind => {
                        $crate::codec::record!(@read input, $variant; $($($number, $field, $type $(, $default)?;)*)?);
                        Ok(Self::$variant $({ $($field,)* })?)
                    })*
                    _ => Err($crate::codec::Malformed::UnknownField { record: stringify!($name) }),
                }
            }

            #[allow(unused_variables, reason = "no variant need have a field")]
            fn show(&self, rules: &$crate::rules::tables::Tables, out: &mut alloc::string::String) {
                match self {$(
                    Self::$variant $({ $($field,)* })? => {
                        out.push_str(stringify!($variant));
                        $($crate::codec::record!(@show rules, out; $($field, $field $(, $default)?;)*);)?
                    }
                )*}
            }
        }
    };
}

macro_rules! field_absent {
    ($type:ty) => {
        <$type as $crate::codec::Field>::absent()
    };
    ($type:ty, $default:expr) => {
        Some($default)
    };
}

macro_rules! field_is_absent {
    ($value:expr) => {
        $crate::codec::Field::is_absent($value)
    };
    ($value:expr, $default:expr) => {
        PartialEq::eq($value, &$default)
    };
}

pub(crate) use {field_absent, field_is_absent, record, variants};

/// Fails the build for field numbers that would make a record's bytes ambiguous.
pub(crate) const fn check_field_numbers(mut numbers: &[u64]) {
    while let [number, rest @ ..] = numbers {
        assert!(*number != 0, "0 marks the end of a record");
        let mut index = 0;
        while index < rest.len() {
            assert!(rest[index] != *number, "two fields have the same number");
            index += 1;
        }
        numbers = rest;
    }
}

pub(crate) fn show_field(name: &str, value: &impl Field, rules: &Tables, out: &mut String) {
    out.push_str(if out.ends_with('{') { "" } else { ", " });
    out.push_str(name);
    out.push_str(": ");
    value.show(rules, out);
}
