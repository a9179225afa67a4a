//! The secret that lets one player, or the spectators, into one match.

use std::fmt;
use std::str::FromStr;

use super::MAX_PLAYERS;
use crate::vocabulary::Player;

const NAME: &str = "lockcast-invite-";
/// It follows the relay's protocol, so that a peer of another version is told before it connects.
pub(super) const VERSION: u8 = 1;
const SPECTATOR: &str = "spectator";

pub(super) type Key = [u8; 32];

/// Lets one player, or any spectator, into one match on a [`Relay`](super::Relay), as often as they
/// need to connect. Whoever holds it is that player, so hand it over in private.
///
/// As text it is one line: `to_string` writes it, and `parse` reads it.
#[derive(Clone, PartialEq, Eq)]
pub struct Invite {
    pub(super) address: String,
    /// The player's number, or the count of players for spectators.
    pub(super) door: u8,
    pub(super) players: u8,
    pub(super) key: Key,
}

impl Invite {
    /// Where the relay is, as its host gave it: usually `HOST:PORT`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Whose it is, or `None` for the spectators'.
    pub fn player(&self) -> Option<Player> {
        (self.door < self.players).then_some(self.door.into())
    }

    /// How many players the match has.
    pub fn players(&self) -> Player {
        self.players.into()
    }
}

/// Why some text is not an [`Invite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InviteError {
    /// It does not start as an invite does.
    #[error("this is not a lockcast invite")]
    NotAnInvite,
    /// The relay that wrote it speaks another protocol.
    #[error("the invite is from a relay of another version of lockcast")]
    OtherVersion,
    /// It is cut short or changed. This names the part.
    #[error("the invite is damaged: its {0} cannot be read")]
    Damaged(&'static str),
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seat = self.player().map_or(SPECTATOR.into(), |player| player.to_string());
        write!(f, "{NAME}{VERSION} {seat}/{} ", self.players)?;
        self.key.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        write!(f, " {}", self.address)
    }
}

/// Leaves out the key, so that a log gives nothing away.
impl fmt::Debug for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invite")
            .field("address", &self.address)
            .field("player", &self.player())
            .finish_non_exhaustive()
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let mut words = text.trim_start_matches('\u{feff}').split_whitespace();
        let version = words.next().and_then(|word| word.strip_prefix(NAME));
        if version.ok_or(InviteError::NotAnInvite)?.parse() != Ok(VERSION) {
            return Err(InviteError::OtherVersion);
        }
        let (door, players) = words.next().and_then(seat).ok_or(InviteError::Damaged("seat"))?;
        let key = words.next().and_then(key).ok_or(InviteError::Damaged("key"))?;
        match (words.next(), words.next()) {
            (Some(address), None) if !address.contains(char::is_control) => {
                Ok(Self { address: address.into(), door, players, key })
            }
            _ => Err(InviteError::Damaged("address")),
        }
    }
}

fn seat(word: &str) -> Option<(u8, u8)> {
    let (seat, players) = word.split_once('/')?;
    let players =
        players.parse().ok().filter(|&it| (1..=MAX_PLAYERS).contains(&Player::from(it)))?;
    let door =
        if seat == SPECTATOR { players } else { seat.parse().ok().filter(|&it| it < players)? };
    Some((door, players))
}

fn key(word: &str) -> Option<Key> {
    let digits: Vec<_> = word.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect::<Vec<_>>().try_into().ok()
}
