//! What a queued action does: a compiled action, or a verb whose numbers the host gave.

use alloc::string::String;
use alloc::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::{check_point, check_stored, known};
use crate::codec::{Field, Malformed, Reader, Writer, read_id, term, variants, write_id};
use crate::error::Error;
use crate::num::{Num, Point};
use crate::rules::tables::{Action, Program, Script, Tables};
use crate::vocabulary::{
    AbilityId, ActionId, AttributeId, CooldownId, DamageId, EffectId, Id, Name, Operation, Player,
    ProjectileId, TagId, Team, Tick, UnitId,
};

variants! {
    pub(crate) enum Work {
        1 => Compiled { 1 => action: ActionRef },
        2 => Plain { 1 => resolved: ResolvedAction },
    }
}

variants! {
    /// A verb with plain numbers, which the host can submit without compiling or allocating.
    #[derive(Copy)]
    pub(crate) enum ResolvedAction {
        1 => Apply { 1 => effect: EffectId, 2 => stacks: u16 = 1, 3 => duration: Option<Tick> },
        2 => Remove { 1 => effect: EffectId, 2 => stacks: Option<u32>, 3 => own: bool },
        3 => Dispel { 1 => tag: TagId, 2 => count: Option<u32> },
        4 => Modify { 1 => attribute: AttributeId, 2 => operation: Operation, 3 => magnitude: Num },
        5 => Damage { 1 => amount: Num, 2 => kind: Option<DamageId> },
        6 => Heal { 1 => amount: Num },
        7 => AddTag { 1 => tag: TagId },
        8 => RemoveTag { 1 => tag: TagId },
        9 => Grant { 1 => ability: AbilityId, 2 => key: Name = Name::DEFAULT_KEY },
        10 => Revoke { 1 => ability: AbilityId, 2 => key: Name = Name::DEFAULT_KEY },
        11 => RevokeAll { 1 => key: Name = Name::DEFAULT_KEY },
        12 => ModifyCooldown { 1 => cooldown: CooldownId, 2 => operation: Operation, 3 => magnitude: Num },
        13 => Interrupt,
        14 => Revive { 1 => life: Num },
        15 => Despawn,
        16 => Team { 1 => team: Team },
        17 => Launch { 1 => projectile: ProjectileId },
        18 => Spawn { 1 => unit: UnitId, 2 => at: Point },
        19 => Teleport { 1 => to: Point },
        20 => Cue { 1 => name: Name, 2 => amount: Num },
        21 => Hook { 1 => name: Name, 2 => amount: Num },
        22 => Signal { 1 => name: Name, 2 => amount: Num },
        23 => HandOver { 1 => player: Option<Player> },
        24 => Reserve { 1 => key: Name, 2 => attribute: AttributeId, 3 => amount: Num },
    }
}

impl Work {
    #[inline(always)]
    pub(crate) fn check(&self, rules: &Tables) -> Result<(), Error> {
        match self {
            Self::Plain { resolved } => resolved.check(rules),
            Self::Compiled { action: ActionRef { script: Some(script), .. } }
                if script.fingerprint != rules.fingerprint =>
            {
                Err(Error::OtherRules("action"))
            }
            Self::Compiled { .. } => Ok(()),
        }
    }
}

impl ResolvedAction {
    /// Checks what the rules' compiler checks of the same verb. It is inlined all the way into
    /// the game's call, where the verb is known and one arm is left.
    #[inline(always)]
    fn check(&self, rules: &Tables) -> Result<(), Error> {
        match *self {
            Self::Apply { effect, duration, .. } => {
                if known(&rules.effects, effect)?.is_instant() && duration.is_some() {
                    return Err(Error::Meaningless("an instant effect takes no duration"));
                }
                Ok(())
            }
            Self::Remove { effect, .. } => known(&rules.effects, effect).map(drop),
            Self::Dispel { tag, .. } | Self::AddTag { tag } | Self::RemoveTag { tag } => {
                known(&rules.tags, tag).map(drop)
            }
            Self::Modify { attribute, .. } => check_stored(rules, attribute),
            Self::Reserve { attribute, .. } => known(&rules.attributes, attribute).map(drop),
            Self::Damage { kind: Some(kind), .. } => known(&rules.damage, kind).map(drop),
            Self::Damage { .. } | Self::Heal { .. } | Self::Revive { .. } => {
                if rules.game.life.is_some() { Ok(()) } else { Err(Error::NoLife) }
            }
            Self::Grant { ability, .. } | Self::Revoke { ability, .. } => {
                known(&rules.abilities, ability).map(drop)
            }
            Self::ModifyCooldown { cooldown, .. } => {
                rules.cooldowns.text(cooldown).map(drop).ok_or(Error::OtherRules(CooldownId::NOUN))
            }
            Self::Launch { projectile } => known(&rules.projectiles, projectile).map(drop),
            Self::Spawn { unit, at } => known(&rules.units, unit).and_then(|_| check_point(at)),
            Self::Teleport { to } => check_point(to),
            Self::RevokeAll { .. } | Self::Interrupt | Self::Despawn | Self::Team { .. } => Ok(()),
            Self::Cue { .. } | Self::Hook { .. } | Self::Signal { .. } => Ok(()),
            Self::HandOver { .. } => Ok(()),
        }
    }
}

/// An action of the rules, or of a script that the host compiled.
#[derive(Clone, Debug)]
pub(crate) struct ActionRef {
    pub script: Option<Arc<Script>>,
    pub id: ActionId,
}

impl ActionRef {
    #[inline]
    pub(crate) fn in_rules(id: ActionId) -> Self {
        Self { script: None, id }
    }

    /// Another action of the same program.
    pub(crate) fn sibling(&self, id: ActionId) -> Self {
        Self { script: self.script.clone(), id }
    }

    #[inline]
    pub(crate) fn get<'a>(&'a self, rules: &'a Tables) -> &'a Action {
        &self.program(rules)[self.id]
    }

    #[inline]
    fn program<'a>(&'a self, rules: &'a Tables) -> &'a Program {
        self.script.as_ref().map_or(&rules.program, |script| &script.program)
    }

    fn source(&self) -> &[u8] {
        self.script.as_ref().map_or(&[], |script| &script.source)
    }
}

impl PartialEq for ActionRef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.source() == other.source()
    }
}

/// The script's source, empty for the rules, and then the action's path.
impl Field for ActionRef {
    fn digest(&self, rules: &Tables) -> u64 {
        let path = self.program(rules).names().hash(self.id).to_bits();
        self.script
            .as_ref()
            .map_or(path, |script| path.wrapping_add(term(1, xxh3_64(&script.source))))
    }

    fn write(&self, out: &mut Writer<'_>) {
        out.string(self.source());
        write_id(self.id, self.program(out.rules).names(), out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let source = input.string()?;
        let script = if source.is_empty() { None } else { input.script(source) };
        if script.is_none() && !source.is_empty() {
            input.note_unknown("meaning for", "an action that the game compiled");
        }
        let program =
            script.as_ref().map_or(&input.rules.tables().program, |script| &script.program);
        let id = read_id(program.names(), input)?;
        Ok(Self { script, id })
    }

    fn show(&self, rules: &Tables, out: &mut String) {
        out.push_str(self.program(rules).names().text(self.id).unwrap_or("?"));
        if self.script.is_some() {
            out.push_str(&alloc::format!(" of script {:016x}", xxh3_64(self.source())));
        }
    }
}
