//! Plain shapes, and the `meta` that chooses among them.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_lockcast::prelude::*;
use lockcast::{Subject, Value};

use crate::SCALE;

/// How opaque a shape is at each point from -1 to 1. Those with a front face +x.
type Shape = fn(Vec2) -> f32;

const SHAPES: [(&str, Shape); 12] = [
    ("disc", |p| inside(p.length() - 0.95)),
    ("ring", |p| inside((p.length() - 0.9).abs() - 0.06)),
    ("glow", |p| (1.0 - p.length()).max(0.0).powi(3)),
    ("wave", |p| inside(p.length() - 0.98) * (0.08 + 0.92 * p.length().powi(14))),
    ("diamond", |p| inside((p.x.abs() + 1.2 * p.y.abs() - 1.0) * 0.7)),
    ("cross", |p| inside((p.abs().min_element() - 0.3).max(p.abs().max_element() - 0.9))),
    ("dart", |p| inside((0.45 * p.x + p.y.abs() - 0.45).max(-0.45 - p.x - 0.55 * p.y.abs()))),
    ("flame", |p| {
        let tail = (0.85 * p.y.abs() - 0.5 * p.x - 0.5).max(p.x + 0.04);
        inside(tail.min(p.distance(Vec2::X * 0.3) - 0.65))
    }),
    ("shield", |p| {
        inside((p.y.abs() - 0.78).max(-p.x - 0.8).max(0.75 * (p.x + 0.8 * p.y.abs() - 0.98)))
    }),
    ("star", |p| inside(0.6 * (p.length() - 0.72 - 0.25 * (6.0 * p.to_angle()).cos()))),
    ("arc", |p| {
        inside(p.length() - 0.98)
            * p.length().powi(4)
            * (3.6 - 3.0 * p.to_angle().abs()).clamp(0.0, 1.0)
    }),
    ("swirl", |p| {
        inside((p.length() - 0.8).abs() - 0.17) * (3.0 * p.to_angle() / TAU).rem_euclid(1.0)
    }),
];

/// A smooth edge, from the distance outside it.
fn inside(distance: f32) -> f32 {
    (0.5 - distance * 24.0).clamp(0.0, 1.0)
}

#[derive(Resource)]
pub struct Shapes(HashMap<&'static str, Handle<Image>>);

pub fn plugin(app: &mut App) {
    const SIDE: u32 = 160;
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    let shapes = SHAPES.map(|(name, shape)| {
        let point =
            |at| (UVec2::new(at % SIDE, at / SIDE).as_vec2() + 0.5) * 2.0 / SIDE as f32 - 1.0;
        let pixels =
            (0..SIDE * SIDE).flat_map(|at| [255, 255, 255, (shape(point(at)) * 255.0) as u8]);
        let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
        (name, images.add(Image::new(size, TextureDimension::D2, pixels.collect(), format, usage)))
    });
    app.insert_resource(Shapes(shapes.into_iter().collect()));
}

impl Shapes {
    pub fn image(&self, shape: &str) -> Handle<Image> {
        self.0.get(shape).cloned().unwrap_or_default()
    }

    /// `radius` is in the rules' units.
    pub fn sprite(&self, shape: &str, color: Color, radius: f32) -> Sprite {
        let custom_size = Some(Vec2::splat(2.0 * radius * SCALE));
        Sprite { image: self.image(shape), color, custom_size, ..default() }
    }
}

/// A definition's `meta`, in which any key may be missing.
#[derive(Clone, Copy)]
pub struct Meta<'a>(Option<&'a Value>);

impl<'a> Meta<'a> {
    pub fn of(sim: &'a Sim, subject: impl Into<Subject>) -> Self {
        Self(sim.rules().meta(subject))
    }

    pub fn get(self, key: &str) -> Option<&'a Value> {
        self.0?.get(key)
    }

    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_str()
    }

    pub fn number(self, key: &str) -> Option<f32> {
        self.get(key).and_then(number)
    }

    pub fn color(self) -> Color {
        self.text("color").and_then(|hex| Srgba::hex(hex).ok()).map_or(Color::WHITE, Color::from)
    }
}

pub fn number(value: &Value) -> Option<f32> {
    value.as_num().map(|number| number.to_f64() as f32)
}
