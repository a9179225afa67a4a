//! Finds each frame's agreed checksum by a vote of the players, and names whoever differs.

use super::member::{Member, Stage};
use super::{Phase, Room};
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::relay::RelayEvent;
use crate::net::relay::wire::{Difference, Refusal, ToClient};
use crate::net::session::framing::Garbled;
use crate::vocabulary::Player;

/// A checksum, and a player who gave it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Agreed {
    pub player: Player,
    pub checksum: u64,
}

enum Verdict {
    NotYet,
    Agreed(Agreed),
    /// Two checksums share the most votes.
    Tied(Agreed, Agreed),
}

impl Member {
    pub(super) fn add_checksum(&mut self, frame: Frame, checksum: u64) -> Result<(), Garbled> {
        let checksums = self.checksums.get_or_insert_with(|| FrameQueue::starting_at(frame));
        if frame != checksums.end() {
            return Err(Garbled);
        }
        checksums.push(checksum);
        Ok(())
    }

    fn checksum(&self, frame: Frame) -> Option<u64> {
        self.checksums.as_ref()?.get(frame).copied()
    }
}

impl Room {
    pub(super) fn judge_checksums(&mut self) {
        // A frame that has left the log can be checked by nobody who comes later.
        self.agreed.forget_before(self.log.first().saturating_sub(1));
        if self.agreed.end() < self.log.first() {
            self.agreed = FrameQueue::starting_at(self.log.first());
        }
        while self.phase == Phase::Playing {
            match self.vote(self.agreed.end()) {
                Verdict::NotYet => break,
                Verdict::Agreed(agreed) => self.agreed.push(agreed),
                Verdict::Tied(first, second) => self.end_in_desync(first, second),
            }
        }
        self.verify_members();
    }

    fn vote(&self, frame: Frame) -> Verdict {
        let vote = |it: &Member| Some(Agreed { player: it.player?, checksum: it.checksum(frame)? });
        let votes: Vec<Agreed> = self.members.values().filter_map(vote).collect();
        let count = |vote: &&Agreed| votes.iter().filter(|it| it.checksum == vote.checksum).count();
        let Some(leader) = votes.iter().max_by_key(count) else { return Verdict::NotYet };

        // Those who are only connecting again count, so that one wrong checksum cannot win alone.
        let is_excused = |player: Player| {
            self.members.values().any(|member| {
                let has_ended = member.end.is_some_and(|end| end <= frame);
                member.player == Some(player)
                    && member.is_admitted()
                    && (has_ended || !member.is_following())
            })
        };
        let voters =
            (0..).zip(&self.seats).filter(|(at, it)| it.is_connected() && !is_excused(*at));
        let voters = voters.count();
        let is_overdue =
            self.log.end().saturating_sub(frame) > self.frames_in(self.settings.timeout);
        if 2 * count(&leader) <= voters && votes.len() < voters && !is_overdue {
            return Verdict::NotYet;
        }
        match votes.iter().find(|it| it.checksum != leader.checksum && count(it) == count(&leader))
        {
            Some(&rival) => Verdict::Tied(*leader, rival),
            None => Verdict::Agreed(*leader),
        }
    }

    fn end_in_desync(&mut self, first: Agreed, second: Agreed) {
        let frame = self.agreed.end();
        let refusal = |own: u64| {
            let other = if own == first.checksum { second } else { first };
            Refusal::Desync(Difference { frame, own, other: other.player, others: other.checksum })
        };
        for member in self.members.values_mut().filter(|member| member.is_admitted()) {
            member.refuse(refusal(member.checksum(frame).unwrap_or(first.checksum)), self.now);
        }
        self.phase = Phase::Over { since: self.now, verdict: Some(refusal(first.checksum)) };
        self.note(RelayEvent::Desync(self.tick_after(frame + 1)));
    }

    fn verify_members(&mut self) {
        let (spectator, mut odd) = (self.players(), Vec::new());
        for member in self.members.values_mut() {
            if let Some(difference) = first_difference(member, &self.agreed) {
                member.restart(Stage::Deciding);
                match member.player {
                    Some(player) => odd.push((player, difference)),
                    None => {
                        member.channel.send(&ToClient::OutOfStep { player: spectator, difference })
                    }
                }
            } else if let Some((player, end)) = member.player.zip(member.end) {
                self.seats[usize::from(player)].is_done |= member.verified() >= end;
            }
        }
        for (player, difference) in odd {
            // Asked for now, since the others may be about to finish and leave.
            self.ask_for_state();
            self.broadcast(&ToClient::OutOfStep { player, difference }, None);
            let tick = self.tick_after(difference.frame + 1);
            self.note(RelayEvent::OutOfStep { player, tick });
        }
    }
}

/// Takes off a member's checksums that have been judged, up to one that is not the agreed.
fn first_difference(member: &mut Member, agreed: &FrameQueue<Agreed>) -> Option<Difference> {
    let checksums = member.checksums.as_mut()?;
    while checksums.first() < agreed.end() {
        let frame = checksums.first();
        let own = checksums.pop_first()?;
        if let Some(agreed) = agreed.get(frame).filter(|agreed| agreed.checksum != own) {
            return Some(Difference { frame, own, other: agreed.player, others: agreed.checksum });
        }
    }
    None
}
