//! Handles to entities, ids of definitions, and names.

use std::mem::MaybeUninit;

use lockcast as lc;

use crate::boundary::{Failure, Numbered, Result, Status, Text, answer, numbered};

/// A handle to an entity, which is the same on every peer. Once the entity is despawned the handle
/// is stale, and names nobody.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Entity {
    /// 0 for none. The low 32 bits are its index, which a later entity may take.
    pub bits: u64,
}

impl Entity {
    pub(crate) fn get(self) -> Result<lc::Entity> {
        lc::Entity::from_bits(self.bits).ok_or_else(|| {
            Failure::new(Status::NoSuchEntity, format_args!("no entity has the bits {}", self.bits))
        })
    }

    pub(crate) fn optional(self) -> Result<Option<lc::Entity>> {
        (self.bits != 0).then(|| self.get()).transpose()
    }

    /// The entity, unless it is stale.
    pub(crate) fn within(self, view: &lc::View) -> Result<lc::Entity> {
        let entity = self.get()?;
        if view.exists(entity) { Ok(entity) } else { Err(lc::Error::NoSuchEntity(entity).into()) }
    }
}

/// The name of a cue, hook, signal, calc, param or key, held as a hash of its text. It is the same
/// under any rules.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Name {
    /// The hash, or 0 for none.
    pub bits: u64,
}

impl From<Name> for lc::Name {
    fn from(name: Name) -> Self {
        Self::from_bits(name.bits)
    }
}

/// The name with this text. Letter case matters.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_name_new(text: Text, out: Option<&mut MaybeUninit<Name>>) -> Status {
    answer(out, || Ok(lc::Name::from(text.get("text")?).into()))
}

/// An attribute. Like every id, it means something only to the rules that gave it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AttributeId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// A tag, or a parent of tags.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TagId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// An effect.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EffectId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// An ability.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct AbilityId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// An ability's own cooldown, which has the ability's bits, or a shared key.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CooldownId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// A damage type.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DamageId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// A kind of projectile.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ProjectileId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

/// A kind of unit.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UnitId {
    /// Its place among those of its kind, from 1, or 0 for none.
    pub bits: u16,
}

macro_rules! from_bits {
    ($($name:ident),*) => {$(
        impl From<lc::$name> for $name {
            fn from(value: lc::$name) -> Self {
                Self { bits: value.to_bits() }
            }
        }

        impl From<Option<lc::$name>> for $name {
            fn from(value: Option<lc::$name>) -> Self {
                value.map(Self::from).unwrap_or_default()
            }
        }
    )*};
}

macro_rules! ids {
    ($($name:ident = $noun:literal,)*) => {$(
        from_bits!($name);

        #[allow(dead_code, reason = "not every kind is read in every way")]
        impl $name {
            pub(crate) fn optional(self) -> Option<lc::$name> {
                lc::$name::from_bits(self.bits)
            }

            pub(crate) fn get(self) -> Result<lc::$name> {
                self.optional().ok_or_else(|| Failure::invalid(concat!("no ", $noun, " was given")))
            }

            /// The id, unless it is beyond those of the rules.
            pub(crate) fn within(self, rules: &lc::Rules) -> Result<lc::$name> {
                let id = self.get()?;
                rules.name(id).map(|_| id).ok_or_else(|| lc::Error::OtherRules($noun).into())
            }
        }
    )*};
}

from_bits!(Entity, Name);

ids! {
    AttributeId = "attribute",
    TagId = "tag",
    EffectId = "effect",
    AbilityId = "ability",
    CooldownId = "cooldown",
    DamageId = "damage type",
    ProjectileId = "projectile",
    UnitId = "unit",
}

/// What sort of thing a subject is.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum SubjectKind {
    /// Nothing.
    None,
    /// An attribute.
    Attribute,
    /// A tag.
    Tag,
    /// An effect.
    Effect,
    /// An ability.
    Ability,
    /// A cooldown.
    Cooldown,
    /// A damage type.
    Damage,
    /// A projectile.
    Projectile,
    /// A unit.
    Unit,
    /// A name that needs no declaration, such as a cue's.
    Name,
    /// One of `game.limits`.
    Limit,
}

numbered!(SubjectKind::Limit);

/// Whatever an event can name: any id, or a name. The rules give its text.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Subject {
    /// What sort of thing it is.
    pub kind: MaybeUninit<SubjectKind>,
    /// The bits of the id or the name.
    pub bits: u64,
}

impl From<Option<lc::Subject>> for Subject {
    fn from(subject: Option<lc::Subject>) -> Self {
        let (kind, bits) = match subject {
            Some(lc::Subject::Attribute(id)) => (SubjectKind::Attribute, id.to_bits().into()),
            Some(lc::Subject::Tag(id)) => (SubjectKind::Tag, id.to_bits().into()),
            Some(lc::Subject::Effect(id)) => (SubjectKind::Effect, id.to_bits().into()),
            Some(lc::Subject::Ability(id)) => (SubjectKind::Ability, id.to_bits().into()),
            Some(lc::Subject::Cooldown(id)) => (SubjectKind::Cooldown, id.to_bits().into()),
            Some(lc::Subject::Damage(id)) => (SubjectKind::Damage, id.to_bits().into()),
            Some(lc::Subject::Projectile(id)) => (SubjectKind::Projectile, id.to_bits().into()),
            Some(lc::Subject::Unit(id)) => (SubjectKind::Unit, id.to_bits().into()),
            Some(lc::Subject::Name(name)) => (SubjectKind::Name, name.to_bits()),
            Some(lc::Subject::Limit(limit)) => (SubjectKind::Limit, limit as u64),
            _ => (SubjectKind::None, 0),
        };
        Self { kind: MaybeUninit::new(kind), bits }
    }
}

impl Subject {
    /// It is absent for none, so that an event's `name` can be passed on unexamined.
    pub(crate) fn within(self, rules: &lc::Rules) -> Result<lc::Subject> {
        // No rules have an id as high as this.
        let bits = u16::try_from(self.bits).unwrap_or(u16::MAX);
        Ok(match SubjectKind::checked(self.kind)? {
            SubjectKind::None => return Err(Failure::ABSENT),
            SubjectKind::Attribute => AttributeId { bits }.within(rules)?.into(),
            SubjectKind::Tag => TagId { bits }.within(rules)?.into(),
            SubjectKind::Effect => EffectId { bits }.within(rules)?.into(),
            SubjectKind::Ability => AbilityId { bits }.within(rules)?.into(),
            SubjectKind::Cooldown => CooldownId { bits }.within(rules)?.into(),
            SubjectKind::Damage => DamageId { bits }.within(rules)?.into(),
            SubjectKind::Projectile => ProjectileId { bits }.within(rules)?.into(),
            SubjectKind::Unit => UnitId { bits }.within(rules)?.into(),
            SubjectKind::Name => lc::Name::from_bits(self.bits).into(),
            SubjectKind::Limit => {
                let limit = lc::Limit::ALL.get(usize::from(bits));
                (*limit.ok_or_else(|| Failure::invalid("there is no such limit"))?).into()
            }
        })
    }
}
