//! The game, as seen from inside an excerpt.

use alloc::vec::Vec;

use crate::codec::Field;
use crate::host::{Calc, Game, Site, Situation, Stance, View};
use crate::num::{Num, Point};
use crate::state::Numbering;
use crate::vocabulary::Entity;

/// Puts each question to the game with the real world and the real handles.
pub(super) struct Outside<'a> {
    pub game: &'a dyn Game,
    pub view: &'a View,
    pub numbering: &'a Numbering,
}

impl Outside<'_> {
    fn site(&self, site: Site) -> Site {
        Site { entity: site.entity.map(|entity| self.numbering.original(entity)), ..site }
    }
}

impl Game for Outside<'_> {
    fn calc(&self, call: &Calc<'_>, _: &View) -> Num {
        let mut context = call.situation.0.clone();
        context.renumber(&mut |entity| self.numbering.original(entity));
        self.game.calc(&Calc { situation: Situation(&context), ..*call }, self.view)
    }

    fn owns_movement(&self) -> bool {
        self.game.owns_movement()
    }

    fn uses_builtin_space(&self) -> bool {
        self.game.uses_builtin_space()
    }

    fn distance(&self, from: Site, to: Site, _: &View) -> Option<Num> {
        self.game.distance(self.site(from), self.site(to), self.view)
    }

    fn sees(&self, from: Site, to: Site, _: &View) -> Option<bool> {
        self.game.sees(self.site(from), self.site(to), self.view)
    }

    fn stance(&self, from: Entity, to: Entity, _: &View) -> Option<Stance> {
        self.game.stance(self.numbering.original(from), self.numbering.original(to), self.view)
    }

    fn nearby(&self, centre: Site, radius: Num, _: &View) -> Option<Vec<Entity>> {
        let found = self.game.nearby(self.site(centre), radius, self.view)?;
        Some(found.into_iter().map(|entity| self.numbering.inner(entity)).collect())
    }

    fn route(&self, walker: Entity, goal: Site, _: &View) -> Option<Vec<Point>> {
        self.game.route(self.numbering.original(walker), self.site(goal), self.view)
    }
}
