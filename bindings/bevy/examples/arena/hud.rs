//! The interface: menu, action bar, meters, buffs, tooltips and messages.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_lockcast::SimSessionEvent;
use bevy_lockcast::prelude::*;
use lockcast::inspect::Level;
use lockcast::net::SessionEvent;
use lockcast::{CastPhase, Subject, Timer};

use crate::Roles;
use crate::look::{Meta, Shapes};

pub const LIFE: Color = Color::srgb(0.36, 0.9, 0.58);
pub const DANGER: Color = Color::srgb(1.0, 0.36, 0.45);
pub const GOLD: Color = Color::srgb(1.0, 0.85, 0.4);
const MANA: Color = Color::srgb(0.5, 0.72, 1.0);
const PANEL: Color = Color::srgb(0.075, 0.085, 0.15);
const EDGE: Color = Color::srgb(0.22, 0.25, 0.42);
const MUTED: Color = Color::srgb(0.6, 0.64, 0.8);
const KEYS: [&str; 4] = ["LMB", "Q", "E", "Space"];

pub fn plugin(app: &mut App) {
    app.init_resource::<Notice>()
        .add_systems(Startup, lay_out)
        .add_systems(Update, (news, (rows, slots, labels).chain(), meters));
}

/// A line that shows for a moment.
#[derive(Resource, Default)]
pub struct Notice {
    text: String,
    seconds: f32,
}

impl Notice {
    pub fn show(&mut self, text: impl Into<String>) {
        *self = Self { text: text.into(), seconds: 2.0 };
    }
}

#[derive(Component, Clone, Copy)]
enum Label {
    Score,
    Banner,
    Notice,
    Trouble,
    Tooltip,
    Meter(Meter),
}

