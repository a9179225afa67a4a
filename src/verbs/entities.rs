//! The verbs that make, remove and mark entities and projectiles.

use alloc::string::String;

use super::{Behaviour, Call, saturated};
use crate::def;
use crate::formula::{EntityRef, Formula};
use crate::rules::tables::{Bindings, Place};
use crate::rules::{Compiler, Use};
use crate::sim::{Sim, entities, projectiles};
use crate::vocabulary::{Entity, Name, ProjectileId, TagId, Team, UnitId};

#[derive(Debug)]
pub(crate) struct AddTag(TagId);

impl Behaviour for AddTag {
    type Written = String;
    type Recipient = Entity;
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, name: &String, _: &def::Action) -> Self {
        Self(compiler.given_tag("add_tag", name))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        entities::set_loose_tag(sim, recipient, self.0, true, context);
    }
}

#[derive(Debug)]
pub(crate) struct RemoveTag(TagId);

impl Behaviour for RemoveTag {
    type Written = String;
    type Recipient = Entity;
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, name: &String, _: &def::Action) -> Self {
        Self(compiler.id("remove_tag", name))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        entities::set_loose_tag(sim, recipient, self.0, false, context);
    }
}

#[derive(Debug)]
pub(crate) struct SetTeam(Formula);

impl Behaviour for SetTeam {
    type Written = def::Formula;
    type Recipient = Entity;
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, team: &def::Formula, _: &def::Action) -> Self {
        Self(compiler.formula("team", team, Use::between(0, Team::MAX.into())))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let team = saturated(sim.number(&self.0, context).count());
        entities::set_team(sim, recipient, team);
    }
}

#[derive(Debug)]
pub(crate) struct Despawn;

impl Behaviour for Despawn {
    type Written = ();
    type Recipient = Entity;
    const IMMEDIATE: bool = true;

    fn compile(_: &mut Compiler<'_>, _: &(), _: &def::Action) -> Self {
        Self
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        entities::despawn(sim, recipient, context.source, &context.origin);
    }
}

#[derive(Debug)]
pub(crate) struct Spawn {
    unit: UnitId,
    at: Option<Place>,
    like: Option<EntityRef>,
    link: Option<Name>,
}

impl Behaviour for Spawn {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["at", "like", "link"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self {
            unit: compiler.id("spawn", name),
            like: compiler.optional("like", &action.like, Compiler::who),
            link: action.link.as_ref().map(|name| compiler.word(name)),
            at: compiler.optional("at", &action.at, Compiler::place),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        let position = match &self.at {
            Some(at) => sim.query().point(at, context),
            None => sim.query().position_or_point(recipient, context),
        };
        let model = self.like.as_ref().and_then(|like| sim.query().who(like, context));
        let summon = entities::Summon { unit: self.unit, position, model, link: self.link };
        entities::summon(sim, summon, context);
    }
}

#[derive(Debug)]
pub(crate) struct Launch {
    pub projectile: ProjectileId,
    at: Option<Place>,
    toward: Option<Place>,
    pub params: Bindings,
}

impl Behaviour for Launch {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["at", "toward", "params"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self {
            projectile: compiler.id("launch", name),
            at: compiler.optional("at", &action.at, Compiler::place),
            toward: compiler.optional("toward", &action.toward, Compiler::place),
            params: compiler.bindings("params", &action.params),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        let mut context = context.clone();
        context.origin.lineage = sim.query().bind(&self.params, &context);
        let places = (self.at.as_ref(), self.toward.as_ref());
        projectiles::launch_projectile(sim, self.projectile, places, recipient, &context);
    }
}
