//! A match on one machine.

use std::time::Duration;

use bevy::prelude::*;
use lockcast::net::{HeldSteers, Input, Simulation};
use lockcast::{Order, Player, Tick};

use super::{Driver, Link, LinkStatus};
use crate::erased::AnyMatch;
use crate::sim::Shown;

impl Link {
    /// One player, who is number 0. It follows Bevy's virtual time, and takes new rules as it runs.
    pub fn alone() -> Self {
        Self::couch(1)
    }

    /// As [`alone`](Self::alone), with several players at this machine. See
    /// [`SendOrder::from_player`](crate::SendOrder::from_player).
    pub fn couch(players: Player) -> Self {
        Self::new(players, |played, _| {
            Ok(Alone { played, input: Input::default(), steers: HeldSteers::default() })
        })
    }
}

struct Alone {
    played: AnyMatch,
    /// It has no orders. They wait in the world, where a migration finds them.
    input: Input,
    steers: HeldSteers,
}

impl Driver for Alone {
    fn played(&self) -> &AnyMatch {
        &self.played
    }

    fn player(&self) -> Player {
        0
    }

    fn confirmed_tick(&self) -> Tick {
        self.played.world().tick()
    }

    fn send(&mut self, player: Player, order: &Order) -> Result {
        let world = self.played.world_mut();
        if self.steers.repeated(order, world).is_none() {
            world.submit(order.clone().sent_by(player))?;
            self.steers.sent(order, world.tick() + 1, world);
        }
        Ok(())
    }

    fn send_message(&mut self, bytes: &[u8]) -> Result {
        self.input.messages.push((0, bytes.into()));
        Ok(())
    }

    fn run(
        &mut self,
        due: u32,
        _: Duration,
        shown: &mut Shown,
        _: &mut Commands,
    ) -> Result<Option<LinkStatus>> {
        for _ in 0..due {
            if self.played.is_over() {
                break;
            }
            // With no peer to part from, it plays on, and a reload may put the cause right.
            if let Err(error) = self.played.advance(&std::mem::take(&mut self.input)) {
                error!("{error}");
            }
            shown.record(self.played.world());
        }
        Ok(Some(if self.played.is_over() { LinkStatus::Finished } else { LinkStatus::Playing }))
    }

    fn alone(&mut self) -> Option<&mut AnyMatch> {
        Some(&mut self.played)
    }
}
