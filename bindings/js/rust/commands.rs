//! Orders, actions and spawns. JavaScript keeps one as the calls that built it, which are made
//! here once there are rules to look its names up in.

use js_sys::Array;
use lockcast::*;
use wasm_bindgen::{JsCast, JsValue};

use crate::call::Call;
use crate::fault::{Answer, Fault};
use crate::handles::{Handle, Owned};
use crate::input::{FromJs, needed, property};
use crate::output::{ToJs, host_name};

type Built<T> = Result<T, Fault>;

/// `steps` is the property that lists the calls, which also tells the classes apart.
fn build<T>(
    value: &JsValue,
    rules: Option<&Rules>,
    (steps, wanted): (&'static str, &str),
    start: fn(&Call) -> Built<T>,
    refine: fn(&Call, T) -> Built<T>,
) -> Built<T> {
    let steps = Vec::<(String, JsValue)>::from_js(&property(value, steps), rules);
    let mut built = None;
    for (name, arguments) in steps.unwrap_or_default() {
        let call = Call::new(&name, arguments.unchecked_into::<Array>());
        call.under(needed(rules)?);
        built = Some(built.map_or_else(|| start(&call), |built| refine(&call, built))?);
    }
    built.ok_or_else(|| Fault::expected(wanted, value))
}

impl FromJs for Order {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Built<Self> {
        build(value, rules, ("order_steps", "an Order"), start_order, refine_order)
    }
}

fn start_order(call: &Call) -> Built<Order> {
    Ok(dispatch! { call;
        held(order: Handle<Order>) => order.read()?.clone(),
        activate(unit: Entity, ability: AbilityId) => Order::activate(unit, ability),
        release(unit: Entity) => Order::release(unit),
        cancel(unit: Entity) => Order::cancel(unit),
        move_to(unit: Entity, point: Point) => Order::move_to(unit, point),
        move_along(unit: Entity, waypoints: Vec<Point>) => Order::move_along(unit, waypoints),
        steer(unit: Entity, way: Point) => Order::steer(unit, way),
        chase(unit: Entity, quarry: Entity, reach: Num) => Order::chase(unit, quarry, reach),
        stop(unit: Entity) => Order::stop(unit),
    })
}

fn refine_order(call: &Call, order: Order) -> Built<Order> {
    Ok(dispatch! { call;
        at(target: Entity) => order.at(target),
        at_each(targets: Vec<Entity>) => order.at_each(targets),
        at_point(point: Point) => order.at_point(point),
        keep() => order.keep(),
        engage(ability: AbilityId) => order.engage(ability),
        with_sight(distance: Num) => order.with_sight(distance),
        looped() => order.looped(),
        queue() => order.queue(),
        group(units: Vec<Entity>) => order.group(units),
        with_param(name: Name, value: Num) => order.with_param(name, value),
        with_request(request: u32) => order.with_request(request),
    })
}

impl FromJs for Action {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Built<Self> {
        let wanted = "an Order, an Action or a Command";
        build(value, rules, ("action_steps", wanted), start_action, refine_action)
    }
}

fn start_action(call: &Call) -> Built<Action> {
    Ok(dispatch! { call;
        held(action: Handle<Action>) => action.read()?.clone(),
        apply(effect: EffectId) => Action::apply(effect),
        apply_stacks(effect: EffectId, stacks: u16) => Action::apply_stacks(effect, stacks),
        apply_for(effect: EffectId, duration_ticks: Tick) => Action::apply_for(effect, duration_ticks),
        remove(effect: EffectId) => Action::remove(effect),
        remove_stacks(effect: EffectId, stacks: u32) => Action::remove_stacks(effect, stacks),
        dispel(tag: TagId, count: Option<u32>) => Action::dispel(tag, count),
        modify(attribute: AttributeId, operation: Operation, magnitude: Num) =>
            Action::modify(attribute, operation, magnitude),
        damage(amount: Num) => Action::damage(amount),
        typed_damage(kind: DamageId, amount: Num) => Action::typed_damage(kind, amount),
        heal(amount: Num) => Action::heal(amount),
        add_tag(tag: TagId) => Action::add_tag(tag),
        remove_tag(tag: TagId) => Action::remove_tag(tag),
        grant_ability(ability: AbilityId, key: Name) => Action::grant_ability(ability, key),
        revoke_ability(ability: AbilityId, key: Name) => Action::revoke_ability(ability, key),
        revoke_all(key: Name) => Action::revoke_all(key),
        modify_cooldown(cooldown: CooldownId, operation: Operation, magnitude: Num) =>
            Action::modify_cooldown(cooldown, operation, magnitude),
        interrupt() => Action::interrupt(),
        revive(life: Num) => Action::revive(life),
        despawn() => Action::despawn(),
        team(team: Team) => Action::team(team),
        hand_over(player: Option<Player>) => Action::hand_over(player),
        reserve(key: Name, attribute: AttributeId, amount: Num) => Action::reserve(key, attribute, amount),
        launch(projectile: ProjectileId) => Action::launch(projectile),
        spawn(unit: UnitId, at: Point) => Action::spawn(unit, at),
        teleport(to: Point) => Action::teleport(to),
        cue(name: String, amount: Num) => Action::cue(host_name(name), amount),
        hook(name: String, amount: Num) => Action::hook(host_name(name), amount),
        signal(name: String, amount: Num) => Action::signal(host_name(name), amount),
    })
}

fn refine_action(call: &Call, action: Action) -> Built<Action> {
    Ok(dispatch! { call;
        to(recipient: Entity) => action.to(recipient),
        by(source: Entity) => action.by(source),
        with_level(level: Num) => action.with_level(level),
        with_param(name: Name, value: Num) => action.with_param(name, value),
        with_request(request: u32) => action.with_request(request),
        after(delay_ticks: Tick) => action.after(delay_ticks),
    })
}

pub fn compile(call: &Call) -> Answer {
    answer! { call;
        compile(rules: Rules, action: String, entities: Vec<(String, Entity)>) => {
            let action = serde_json::from_str(&action).map_err(|error| Fault::new("load", error))?;
            let entities: Vec<_> = entities.iter().map(|(name, it)| (name.as_str(), *it)).collect();
            Owned(Action::compile(&rules, &action, &entities)?)
        },
    }
}

impl FromJs for Spawn {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Built<Self> {
        build(value, rules, ("spawn_steps", "a Spawn"), start_spawn, refine_spawn)
    }
}

fn start_spawn(call: &Call) -> Built<Spawn> {
    Ok(dispatch! { call;
        new() => Spawn::new(),
        unit(unit: UnitId) => Spawn::unit(unit),
    })
}

fn refine_spawn(call: &Call, spawn: Spawn) -> Built<Spawn> {
    Ok(dispatch! { call;
        team(team: Team) => spawn.team(team),
        player(player: Player) => spawn.player(player),
        at(position: Point) => spawn.at(position),
        facing(degrees: Num) => spawn.facing(degrees),
        attribute(attribute: AttributeId, value: Num) => spawn.attribute(attribute, value),
        tag(tag: TagId) => spawn.tag(tag),
        ability(ability: AbilityId) => spawn.ability(ability),
        ability_at(ability: AbilityId, level: Num) => spawn.ability_at(ability, level),
        effect(effect: EffectId) => spawn.effect(effect),
        user_data(data: u64) => spawn.user_data(data),
        bot(driving: bool) => spawn.bot(driving),
    })
}

/// JavaScript's `Command` holds either one of ours, or an order and its player.
impl FromJs for Command {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Built<Self> {
        let [held, order] = ["held", "order"].map(|name| property(value, name));
        if !held.is_undefined() {
            Ok(Handle::<Self>::from_js(&held, rules)?.read()?.clone())
        } else if !order.is_undefined() {
            let player = Player::from_js(&property(value, "player"), rules)?;
            Ok(Order::from_js(&order, rules)?.sent_by(player))
        } else if !property(value, "order_steps").is_undefined() {
            Order::from_js(value, rules).map(Self::from)
        } else {
            Action::from_js(value, rules).map(Self::from)
        }
    }
}

impl ToJs for Order {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules; unit: self.unit(), ability: self.ability(), handle: Owned(self))
    }
}

impl ToJs for Command {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules; order: self.order().cloned(), player: self.player(), handle: Owned(self))
    }
}
