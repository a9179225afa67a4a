//! The stable codes of errors and warnings.

use crate::vocabulary::coded;

coded! {
    /// The kind of an error or warning. Codes are stable, and the wording of messages is not.
    Code {
        /// A file or folder cannot be read, or holds no rules.
        Unreadable = "unreadable",
        /// A file is not UTF-8 or UTF-16 text.
        Encoding = "encoding",
        /// A file is not valid TOML or JSON.
        Syntax = "syntax",
        /// Something is past a stated limit of size, count or nesting.
        TooLarge = "too_large",
        /// Bytes are not what [`Rules::to_bytes`](crate::Rules::to_bytes) writes.
        BadBytes = "bad_bytes",
        /// A name or key is defined twice.
        Duplicate = "duplicate",
        /// A table has a key that it does not take.
        UnknownKey = "unknown_key",
        /// A key that is needed is absent.
        MissingKey = "missing_key",
        /// A value is of the wrong sort, such as a table in place of a number.
        WrongType = "wrong_type",
        /// A word is not one of those that its key takes.
        UnknownChoice = "unknown_choice",
        /// A number is outside what its key takes.
        OutOfRange = "out_of_range",
        /// A name is empty, reserved or malformed.
        BadName = "bad_name",
        /// A dotted name was written as a key without quotes.
        UnquotedDot = "unquoted_dot",
        /// Typographic quotes stand in place of straight ones.
        CurlyQuotes = "curly_quotes",
        /// A comma stands in a number.
        DecimalComma = "decimal_comma",
        /// A number has a percent sign.
        Percent = "percent",
        /// A formula cannot be parsed.
        FormulaSyntax = "formula_syntax",
        /// A function has the wrong number or sort of arguments.
        Arguments = "arguments",
        /// Nothing has this name.
        UnknownName = "unknown_name",
        /// A name or key is in the wrong letter case.
        LetterCase = "letter_case",
        /// A tag is tested that nothing can give.
        UngivenTag = "ungiven_tag",
        /// A time has no unit.
        MissingUnit = "missing_unit",
        /// Chance is used where a formula is evaluated an unstated number of times.
        MisplacedChance = "misplaced_chance",
        /// A formula reads what cannot be read in its place.
        MisplacedRead = "misplaced_read",
        /// Something would change the base of a derived attribute.
        DerivedChange = "derived_change",
        /// Attributes, passives or auras depend on themselves.
        Cycle = "cycle",
        /// Keys are combined in a way that means nothing.
        Meaningless = "meaningless",
        /// Warning: nothing refers to a definition.
        Unused = "unused",
        /// Warning: a tag is given and never tested.
        UntestedTag = "untested_tag",
        /// Warning: an amount is so small that it settles to 0.
        SettlesToZero = "settles_to_zero",
        /// Warning: a cost is more than its attribute can ever spare.
        UnpayableCost = "unpayable_cost",
        /// Warning: a key is valid, but changes nothing where it stands.
        NoEffect = "no_effect",
        /// Warning: a param is read where nothing sets it.
        UnsetParam = "unset_param",
        /// Warning: `other`, `event` or `point` is read where nothing sets it, or `source` in
        /// `game.intercepts` is taken for the other party.
        UnsetContext = "unset_context",
        /// Warning: a bare number is added to a time, or picked beside one. In edition 2 it is the
        /// error [`MissingUnit`](Self::MissingUnit).
        MixedUnits = "mixed_units",
        /// Warning: an action can never have a recipient. In edition 2 it is the error
        /// [`Meaningless`](Self::Meaningless).
        NoRecipient = "no_recipient",
        /// Warning: a trigger or an intercept can never fire.
        NeverFires = "never_fires",
        /// Warning: triggers set each other off.
        TriggerLoop = "trigger_loop",
        /// Warning: the order of passives, which is by name, changes a value.
        PassiveOrder = "passive_order",
        /// Warning: a constant chance is above 1.
        SureChance = "sure_chance",
        /// Warning: a starting value is outside its attribute's constant bounds.
        OutOfBounds = "out_of_bounds",
        /// Warning: a bot's ability is one that its unit cannot have.
        NeverCast = "never_cast",
        /// Warning: a period is longer than its duration.
        LongPeriod = "long_period",
        /// Warning: a projectile is aimed at those that it cannot strike.
        CannotStrike = "cannot_strike",
        /// Warning: edition 1 rounds a constant cooldown or period by more than 2%.
        RoundedTime = "rounded_time",
    }
}

impl Code {
    /// Whether rules load in spite of it.
    pub const fn is_warning(self) -> bool {
        use Code::*;
        matches!(self, Unused | UntestedTag | SettlesToZero | UnpayableCost | NoEffect)
            || matches!(self, UnsetParam | UnsetContext | MixedUnits | NoRecipient | NeverFires)
            || matches!(self, TriggerLoop | PassiveOrder | SureChance | OutOfBounds | NeverCast)
            || matches!(self, LongPeriod | CannotStrike | RoundedTime)
    }
}
