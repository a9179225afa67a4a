//! A check of determinism that needs no network.

use super::SessionError;
use super::advance::run_one_tick;
use crate::net::{History, Input, Simulation};
use crate::vocabulary::Tick;

/// Runs `ticks` ticks. Before each, it rolls back `distance_ticks`, runs them again and compares
/// checksums, which finds state that a game's checkpoints miss. `decide` is asked once for each
/// tick's input. It gives the simulation back.
///
/// # Errors
/// [`SessionError::Unrepeatable`], [`SessionError::World`], or [`SessionError::Misuse`] for a
/// distance that is not from 2 to 64, or a simulation that does not run one tick at a time.
pub fn sync_test<S: Simulation>(
    simulation: S,
    ticks: Tick,
    distance_ticks: u8,
    mut decide: impl FnMut(&S) -> Input,
) -> Result<S, SessionError> {
    if !(2..=64).contains(&distance_ticks) {
        return Err(SessionError::Misuse("a sync test rolls back from 2 to 64 ticks"));
    }
    let mut history = History::new(simulation);
    for frames in 0..ticks {
        let input = decide(history.simulation());
        let oldest = frames.saturating_sub(distance_ticks.into());
        let earlier = (oldest + 1..=frames).map(|frames| history.after(frames).cloned());
        let earlier = earlier.collect::<Result<Vec<_>, _>>()?;
        history.forget_before(oldest)?;
        history.rewind(oldest)?;
        for first in earlier {
            run_one_tick(&mut history, first.input)?;
            if history.after(history.frames())?.game_checksum != first.game_checksum {
                return Err(SessionError::Unrepeatable(first.tick));
            }
        }
        run_one_tick(&mut history, input)?;
    }
    Ok(history.into_simulation())
}
