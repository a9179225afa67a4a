//! Errors, with the codes that `LockcastError` carries.

use lockcast::net::{InviteError, ReplayError, SessionError};
use lockcast::{Diagnostic, Error, LoadError, SnapshotError, UnknownName};
use wasm_bindgen::JsValue;

use crate::output::{ToJs, camel_case, snake_case};

pub type Answer = Result<JsValue, Fault>;

pub struct Fault(Box<Facts>);

struct Facts {
    code: String,
    message: String,
    diagnostics: Vec<Diagnostic>,
    cause: Option<JsValue>,
}

const BAD_ARGUMENT: &str = "bad_argument";

impl Fault {
    pub fn new(code: &str, message: impl ToString) -> Self {
        let (code, message) = (code.into(), message.to_string());
        Self(Facts { code, message, diagnostics: Vec::new(), cause: None }.into())
    }

    pub fn bad_argument(message: impl ToString) -> Self {
        Self::new(BAD_ARGUMENT, message)
    }

    pub fn expected(wanted: &str, found: &JsValue) -> Self {
        let kind = found.js_typeof().as_string().unwrap_or_default();
        let found = match (found.as_f64(), kind.as_str()) {
            (Some(number), _) => {
                js_sys::Number::from(number).to_string_with_radix(10).map_or(kind, String::from)
            }
            _ if found.is_null() => "null".into(),
            (_, "undefined") => kind,
            (_, "object") => "another object".into(),
            _ => format!("a {kind}"),
        };
        Self::bad_argument(format!("expected {wanted}, but got {found}"))
    }

    pub fn unknown_call(name: &str) -> Self {
        Self::bad_argument(format!("`{}` does not apply here", camel_case(name)))
    }

    /// Says which argument of which method was bad.
    pub fn within(mut self, method: &str, argument: &str) -> Self {
        if self.0.code == BAD_ARGUMENT {
            let (method, argument) = (camel_case(method), camel_case(argument));
            self.0.message = format!("{method}({argument}): {}", self.0.message);
        }
        self
    }

    pub fn caused_by(mut self, thrown: JsValue) -> Self {
        self.0.cause = Some(thrown);
        self
    }

    pub fn into_js(self) -> JsValue {
        let Facts { code, message, diagnostics, cause } = *self.0;
        object!(None; code: code, message: message, diagnostics: diagnostics, cause: cause)
    }
}

/// A getter or a proxy among the arguments threw.
impl From<JsValue> for Fault {
    fn from(thrown: JsValue) -> Self {
        Self::bad_argument("it could not be read").caused_by(thrown)
    }
}

impl From<LoadError> for Fault {
    fn from(error: LoadError) -> Self {
        let mut fault = Self::new("load", &error);
        fault.0.diagnostics = error.diagnostics().into();
        fault
    }
}

impl From<UnknownName> for Fault {
    fn from(error: UnknownName) -> Self {
        Self::new("unknown_name", error)
    }
}

impl From<InviteError> for Fault {
    fn from(error: InviteError) -> Self {
        Self::new("invite", error)
    }
}

/// A code is its variant's name. A variant that only holds another error has that one's code.
macro_rules! coded_errors {
    ($($error:ident or $other:literal { $($variant:ident)* $(; $($wrapper:ident)*)? })*) => {$(
        impl From<$error> for Fault {
            fn from(error: $error) -> Self {
                let code = match error {
                    $($error::$variant { .. } => stringify!($variant),)*
                    $($($error::$wrapper(inner) => return inner.into(),)*)?
                    _ => $other,
                };
                Self::new(&snake_case(code), error)
            }
        }
    )*};
}

coded_errors! {
    Error or "world" {
        NoSuchEntity OtherRules OutOfBounds Derived NoLife Meaningless TooManyEntities TooManyValues
        MissingCalc OutOfTicks UnknownCheckpoint Malformed Game
    }
    SnapshotError or "snapshot" {
        NotASnapshot Truncated Corrupt Newer OtherRules Impossible NoRules MissingCalc; BadRules
    }
    ReplayError or "replay" { NotAReplay NoStart Corrupt Newer OtherSimulation Desync OutOfTurn NoSuchTick }
    SessionError or "session" {
        Misuse Mismatch Desync Kicked RelayLost OtherMatch Replaced NoRoom CannotCatchUp TooLarge
        Backlog TooLate Unrepeatable; World
    }
}

impl ToJs for Diagnostic {
    fn to_js(self, rules: Option<&lockcast::Rules>) -> JsValue {
        object!(rules;
            code: self.code().code(),
            is_warning: self.is_warning(),
            message: self.message(),
            help: self.help(),
            suggestion: self.suggestion(),
            path: self.path(),
            location: self.location(),
            related: self.related(),
        )
    }
}