#[derive(Component, Clone, Copy)]
enum Meter {
    Pool(&'static str, &'static str),
    Cast,
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Row {
    Menu,
    Actions,
    Buffs,
}

/// The icon of an ability or an effect. Its children are its picture, its sweep and its count.
#[derive(Component, Clone, Copy, PartialEq)]
pub struct Slot {
    unit: lockcast::Entity,
    pub subject: Subject,
}

fn text(text: &str, size: f32, color: Color) -> impl Bundle + use<> {
    (Text::new(text), TextFont::from_font_size(size), TextColor(color))
}

fn column(gap: f32) -> Node {
    let (flex_direction, align_items) = (FlexDirection::Column, AlignItems::Center);
    Node { flex_direction, align_items, row_gap: px(gap), ..default() }
}

/// Covers its parent, and centres its children.
fn overlay() -> Node {
    let (position_type, justify_content) = (PositionType::Absolute, JustifyContent::Center);
    Node {
        position_type,
        justify_content,
        width: percent(100),
        height: percent(100),
        ..column(0.0)
    }
}

fn panel(node: Node) -> impl Bundle {
    let node = Node { border: px(2).all(), border_radius: BorderRadius::all(px(8)), ..node };
    (node, BackgroundColor(PANEL), BorderColor::all(EDGE))
}

fn meter(meter: Meter, color: Color) -> impl Bundle {
    let fill = Node { border_radius: BorderRadius::all(px(5)), ..default() };
    (
        panel(Node { width: px(220), height: px(24), ..default() }),
        children![
            (meter, fill, BackgroundColor(color.darker(0.28))),
            (overlay(), children![(Label::Meter(meter), text("", 13.0, Color::WHITE))]),
        ],
    )
}

fn lay_out(mut commands: Commands) {
    let row = |row: Row, gap| (row, Node { column_gap: px(gap), ..default() });
    let note =
        |max_width| panel(Node { padding: px(10).all(), max_width: px(max_width), ..default() });
    let help = "WASD or right click to move. Aim with the mouse.";
    let pools = [("Health", "MaxHealth", LIFE), ("Mana", "MaxMana", MANA)];
    let [life, mana] = pools.map(|(now, most, color)| meter(Meter::Pool(now, most), color));
    commands.spawn((
        Node {
            justify_content: JustifyContent::Start,
            padding: px(10).all(),
            row_gap: px(14),
            ..overlay()
        },
        children![
            (Label::Score, text("", 18.0, MUTED)),
            (note(900), children![(Label::Trouble, text("", 14.0, DANGER))]),
        ],
    ));
    commands.spawn((
        Node {
            justify_content: JustifyContent::Start,
            padding: vh(13).top(),
            row_gap: px(30),
            ..overlay()
        },
        children![(Label::Banner, text("", 52.0, Color::WHITE)), row(Row::Menu, 18)],
    ));
    commands.spawn((
        Node {
            justify_content: JustifyContent::End,
            padding: px(8).all(),
            row_gap: px(6),
            ..overlay()
        },
        children![
            (Label::Notice, text("", 18.0, GOLD)),
            (note(380), children![(Label::Tooltip, text("", 15.0, Color::WHITE))]),
            meter(Meter::Cast, GOLD),
            row(Row::Buffs, 6),
            (
                Node { align_items: AlignItems::Center, column_gap: px(16), ..default() },
                children![life, row(Row::Actions, 8), mana],
            ),
            text(help, 12.0, MUTED),
        ],
    ));
}

/// What a row should hold now.
fn wanted(sim: &Sim, row: Row) -> Option<Vec<Slot>> {
    let unit = if row == Row::Menu { sim.seat()? } else { sim.hero()? };
    let mut subjects: Vec<Subject> = match row {
        Row::Buffs => sim.effects(unit).map(|held| held.effect.into()).collect(),
        _ => (sim.action_bar(unit).ok()?.iter())
            .filter(|status| row == Row::Actions || status.verdict.is_ready())
            .map(|status| status.ability.into())
            .collect(),
    };
    subjects.retain(|&subject| Meta::of(sim, subject).text("shape").is_some());
    subjects.sort_by_key(|&subject| {
        let key = Meta::of(sim, subject).text("key");
        (KEYS.iter().position(|&it| Some(it) == key), key)
    });
    Some(subjects.into_iter().map(|subject| Slot { unit, subject }).collect())
}

/// Builds a row again when what it should hold has changed.
fn rows(
    mut commands: Commands,
    (sim, shapes): (If<Res<Sim>>, Res<Shapes>),
    mut reloads: MessageReader<RulesChanged>,
    rows: Query<(Entity, &Row, Option<&Children>)>,
    slots: Query<&Slot>,
) {
    let reloaded = reloads.read().count() > 0;
    for (entity, &row, children) in rows {
        let wanted = wanted(&sim, row).unwrap_or_default();
        if !reloaded && slots.iter_many(children.into_iter().flatten()).eq(&wanted) {
            continue;
        }
        commands.entity(entity).despawn_children();
        for slot in wanted {
            let mut widget = commands.spawn((slot, Interaction::None, ChildOf(entity)));
            fill(&mut widget, row, Meta::of(&sim, slot.subject), &shapes);
        }
    }
}

fn fill(widget: &mut EntityCommands, row: Row, meta: Meta, shapes: &Shapes) {
    let word = |key| meta.text(key).unwrap_or_default();
    let picture = |side| {
        let image = ImageNode::new(shapes.image(word("shape"))).with_color(meta.color());
        let upward = UiTransform::from_rotation(Rot2::degrees(if word("shape") == "shield" {
            90.0
        } else {
            -45.0
        }));
        (image, upward, Node { width: px(side), height: px(side), ..default() })
    };
    if row == Row::Menu {
        widget.insert((
            panel(Node { width: px(230), padding: px(20).all(), ..column(12.0) }),
            children![
                picture(72),
                text(word("name"), 24.0, meta.color()),
                (text(word("text"), 14.0, MUTED), TextLayout::justify(Justify::Center)),
                text(&format!("[{}]", word("key")), 16.0, Color::WHITE),
            ],
        ));
        return;
    }
    let (side, size) = if row == Row::Actions { (62, 20.0) } else { (34, 14.0) };
    let corner =
        Node { position_type: PositionType::Absolute, left: px(4), bottom: px(1), ..default() };
    widget.insert((
        panel(Node {
            width: px(side),
            height: px(side),
            justify_content: JustifyContent::Center,
            ..column(0.0)
        }),
        children![
            picture(side * 11 / 20),
            (
                Node { border_radius: BorderRadius::all(px(6)), ..overlay() },
                BackgroundGradient::default()
            ),
            (
                text("", size, Color::WHITE),
                TextShadow { offset: Vec2::ONE, ..default() },
                Node { position_type: PositionType::Absolute, ..default() }
            ),
            (text(word("key"), 11.0, Color::WHITE), corner),
        ],
    ));
}

fn share_left(timer: Timer) -> f32 {
    timer.left_ticks as f32 / timer.total_ticks.max(1) as f32
}

/// How much of a slot is in shade, what is written on it, and whether it can be used.
fn slot_state(sim: &Sim, slot: Slot) -> Option<(f32, String, bool)> {
    let count = |count: u32| if count > 1 { count.to_string() } else { String::new() };
    if let Some(held) = sim.effects(slot.unit).find(|held| slot.subject == held.effect.into()) {
        return Some((1.0 - held.timer.map_or(1.0, share_left), count(held.stacks), true));
    }
    let status =
        sim.action_bar(slot.unit).ok()?.into_iter().find(|it| slot.subject == it.ability.into())?;
    let rate = sim.rules().tick_rate();
    let writing =
        match status.cooldown.filter(|timer| status.charges == 0 && timer.total_ticks > rate) {
            Some(timer) => format!("{:.1}", timer.left_ticks as f32 / rate as f32),
            None => count(status.charges),
        };
    Some((status.cooldown.map_or(0.0, share_left), writing, status.verdict.lacking.is_none()))
}

fn slots(
    sim: If<Res<Sim>>,
    slots: Query<(&Slot, &Interaction, &Children, &mut BorderColor)>,
    mut parts: Query<(Option<&mut ImageNode>, Option<&mut BackgroundGradient>, Option<&mut Text>)>,
) -> Result {
    for (&slot, interaction, children, mut border) in slots {
        let Some((shade, writing, is_affordable)) = slot_state(&sim, slot) else { continue };
        let color = if is_affordable { Meta::of(&sim, slot.subject).color() } else { EDGE };
        let is_lit = *interaction != Interaction::None;
        border.set_if_neq(BorderColor::all(if is_lit { color } else { EDGE }));
        if let [(Some(mut picture), ..), (_, Some(mut sweep), _), (.., Some(mut count))] =
            parts.get_many_mut([children[0], children[1], children[2]])?
        {
            let (angle, dark) = (TAU * (1.0 - shade), Color::BLACK.with_alpha(0.85));
            let stops = [(Color::NONE, 0.0), (Color::NONE, angle), (dark, angle), (dark, TAU)];
            *sweep = ConicGradient::new(UiPosition::CENTER, stops.map(Into::into).into()).into();
            picture.color = color.with_alpha(if writing.contains('.') { 0.2 } else { 1.0 });
            count.set_if_neq(Text(writing));
        }
    }
    Ok(())
}

/// A windup fills, and a channel drains.
pub fn cast_progress(sim: &Sim, unit: lockcast::Entity) -> Option<f32> {
    let cast = sim.cast(unit).filter(|cast| cast.phase != CastPhase::Recovery)?;
    let left = share_left(cast.timer?);
    Some(if cast.phase == CastPhase::Channel { left } else { 1.0 - left })
}

/// How full a meter is, and what it says. One that has nothing to say is hidden.
fn reading(sim: &Sim, meter: Meter) -> Option<(f32, String)> {
    let hero = sim.hero()?;
    match meter {
        Meter::Pool(now, most) => {
            let [now, most] = [now, most].map(|attribute| sim.read(Some(hero), attribute));
            Some((now / most.max(1.0), format!("{} / {most}", now.ceil())))
        }
        Meter::Cast => Some((
            cast_progress(sim, hero)?,
            Meta::of(sim, sim.cast(hero)?.ability).text("name")?.into(),
        )),
    }
}

fn meters(
    sim: Option<Res<Sim>>,
    meters: Query<(&Meter, &mut Node, &ChildOf)>,
    mut frames: Query<&mut Visibility>,
) -> Result {
    for (&meter, fill, frame) in meters {
        let share = sim.as_ref().and_then(|sim| reading(sim, meter)).map(|(share, _)| share);
        fill.map_unchanged(|node| &mut node.width)
            .set_if_neq(percent(100.0 * share.unwrap_or(0.0)));
        let visibility = if share.is_some() { Visibility::Inherited } else { Visibility::Hidden };
        frames.get_mut(frame.parent())?.set_if_neq(visibility);
    }
    Ok(())
}

/// The numbers are this hero's, as they are now.
fn tooltip(sim: &Sim, slot: Slot) -> Option<String> {
    let Subject::Ability(ability) = slot.subject else {
        let meta = Meta::of(sim, slot.subject);
        return Some(format!("{}\n{}", meta.text("name")?, meta.text("text")?));
    };
    let about = sim.describe(slot.unit, ability, Level::Held).ok()?;
    let facts = about.fill(if about.numbers.contains_key("cost.Mana") {
        "{cooldown}, {cost.Mana} mana"
    } else {
        "{cooldown}"
    });
    Some(format!("{} ({facts})\n{}", about.title(), about.text()?))
}

fn banner(sim: &Sim) -> Option<(String, Color)> {
    let mut stages = sim.effects(sim.arena()?).map(|held| Meta::of(sim, held.effect));
    stages.find_map(|meta| Some((meta.text("name")?.into(), meta.color()))).or_else(|| {
        match sim.hero() {
            None => Some(("Choose a hero".into(), Color::WHITE)),
            Some(hero) => (!sim.is_alive(hero)).then(|| ("You fell".into(), DANGER)),
        }
    })
}

fn labels(
    sim: Option<Res<Sim>>,
    (rules, link, notice): (Res<RulesStatus>, Option<Res<LinkStatus>>, Res<Notice>),
    slots: Query<(&Slot, &Interaction)>,
    labels: Query<(&Label, &mut Text, &mut TextColor, &ChildOf)>,
    mut nodes: Query<&mut Node>,
) -> Result {
    let hovered = slots.iter().find(|(_, it)| **it != Interaction::None).map(|(&slot, _)| slot);
    for (&label, mut text, mut color, frame) in labels {
        let words = match (label, sim.as_deref()) {
            (Label::Trouble, _) => match (&*rules, link.as_deref()) {
                (_, Some(LinkStatus::Failed(why))) | (RulesStatus::Broken(why), _) => {
                    // The log has the rest.
                    Some(Vec::from_iter(why.lines().take(3)).join("\n"))
                }
                (RulesStatus::Waiting, _) => Some("The new rules wait for the next match.".into()),
                (_, Some(LinkStatus::Connecting)) => Some("Connecting...".into()),
                _ => None,
            },
            (Label::Notice, _) => (notice.seconds > 0.0).then(|| notice.text.clone()),
            (_, None) => None,
            (Label::Score, Some(sim)) => {
                let [wave, last, slain] =
                    ["Wave", "LastWave", "Slain"].map(|it| sim.read(sim.arena(), it));
                (wave > 0.0).then(|| format!("Wave {wave} of {last}    Slain {slain}"))
            }
            (Label::Banner, Some(sim)) => banner(sim).map(|(words, tint)| {
                color.set_if_neq(TextColor(tint));
                words
            }),
            (Label::Tooltip, Some(sim)) => {
                hovered.filter(|it| Some(it.unit) == sim.hero()).and_then(|it| tooltip(sim, it))
            }
            (Label::Meter(meter), Some(sim)) => reading(sim, meter).map(|(_, words)| words),
        };
        if let Label::Trouble | Label::Tooltip = label {
            let display = if words.is_some() { Display::Flex } else { Display::None };
            nodes
                .get_mut(frame.parent())?
                .map_unchanged(|node| &mut node.display)
                .set_if_neq(display);
        }
        text.set_if_neq(Text(words.unwrap_or_default()));
    }
    Ok(())
}

fn news(
    time: Res<Time>,
    mut notice: ResMut<Notice>,
    mut reloads: MessageReader<RulesChanged>,
    mut news: MessageReader<SimSessionEvent>,
) {
    notice.seconds -= time.delta_secs();
    reloads.read().for_each(|_| notice.show("The rules are reloaded"));
    for SimSessionEvent(event) in news.read() {
        match event {
            SessionEvent::Rejoined { player, .. } => {
                notice.show(format!("Player {} is here", player + 1))
            }
            SessionEvent::Disconnected { player, .. } => {
                notice.show(format!("Seat {} is free", player + 1))
            }
            _ => {}
        }
    }
}
