//! Actions.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::{ByName, Formula, Names, Place, Push, Recipients, Role, Route};
use crate::def::record;

record! {
    /// One verb, the keys that go with it, and who it is for.
    pub struct Action {
        /// Verb: applies this effect. Takes `stacks`, `params`, `level`, `duration`, `key` and
        /// `while_casting`.
        apply: Option<String>,
        /// Verb: ends the instances of this effect. Takes `stacks`, `key` and `own`.
        remove: Option<String>,
        /// Verb: ends the instances that have or grant any of these tags, oldest first. Takes
        /// `count`.
        dispel: Names,
        /// Verb: gives the recipient a copy of each instance on `from` that has any of these tags.
        /// Takes `from`, `count` and `take`.
        copy: Names,
        /// Verb: changes the time left on the instances of this effect, or of those with some
        /// `tags`, by one operation. Takes `own`.
        modify_duration: Option<String> |
            /// `modify_duration = { tags }`, in place of a name.
            modify_durations: Option<Tagged>,
        /// Verb: changes this var of the action's own instance, by one operation. Takes `effect` and
        /// `own`.
        set: Option<String>,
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
        /// Verb: grants this ability, or the last that somebody released. Takes `key` and `level`.
        grant_ability: Option<String> |
            /// `grant_ability = { last_of }`, in place of a name.
            grant_last: Option<LastOf>,
        /// Verb: takes back this ability, or with `"*"` all that `key` grants.
        revoke_ability: Option<String>,
        /// Verb: changes the time left on this ability's or shared key's cooldown, or on those of
        /// all abilities with some `tags`. Takes one operation, or `refill`.
        modify_cooldown: Option<String> |
            /// `modify_cooldown = { tags }`, in place of a name.
            modify_cooldowns: Option<Tagged>,
        /// Verb: in a trigger on `released`, queues that cast's `on_release` again.
        echo: bool,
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
        /// Verb: summons this unit. Takes `at`, `like` and `link`.
        spawn: Option<String>,
        /// Verb: the source remembers the recipient under this name, or with `spawn` the new unit.
        link: Option<String>,
        /// Verb: the source forgets whom it remembers under this name.
        unlink: Option<String>,
        /// Verb: the recipient keeps its offset from this role. Takes `hidden`.
        attach: Option<Role>,
        /// Verb: frees the recipient from what it is attached to.
        detach: bool,
        /// Verb: forces the recipient to move.
        push: Option<Box<Push>>,
        /// Verb: ends the recipient's push where it is, as a wall would.
        stop_push: bool,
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
        /// Only the source's instances.
        own: bool,
        /// The most instances to dispel or copy.
        count: Option<Formula>,
        /// Whose instances are copied.
        from: Option<Role>,
        /// Ends the instances that are copied.
        take: bool,
        /// Sets the var of the recipient's instances of this effect.
        effect: Option<String>,
        /// Makes all the charges ready, in place of an operation.
        refill: bool,
        /// The new unit starts with this role's bases and abilities.
        like: Option<Role>,
        /// Puts the recipient inside what it is attached to: untargetable and disabled.
        hidden: bool,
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
        /// What the grant or the instance is held under, such as an item slot. Default `"default"`.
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

    /// Every definition with one of some tags.
    pub struct Tagged {
        /// The tags.
        tags: Names where required,
    }

    /// The last ability that somebody released.
    pub struct LastOf {
        /// Who released it.
        last_of: Role where required,
        /// Only those with one of these tags count. By default, all do.
        tags: Names,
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
