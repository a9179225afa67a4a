//! Gets a snapshot from a player who is in step, for those who have to catch up.

use std::time::Duration;

use renet2::Bytes;

use super::Room;
use super::member::{Member, Stage};
use crate::net::frame_queue::Frame;
use crate::net::relay::channel::{Lane, encode};
use crate::net::relay::gate::ConnectionId;
use crate::net::relay::wire::{Refusal, ToClient};
use crate::net::session::link::SavedState;
use crate::vocabulary::Player;

/// One who has missed more than this loads a snapshot, rather than run every tick.
const MAX_REPLAYED: Duration = Duration::from_secs(10);
/// However many need one, a snapshot is asked for no more often than this.
const ASK_INTERVAL: Duration = Duration::from_secs(2);
/// How long a new snapshot is waited for, before an old one or the log has to do.
const FRESH_STATE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long one who has nothing else to catch up from waits, while a player could still give one.
const LAST_RESORT_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Default)]
pub(super) struct States {
    /// One whose checksum is yet to be agreed on.
    offered: Option<SavedState>,
    /// The latest whose checksum was agreed on, ready to send.
    stored: Option<(Frame, Bytes)>,
    last_donor: Option<Player>,
    next_ask: Duration,
}

impl States {
    pub(super) fn offer(&mut self, state: SavedState) {
        self.offered = Some(state);
    }
}

impl Member {
    fn can_give_state(&self) -> bool {
        self.player.is_some() && self.is_following() && self.verified() > 0
    }
}

impl Room {
    /// Decides how one who has `frames` catches up. A session that `is_new` has taken over a seat.
    pub(super) fn resume(&mut self, id: ConnectionId, frames: Frame, is_new: bool) {
        let missed = self.log.end().saturating_sub(frames);
        if missed > self.frames_in(MAX_REPLAYED) || (is_new && missed > 0) {
            let stage = Stage::Waiting { since: self.now, fallback: Some(frames) };
            self.members.entry(id).and_modify(|member| member.restart(stage));
        } else {
            self.follow(id, frames);
        }
    }

    pub(super) fn serve_states(&mut self) {
        self.check_offer();
        let waiting = self.members.iter().filter_map(|(&id, member)| match member.stage {
            Stage::Waiting { since, fallback } => {
                Some((id, self.now.saturating_sub(since), fallback))
            }
            _ => None,
        });
        for (id, waited, fallback) in waiting.collect::<Vec<_>>() {
            self.serve(id, waited, fallback);
        }
    }

    /// Keeps an offered state if the players agree on its checksum. Whoever loads it checks that it
    /// has that checksum.
    fn check_offer(&mut self) {
        let (agreed, states) = (&self.agreed, &mut self.states);
        if let Some(state) = states.offered.take_if(|state| state.frames <= agreed.end())
            && let Some(agreed) = state.frames.checked_sub(1).and_then(|frame| agreed.get(frame))
            && agreed.checksum == state.checksum
        {
            states.stored = Some((state.frames, encode(&ToClient::State(state))));
        }
        states.stored.take_if(|(frames, _)| !self.log.can_follow_from(*frames));
    }

    fn serve(&mut self, id: ConnectionId, waited: Duration, fallback: Option<Frame>) {
        let has_donor = self.members.values().any(Member::can_give_state);
        let may_get_one = has_donor || self.states.offered.is_some();
        let must_settle = !may_get_one || waited > FRESH_STATE_TIMEOUT;
        let oldest_fresh = self.log.end().saturating_sub(self.frames_in(MAX_REPLAYED / 2));
        let Some(member) = self.members.get_mut(&id) else { return };
        // One who asks again could not use the last, and is sent no second before the first is in.
        let stored = self.states.stored.as_ref().filter(|(frames, _)| {
            Some(*frames) > member.last_state.max(fallback)
                && (*frames >= oldest_fresh || must_settle)
                && member.channel.is_delivered(Lane::Bulk)
        });
        let fallback = fallback.filter(|&frame| self.log.can_follow_from(frame));
        if let Some((frames, message)) = stored {
            member.channel.send_encoded(Lane::Bulk, message.clone());
            (member.stage, member.last_state) = (Stage::Deciding, Some(*frames));
        } else if let Some(frame) = fallback.filter(|_| must_settle) {
            self.follow(id, frame);
        } else if waited > if may_get_one { LAST_RESORT_TIMEOUT } else { FRESH_STATE_TIMEOUT } {
            self.refuse(id, Refusal::NoState);
        } else {
            self.ask_for_state();
        }
    }

    /// Asks the players in turn, so that one who is slow or lies is not asked again at once.
    pub(super) fn ask_for_state(&mut self) {
        let states = &mut self.states;
        let donors =
            self.members.values_mut().filter(|it| it.can_give_state() && !it.is_asked_for_state);
        let donor = donors.min_by_key(|member| (member.player <= states.last_donor, member.player));
        if let Some(donor) = donor.filter(|_| self.now >= states.next_ask) {
            donor.is_asked_for_state = true;
            donor.channel.send(&ToClient::AskState);
            (states.last_donor, states.next_ask) = (donor.player, self.now + ASK_INTERVAL);
        }
    }
}
