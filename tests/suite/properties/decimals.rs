//! Edition 2's formulas and multipliers, against exact rational arithmetic.

use lockcast::{Action, Num, Operation, Rules, Spawn, World};
use proptest::prelude::*;

use super::config;

/// In lowest terms, with a positive denominator. An operation gives `None` if it overflows.
#[derive(Clone, Copy, Debug)]
struct Ratio(i128, i128);

impl Ratio {
    fn new(top: i128, bottom: i128) -> Self {
        let (mut common, mut rest) = (top.abs(), bottom.abs());
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        if bottom == 0 {
            Self(0, 1)
        } else {
            Self(top / common * bottom.signum(), bottom.abs() / common)
        }
    }

    fn apply(self, operator: &str, other: Self) -> Option<Self> {
        let (left, right) = (self.0.checked_mul(other.1)?, other.0.checked_mul(self.1)?);
        let bottom = self.1.checked_mul(other.1)?;
        Some(match operator {
            "+" => Self::new(left.checked_add(right)?, bottom),
            "-" => Self::new(left.checked_sub(right)?, bottom),
            "*" => Self::new(self.0.checked_mul(other.0)?, bottom),
            "/" => Self::new(left, right),
            "min" => Self::new(left.min(right), bottom),
            "mod" if right == 0 => Self(0, 1),
            "mod" => {
                let rest = (left % right).checked_add(right)? % right;
                // So near the divisor, the rules take a remainder for rounding error.
                let is_clear = (right - rest).abs() > bottom >> 27 || rest == 0;
                is_clear.then(|| Self::new(rest, bottom))?
            }
            "<" => Self((self.steps()? < other.steps()?).into(), 1),
            _ => unreachable!(),
        })
    }

    /// In ten-thousandths, with a tie away from zero.
    fn steps(self) -> Option<i128> {
        Some((self.0.abs().checked_mul(20_000)? / self.1 + 1) / 2 * self.0.signum())
    }

    fn within(self, limit: i128) -> Option<Self> {
        (self.0.abs() / self.1 < limit).then_some(self)
    }

    /// What an attribute that is given this holds.
    fn stored(self) -> Option<Num> {
        let steps = self.within(i32::MAX.into())?.steps()?;
        Some(Decimal(steps, 4).text().parse().unwrap())
    }
}

/// Its digits, and how many of them are after the point.
#[derive(Clone, Copy, Debug)]
struct Decimal(i128, u32);

impl Decimal {
    fn ratio(self) -> Ratio {
        Ratio::new(self.0, 10_i128.pow(self.1))
    }

    fn text(self) -> String {
        let (size, one, places) = (self.0.abs(), 10_i128.pow(self.1), self.1 as usize);
        format!("{}{}.{:0places$}", if self.0 < 0 { "-" } else { "" }, size / one, size % one)
    }
}

/// Of every size that an attribute can hold, with up to this many places.
fn decimal(most_places: u32) -> impl Strategy<Value = Decimal> {
    (any::<i64>(), 0..=9_u32, 0..=most_places).prop_map(|(digits, whole, places)| {
        Decimal(i128::from(digits) % (2 * 10_i128.pow(whole + places)), places)
    })
}

/// Its text, and its value if the model can hold that and no part is past 10¹⁵.
type Expression = (String, Option<Ratio>);

/// A formula of constants and of `A0`, `A1` and `A2`, which have these values.
fn expression(attributes: [Decimal; 3]) -> impl Strategy<Value = Expression> {
    let leaf = prop_oneof![
        (0..3_usize).prop_map(move |at| (format!("A{at}"), Some(attributes[at].ratio()))),
        decimal(7).prop_map(|constant| (constant.text(), Some(constant.ratio()))),
    ];
    leaf.prop_recursive(2, 4, 2, |part| {
        let operator = prop::sample::select(&["+", "-", "*", "*", "/", "min", "mod", "<"][..]);
        (part.clone(), operator, part).prop_map(|((left, a), operator, (right, b))| {
            let text = match operator {
                "min" | "mod" => format!("{operator}({left}, {right})"),
                _ => format!("({left} {operator} {right})"),
            };
            (text, a.zip(b).and_then(|(a, b)| a.apply(operator, b)?.within(10_i128.pow(15))))
        })
    })
}

fn formula_case() -> impl Strategy<Value = ([Decimal; 3], String, Num)> {
    [decimal(4), decimal(4), decimal(4)]
        .prop_flat_map(|attributes| (Just(attributes), expression(attributes)))
        .prop_filter_map("out of range", |(attributes, (text, value))| {
            Some((attributes, text, value?.stored()?))
        })
}

/// A base, a term for each of some stacks, a factor, and the sum times the factor.
fn product_case() -> impl Strategy<Value = (Decimal, Decimal, u16, Decimal, Num)> {
    (decimal(4), decimal(4), 1..200_u16, decimal(9)).prop_filter_map(
        "out of range",
        |(base, term, stacks, factor)| {
            let terms = term.ratio().apply("*", Ratio(stacks.into(), 1))?;
            let sum = base.ratio().apply("+", terms)?.within(i32::MAX.into())?;
            Some((base, term, stacks, factor, sum.apply("*", factor.ratio())?.stored()?))
        },
    )
}

/// The attribute `X` of a new entity, a tick after the actions that `act` gives.
fn value_of_x(text: &str, act: impl Fn(&Rules) -> Vec<Action>) -> Num {
    let rules = Rules::from_toml(&format!("game.edition = 2\n{text}")).unwrap();
    let mut world = World::new(rules.clone(), 0);
    let entity = world.spawn(Spawn::new()).unwrap();
    act(&rules).into_iter().for_each(|action| world.submit(action.to(entity)).unwrap());
    world.step().unwrap();
    world.current(entity, rules.attribute("X").unwrap()).unwrap()
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn a_formula_settles_to_its_exact_value((attributes, formula, exact) in formula_case()) {
        let mut text = format!("attributes.X.derived = '{formula}'\n");
        for (at, value) in attributes.iter().enumerate() {
            text += &format!("attributes.A{at}.default = '{}'\n", value.text());
        }
        prop_assert_eq!(value_of_x(&text, |_| Vec::new()), exact);
    }

    #[test]
    fn a_multiplier_settles_to_its_exact_value((base, term, stacks, factor, exact) in product_case()) {
        let [base, term, factor] = [base, term, factor].map(Decimal::text);
        let number: Num = factor.parse().unwrap();
        for duration in ["", "duration = '1s', stacking.max = 200,"] {
            let text = format!(
                "attributes.X.default = '{base}'
                effects.Add = {{ {duration} modifiers = {{ attribute = 'X', add = '{term}' }} }}
                effects.Constant = {{ {duration} modifiers = {{ attribute = 'X', multiply = '{factor}' }} }}
                effects.Captured = {{ {duration} modifiers = {{ attribute = 'X', multiply = 'param.by' }} }}"
            );
            let apply = |rules: &Rules, name| Action::apply(rules.effect(name).unwrap());
            let after_adding = |multiply: &dyn Fn(&Rules) -> Action| {
                value_of_x(&text, |rules| vec![Action::apply_stacks(rules.effect("Add").unwrap(), stacks), multiply(rules)])
            };
            prop_assert_eq!(after_adding(&|rules| apply(rules, "Constant")), exact);
            prop_assert_eq!(after_adding(&|rules| apply(rules, "Captured").with_param("by", number)), exact);
            if duration.is_empty() {
                let modify = |rules: &Rules| Action::modify(rules.attribute("X").unwrap(), Operation::Multiply, number);
                prop_assert_eq!(after_adding(&modify), exact);
            }
        }
    }
}
