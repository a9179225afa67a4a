//! One description of a table, from which come its struct, its reader, its writer and its schema.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Data, Entry, Node, Table, Value, mismatch};
use crate::diagnostic::{Code, PathSegment, Problem, Report, Reporting, either};

/// A table with fixed keys. [`record!`] implements it.
pub(crate) trait Record: Default {
    const KEYS: &'static [&'static str];
    /// For each of [`Self::KEYS`], whether it must be stated.
    const REQUIRED: &'static [bool];

    /// Each required key that another makes optional, with that other.
    const EXCUSED: &'static [(&'static str, &'static str)];

    /// Reads the value of one of [`Self::KEYS`].
    fn read_key(&mut self, key: &str, node: &Node, report: &mut Report);

    /// The keys that are not at their defaults.
    fn stated(&self) -> Vec<&'static str>;

    fn read_table(node: &Node, report: &mut Report) -> Option<Self> {
        let Some(table) = node.as_table() else {
            return report.fail(not_a_table(node, Self::KEYS));
        };
        Some(Self::read_entries(table, report))
    }

    fn read_entries<'a>(
        entries: impl IntoIterator<Item = (&'a String, &'a Entry)>,
        report: &mut Report,
    ) -> Self {
        let mut record = Self::default();
        let mut missing: Vec<_> = Self::KEYS
            .iter()
            .zip(Self::REQUIRED)
            .filter_map(|(key, required)| required.then_some(key))
            .collect();
        for (key, entry) in entries {
            if let Some(&key) = Self::KEYS.iter().find(|&known| known == key) {
                missing.retain(|it| **it != key && !Self::EXCUSED.contains(&(it, key)));
                report.at(key, |report| record.read_key(key, &entry.node, report));
            } else if !report.is_full() {
                let problem = unknown_key(key, &entry.node, Self::KEYS, report);
                missing.retain(|required| problem.suggestion.as_deref() != Some(required));
                report.raise_at(key, problem.on_key());
            }
        }
        for &key in missing {
            report.raise_at(
                key,
                Problem::new(Code::MissingKey, format!("`{key}` is missing")).on_key(),
            );
        }
        record
    }
}

/// Kept out of line, so that a record with many fields has a small stack frame.
#[inline(never)]
pub(crate) fn read_into<T: Data>(field: &mut T, node: &Node, report: &mut Report) {
    if let Some(value) = T::read(node, report) {
        *field = value;
    }
}

#[inline(never)]
pub(crate) fn write_into<T: Data>(
    table: &mut Table,
    key: &str,
    field: &T,
    spelling: super::Spelling,
) {
    table.insert(key.into(), field.write(spelling).into());
}

fn not_a_table(node: &Node, keys: &[&str]) -> Problem {
    let problem = mismatch("a table", node);
    match &node.value {
        Value::Number(number) if keys.contains(&"default") => {
            problem.help(format!("write `{{ default = {number} }}`"))
        }
        _ => problem.help(format!("write `{{ key = value }}`, with keys such as `{}`", keys[0])),
    }
}

fn unknown_key(key: &str, node: &Node, keys: &[&'static str], report: &Report) -> Problem {
    let extra = super::written::extra_keys(&report.path.0).iter().filter(|&&extra| extra != key);
    let keys: &Vec<_> = &keys.iter().chain(extra).copied().collect();
    let problem = Problem::unknown(Code::UnknownKey, "key", key, keys.iter().copied());
    // `[effects.Effect.Burn]` puts a table that looks like a definition inside another.
    if let [PathSegment::Key(section), PathSegment::Key(name)] = &report.path.0[..]
        && !["game", "scenario"].contains(&&**section)
        && problem.code != Code::LetterCase
        && let Some(rest) = dotted_rest(node, keys)
        && (problem.suggestion.is_none() || key.starts_with(char::is_uppercase))
    {
        let whole = format!("{name}.{key}{rest}");
        let message = format!("the dot in `{whole}` makes `{key}` a key of `{name}`");
        return Problem::new(Code::UnquotedDot, message)
            .suggest(key, Some(&whole))
            .help(format!("put a dotted name in quotes: `[{section}.\"{whole}\"]`"));
    }
    problem.or_help(|| format!("the keys here are {}", either(keys.iter().copied())))
}

/// The further segments of a dotted name, if a table with only `keys` lies at their end.
fn dotted_rest(node: &Node, keys: &[&str]) -> Option<String> {
    let table = node.as_table()?;
    match table.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
        None => Some("".into()),
        Some((key, entry)) => Some(format!(".{key}{}", dotted_rest(&entry.node, keys)?)),
    }
}

