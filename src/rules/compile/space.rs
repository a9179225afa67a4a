//! Places, selectors and pushes.

use alloc::boxed::Box;
use alloc::format;

use super::Compiler;
use super::numbers::Use;
use crate::def;
use crate::diagnostic::{Code, Problem, Reporting};
use crate::formula::Formula;
use crate::num::Point;
use crate::rules::tables::{Place, Relation, Selector, Shape};

/// What an order can carry.
const MAX_WAYPOINTS: usize = 1024;

pub(crate) fn relation(relation: def::Relation) -> Relation {
    match relation {
        def::Relation::Any => Relation::Any,
        def::Relation::Ally => Relation::Ally,
        def::Relation::Enemy => Relation::Enemy,
        def::Relation::Others => Relation::Others,
    }
}

impl Compiler<'_> {
    pub(crate) fn place(&mut self, place: &def::Place) -> Place {
        match place {
            def::Place::Point => {
                self.observe(crate::rules::lints::Observation::Point);
                Place::Point
            }
            def::Place::Role(role) => Place::Entity(self.who(role)),
            def::Place::Coordinates(pair) => Place::Coordinates(
                [0, 1].map(|axis| self.at(axis, |this| this.coordinate(&pair[axis]))).into(),
            ),
            def::Place::Offset(offset) => Place::Offset {
                at: self.at("at", |this| this.place(&offset.at)).into(),
                toward: self.optional("toward", &offset.toward, Self::place).map(Box::new),
                distance: self.maybe("distance", &offset.distance, Use::NUMBER),
                angle: self.nonzero("angle", &offset.angle, Use::NUMBER),
            },
        }
    }

    fn coordinate(&mut self, text: &def::Formula) -> Formula {
        let formula = self.formula_here(text, Use::NUMBER);
        if formula.constant().is_some_and(|value| value.abs() > Point::LIMIT) {
            let message =
                format!("`{text}` is out of range: coordinates reach {} either way", Point::LIMIT);
            self.raise(Problem::new(Code::OutOfRange, message));
        }
        formula
    }

    pub(crate) fn route(&mut self, route: &def::Route) -> Box<[Place]> {
        match &route.waypoints[..] {
            [] => {
                self.meaningless("move", "needs at least one place");
                Box::default()
            }
            [only] => [self.at("move", |this| this.place(only))].into(),
            several if several.len() > MAX_WAYPOINTS => {
                let message = format!("a walk may have {MAX_WAYPOINTS} waypoints at most");
                self.raise_at("move", Problem::new(Code::TooLarge, message).on_key());
                Box::default()
            }
            several => self.list("move", several, Self::place),
        }
    }

    pub(crate) fn selector(&mut self, selector: &def::Selector) -> Selector {
        let (shape, count) =
            (self.shape(selector), self.maybe("count", &selector.count, Use::SIZE));
        self.selecting = true;
        Selector {
            shape,
            relation: relation(selector.relation),
            count,
            order_by: self.maybe("order_by", &selector.order_by, Use::NUMBER),
            when: self.maybe("when", &selector.when, Use::NUMBER),
            line_of_sight: selector.line_of_sight,
            dead: selector.dead,
            units: self.ids("unit", &selector.unit),
            untargetable: selector.untargetable,
        }
    }

    fn shape(&mut self, selector: &def::Selector) -> Shape {
        let around = self.optional("around", &selector.around, Self::place);
        let toward = self.optional("toward", &selector.toward, Self::place);
        let radius = self.maybe("radius", &selector.radius, Use::SIZE);
        let cone = self.maybe("cone", &selector.cone, Use::SIZE);
        let width = self.maybe("width", &selector.width, Use::SIZE);
        if let Some(jumps) = self.maybe("jumps", &selector.jumps, Use::SIZE) {
            let others = ["around", "cone", "width", "toward"];
            self.forbid(
                selector,
                &others,
                "means nothing beside `jumps`, which starts at the target",
            );
            return Shape::Chain { jumps, radius };
        }
        let Some(around) = around else {
            let others = ["radius", "cone", "width", "toward"];
            self.forbid(selector, &others, "needs `around`, the place to measure from");
            return Shape::World;
        };
        match (cone, width, radius) {
            (Some(degrees), None, radius) => {
                return Shape::Cone { around, radius, degrees, toward };
            }
            (None, Some(width), Some(length)) => {
                return Shape::Line { around, length, width, toward };
            }
            (None, None, radius) if toward.is_none() => return Shape::Circle { around, radius },
            (None, None, _) => self.meaningless("toward", "needs a `cone` or a `width` to aim"),
            (None, Some(_), None) => {
                self.meaningless("width", "needs a `radius`, the length of the line")
            }
            (Some(_), Some(_), _) => self.meaningless("width", "means nothing beside `cone`"),
        }
        Shape::World
    }
}
