//! Actions.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::{ByName, Formula, Names, Place, Push, Recipients, Role, Route};
use crate::def::record;

record! {
    /// One verb, the keys that go with it, and who it is for.
    pub struct Action {
        /// Verb: applies this effect. Takes `stacks`, `params`, `level`, `duration` and
        /// `while_casting`.
        apply: Option<String>,
        /// Verb: ends the instances of this effect. Takes `stacks` and `own`.
        remove: Option<String>,
        /// Verb: ends the instances that have or grant any of these tags, oldest first. Takes
        /// `count`.
        dispel: Names,
        /// Verb: changes this attribute's base, by one operation.
        modify: Option<String>,
        /// Verb: deals this much damage. Takes `type`.
        damage: Option<Formula>,
        /// Verb: heals this much life.
        heal: Option<Formula>,
        /// Verb: adds this loose tag.
        add_tag: Option<String>,
        /// Verb: removes this loose tag.
        remove_tag: Option<String>,
        /// Verb: grants this ability. Takes `key` and `level`.
        grant_ability: Option<String>,
        /// Verb: takes back this ability, or with `"*"` all that `key` grants.
        revoke_ability: Option<String>,
        /// Verb: changes the time left on this ability's or shared key's cooldown, by one operation.
        modify_cooldown: Option<String>,
        /// Verb: orders this ability cast at the recipient on the next tick. Takes `by` and `keep`.
        activate: Option<String>,
        /// Verb: orders the recipient to walk to a place, or along several.
        move_to as "move": Option<Route>,
        /// Verb: orders the recipient to chase this role. Takes `reach`.
        chase: Option<Role>,
        /// Verb: orders the recipient to stop.
        stop: bool,
        /// Verb: interrupts the recipient's cast.
        interrupt: bool,
        /// Verb: brings the dead back with this much life.
        revive: Option<Formula>,
        /// Verb: takes the recipient out of the world.
        despawn: bool,
        /// Verb: moves the recipient to this team.
        team: Option<Formula>,
        /// Verb: launches this projectile. Takes `at`, `toward` and `params`.
        launch: Option<String>,
        /// Verb: summons this unit. Takes `at`.
        spawn: Option<String>,
        /// Verb: forces the recipient to move.
        push: Option<Box<Push>>,
        /// Verb: puts the recipient at this place.
        teleport: Option<Place>,
        /// Verb: sends this cue to presentation. Takes `amount`.
        cue: Option<String>,
        /// Verb: calls this hook in the game's code. Takes `amount`.
        hook: Option<String>,
        /// Verb: sends this signal to the recipient's triggers. Takes `amount`.
        signal: Option<String>,
        /// Verb: runs these actions at once for each recipient, which is then their default `to`.
        /// Takes `let` and `else`.
        actions as "do": Option<Vec<Action>>,

        /// A role or a selector. By default, each of the cast's targets.
        to: Option<Recipients>,
        /// Passes the credit for this action, and all that it causes, to this role.
        source: Option<Role>,
        /// Tested for each recipient.
        when: Option<Formula>,
        /// A delay.
        after: Option<Formula>,
        /// How many times it runs. `index` counts them from 1.
        repeat: Option<Formula>,
        /// Its `after` neither keeps the cast running nor is dropped with it.
        detached: bool,

        /// How many stacks to apply (default 1) or remove (default all).
        stacks: Option<Formula>,
        /// Params for the effect or projectile, and all that it causes.
        params: ByName<Formula>,
        /// The level to apply or grant at. By default, the context's.
        level: Option<Formula>,
        /// A time or `"infinite"`, in place of the effect's own duration.
        duration: Option<Formula>,
        /// The effect ends with the cast.
        while_casting: bool,
        /// Removes only the source's instances.
        own: bool,
        /// The most instances to dispel.
        count: Option<Formula>,
        /// Operation: adds this.
        add: Option<Formula>,
        /// Operation: multiplies by this.
        multiply: Option<Formula>,
        /// Operation: replaces the value with this.
        override_with as "override": Option<Formula>,
        /// Operation: raises the value to this, if it is lower.
        at_least: Option<Formula>,
        /// Operation: lowers the value to this, if it is higher.
        at_most: Option<Formula>,
        /// The damage type. Without one the damage is unmitigated.
        damage_type as "type": Option<String>,
        /// What the grant is held under, such as an item slot. Default `"default"`.
        key: String = "default".into(),
        /// Who casts. By default, `self`.
        by: Option<Role>,
        /// Repeats the activation whenever it is ready.
        keep: bool,
        /// How close to chase.
        reach: Option<Formula>,
        /// The ability to use on enemies that come in range on the way.
        engage: Option<String>,
        /// With `engage`, how far away an enemy is approached.
        sight: Option<Formula>,
        /// Repeats the waypoints for ever.
        repeats as "loop": bool,
        /// The teleport goes only as far as a push would.
        stop_at_walls: bool,
        /// Where the projectile starts (default the source) or the unit appears (default the
        /// recipient or point).
        at: Option<Place>,
        /// Where the projectile goes. By default, at the recipient or point.
        toward: Option<Place>,
        /// A number for the cue, hook or signal to carry.
        amount: Option<Formula>,
        /// Params for the actions in `do`. They cannot see each other.
        lets as "let": ByName<Formula>,
        /// Actions for a recipient that fails `when`.
        otherwise as "else": Vec<Action>,
    }
}

impl Action {
    /// Reads one action from the keys of a TOML document, such as `damage = 5`, or from one
    /// inline table. Names and formulas are checked when it is compiled.
    ///
    /// # Errors
    ///
    /// If the text is not TOML, or has a key or a sort of value that an action does not take.
    #[cfg(feature = "toml")]
    pub fn from_toml(text: &str) -> Result<Self, crate::diagnostic::LoadError> {
        use crate::def::{Data, Document, Format};
        use crate::diagnostic::{Code, Focus, Problem, Reporting};
        let mut document = Document::default();
        let inline = text.trim_start().starts_with('{');
        let keyed = inline.then(|| alloc::format!("action = {}", text.trim_start()));
        document.add_text("action", keyed.as_deref().unwrap_or(text), Format::Toml);
        let mut report = core::mem::take(&mut document.report);
        if let Some(node) = document.root.get("action").filter(|_| inline) {
            let entries = document.root.as_table().into_iter().flatten();
            for (key, entry) in entries.filter(|(key, _)| *key != "action") {
                let message = alloc::format!("`{key}` is outside the action's braces");
                let focus = entry.key_span.map_or(Focus::Key, Focus::Exactly);
                report.raise(Problem::new(Code::Syntax, message).focus(focus));
            }
            document.root = node.clone();
        }
        let action = Self::read(&document.root, &mut report);
        document.finish(report, action)
    }
}
