//! Starting values that an attribute's bounds would change.

use alloc::format;

use super::{Linter, path_to};
use crate::diagnostic::{Code, Path, PathSegment, Problem};
use crate::formula::Formula;
use crate::num::Num;
use crate::rules::tables::Base;
use crate::vocabulary::AttributeId;

impl Linter<'_> {
    pub(super) fn starting_values(&mut self) {
        let (tables, definitions) = (self.tables, self.definitions);
        for ((id, attribute), name) in tables.attributes.iter().zip(definitions.attributes.keys()) {
            // A default of 0 may only have been left out.
            if let Base::Stored(default) = &attribute.base
                && default.constant() != Some(Num::ZERO)
            {
                self.bounds(id, default, || path_to("attributes", name, &["default".into()]));
            }
        }
        for ((_, unit), name) in tables.units.iter().zip(definitions.units.keys()) {
            for (id, start) in &unit.attributes {
                let key = || PathSegment::key(tables.text((*id).into()).unwrap_or_default());
                self.bounds(*id, start, || path_to("units", name, &["attributes".into(), key()]));
            }
        }
    }

    fn bounds(&mut self, id: AttributeId, start: &Formula, path: impl FnOnce() -> Path) {
        let (attribute, name) =
            (&self.tables.attributes[id], self.tables.text(id.into()).unwrap_or_default());
        let Some(start) = start.constant().map(Num::settled) else { return };
        let bound = |bound: &Option<Formula>| Some(bound.as_ref()?.constant()?.settled());
        let below = bound(&attribute.min).filter(|&min| start < min).map(|min| ("min", min));
        let above = bound(&attribute.max).filter(|&max| start > max).map(|max| ("max", max));
        if let Some((key, bound)) = below.or(above).filter(|_| !self.is_external(name)) {
            let message =
                format!("`{name}` cannot start at {start}: its `{key}` makes that {bound}");
            self.warn(path(), Problem::new(Code::OutOfBounds, message));
        }
    }
}
