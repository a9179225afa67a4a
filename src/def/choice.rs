//! Values that are one of a fixed list of words.

use alloc::format;

use super::{Data, Node, mismatch};
use crate::diagnostic::{Code, Problem, Report, Reporting, either};

/// Declares an enum that is a choice of words. The first is its default.
macro_rules! choice {
    ($(
        $(#[doc = $doc:literal])*
        $vis:vis enum $name:ident { $($(#[doc = $word_doc:literal])* $variant:ident = $word:literal,)* }
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $vis enum $name { $($(#[doc = $word_doc])* $variant,)* }

        impl $crate::def::Choice for $name {
            fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$variant),*][0]
            }
        }

        $crate::def::with_serde!($name);
    )*};
}
pub(crate) use choice;

/// One of a fixed list of words.
pub(crate) trait Choice: Copy {
    fn all() -> impl Iterator<Item = Self>;
    fn word(self) -> &'static str;
}

impl<T: Choice> Data for T {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let words = || Self::all().map(Self::word);
        let Some(text) = node.as_text() else {
            return report.fail(mismatch(&either(words()), node));
        };
        Self::all().find(|choice| choice.word() == text).or_else(|| {
            let problem = Problem::unknown(Code::UnknownChoice, "choice", text, words());
            report.fail(problem.or_help(|| format!("write {}", either(words()))))
        })
    }

    fn write(&self, _: super::Spelling) -> Node {
        self.word().into()
    }

    fn shape() -> super::Shape {
        super::Shape::Choice(Self::all().map(Self::word).collect())
    }
}

macro_rules! coded_choices {
    ($($name:ident),*) => {$(
        impl Choice for crate::vocabulary::$name {
            fn all() -> impl Iterator<Item = Self> {
                Self::ALL.iter().copied()
            }

            fn word(self) -> &'static str {
                self.code()
            }
        }
    )*};
}

coded_choices!(CuePhase, EventKind, Reason, Tracked);
