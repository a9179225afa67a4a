//! Finding ids again after the rules change.

use super::Rules;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, ProjectileId, Subject, TagId, UnitId,
};

/// An id that has a name in the rules: that of an attribute, a tag, an effect, an ability, a
/// cooldown, a damage type, a projectile or a unit.
pub trait RulesId: Copy + Into<Subject> + sealed::Named {}

mod sealed {
    pub trait Named: Sized {
        /// The one that has this name, or whose `was` is it.
        fn named(rules: &super::Rules, name: &str) -> Option<Self>;
    }
}

macro_rules! rules_ids {
    ($($id:ty),*) => {$(
        impl RulesId for $id {}

        impl sealed::Named for $id {
            fn named(rules: &Rules, name: &str) -> Option<Self> {
                let find = |name: &str| rules.0.declarations.find(name).ok();
                find(name).or_else(|| find(&rules.renamed::<Self>(name)?))
            }
        }
    )*};
}

rules_ids!(AttributeId, TagId, EffectId, AbilityId, CooldownId, DamageId, ProjectileId, UnitId);

impl Rules {
    /// What an id of the `earlier` rules is in these, unless its definition is gone. It follows
    /// `was`.
    ///
    /// ```
    /// use lockcast::Rules;
    ///
    /// let earlier = Rules::from_toml("attributes.Mana = {}")?;
    /// let rules = Rules::from_toml("attributes = { Armour = {}, Magic.was = 'Mana' }")?;
    /// let mana = earlier.attribute("Mana")?;
    /// assert_eq!(rules.name(mana), Some("Armour"));
    /// assert_eq!(rules.find_again(mana, &earlier), Some(rules.attribute("Magic")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find_again<I: RulesId>(&self, id: I, earlier: &Self) -> Option<I> {
        I::named(self, earlier.name(id)?)
    }

    /// Whether one is a clone of the other. Unlike the fingerprint, this tells apart rules that
    /// differ only in what presentation reads.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        alloc::sync::Arc::ptr_eq(&self.0, &other.0)
    }
}