/// Declares a struct that is a table of the language.
///
/// A field is `name: Type`, with `as "key"` after the name where they differ, and then either
/// `= default` or `where required`. A stated default is part of the fingerprint's format.
/// `unless "key"` after that makes it optional beside that key. `| other: Option<Type>` after the
/// type is a second field for the same key, which a table fills in its place.
/// `or "key"` after the struct's name lets a bare value stand for a table with that one key.
macro_rules! record {
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    (@required) => { false };
    (@required required) => { true };
    (@required required unless $unless:literal) => { false };
    (@excused $key:expr;) => { ("", "") };
    (@excused $key:expr; $unless:literal) => { ($key, $unless) };
    ($(
        $(#[doc = $doc:literal])*
        $vis:vis struct $name:ident $(or $bare:literal)? {$(
            $(#[doc = $field_doc:literal])*
            $field:ident $(as $key:literal)?: $type:ty
                $(| $(#[doc = $table_doc:literal])* $table_field:ident: $table_type:ty)?
                $(where $required:ident $(unless $unless:literal)?)? $(= $default:expr)?,
        )*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        $vis struct $name {$(
            $(#[doc = $field_doc])*
            pub $field: $type,
            $($(#[doc = $table_doc])* pub $table_field: $table_type,)?
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::def::record!(@default $($default)?), $($table_field: None,)?)* }
            }
        }

        impl $crate::def::Record for $name {
            const KEYS: &'static [&'static str] = &[$($crate::def::record!(@key $field $($key)?)),*];
            const REQUIRED: &'static [bool] = &[$($crate::def::record!(@required $($required)?)),*];
            const EXCUSED: &'static [(&'static str, &'static str)] =
                &[$($crate::def::record!(@excused $crate::def::record!(@key $field $($key)?); $($($unless)?)?)),*];

            fn read_key(
                &mut self,
                key: &str,
                node: &$crate::def::Node,
                report: &mut $crate::diagnostic::Report,
            ) {
                $(if key == $crate::def::record!(@key $field $($key)?) {
                    $(if node.as_table().is_some() {
                        return $crate::def::read_into(&mut self.$table_field, node, report);
                    })?
                    $crate::def::read_into(&mut self.$field, node, report);
                })*
            }

            fn stated(&self) -> alloc::vec::Vec<&'static str> {
                let (default, mut keys) = (Self::default(), alloc::vec::Vec::new());
                $(if $crate::def::record!(@required $($required)?) || self.$field != default.$field
                    $(|| self.$table_field.is_some())?
                {
                    keys.push($crate::def::record!(@key $field $($key)?));
                })*
                keys
            }
        }

        impl $crate::def::Data for $name {
            fn read(node: &$crate::def::Node, report: &mut $crate::diagnostic::Report) -> Option<Self> {
                $(if node.as_table().is_none() {
                    let mut record = Self::default();
                    $crate::def::Record::read_key(&mut record, $bare, node, report);
                    return Some(record);
                })?
                $crate::def::Record::read_table(node, report)
            }

            fn write(&self, spelling: $crate::def::Spelling) -> $crate::def::Node {
                let mut table = $crate::def::Table::new();
                for key in $crate::def::Record::stated(self) {
                    $(if key == $crate::def::record!(@key $field $($key)?) {
                        $crate::def::write_into(&mut table, key, &self.$field, spelling);
                        $(if self.$table_field.is_some() {
                            $crate::def::write_into(&mut table, key, &self.$table_field, spelling);
                        })?
                    })*
                }
                $crate::def::Value::Table(table).into()
            }

            fn shape() -> $crate::def::Shape {
                let fields = || alloc::vec![$($crate::def::Field {
                    key: $crate::def::record!(@key $field $($key)?),
                    doc: concat!($($field_doc),*),
                    required: $crate::def::record!(@required $($required $(unless $unless)?)?),
                    shape: <$type as $crate::def::Data>::shape()
                        $(.or(<$table_type as $crate::def::Data>::shape()))?,
                }),*];
                $crate::def::Shape::record(stringify!($name), concat!($($doc),*), fields, &[$($bare)?])
            }
        }

        $crate::def::with_serde!($name);
    )*};
}
pub(crate) use record;
