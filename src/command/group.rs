//! The other units that one order is given to.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use crate::codec::{Field, Malformed, Reader, Writer};
use crate::rules::tables::Tables;
use crate::vocabulary::Entity;

/// In entity order, without repeats. It is one pointer wide, since most orders have none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Group(Option<Arc<Vec<Entity>>>);

impl Group {
    pub(crate) fn new(mut units: Vec<Entity>) -> Self {
        units.sort_unstable();
        units.dedup();
        Self((!units.is_empty()).then(|| Arc::new(units)))
    }

    pub(crate) fn units(&self) -> &[Entity] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

/// As bytes it is the stamps, four bytes each, and then each index as a step from the last.
impl Field for Group {
    fn absent() -> Option<Self> {
        Some(Self::default())
    }

    fn is_absent(&self) -> bool {
        self.0.is_none()
    }

    fn digest(&self, rules: &Tables) -> u64 {
        self.units().to_vec().digest(rules)
    }

    fn write(&self, out: &mut Writer<'_>) {
        let stamps = self.units().iter().flat_map(|unit| unit.stamp().get().to_le_bytes());
        out.string(&stamps.collect::<Vec<u8>>());
        let mut last = 0;
        for unit in self.units() {
            out.number((unit.index() - core::mem::replace(&mut last, unit.index())).into());
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        const INVALID: Malformed = Malformed::Invalid("a group holds something that is no entity");
        let (stamps, []) = input.string()?.as_chunks() else { return Err(INVALID) };
        let mut index = 0_u32;
        let units = stamps.iter().map(|&stamp| {
            let step = u32::try_from(input.number()?).ok();
            index = step.and_then(|step| index.checked_add(step)).ok_or(INVALID)?;
            Ok(Entity::new(index, NonZeroU32::new(u32::from_le_bytes(stamp)).ok_or(INVALID)?))
        });
        units.collect::<Result<_, _>>().map(Self::new)
    }

    fn renumber(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        *self = Self::new(self.units().iter().copied().map(map).collect());
    }

    fn show(&self, rules: &Tables, out: &mut String) {
        self.units().to_vec().show(rules, out);
    }
}
