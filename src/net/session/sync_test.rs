//! GGRS's own check of determinism.

use ggrs::{GgrsError, GgrsRequest, SessionBuilder};

use super::SessionError;
use super::frame_queue::FrameQueue;
use super::history::History;
use super::scheduler::Config;
use crate::net::{Input, Simulation};
use crate::vocabulary::Tick;

/// Runs `ticks` ticks under GGRS's `SyncTestSession`, which rolls back `distance_ticks` before
/// each and compares checksums. It needs no network, and finds state that a game's checkpoints
/// miss. `decide` is asked once for each tick's input. It gives the simulation back.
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
    let builder = SessionBuilder::<Config>::new()
        .with_max_prediction_window(usize::from(distance_ticks) + 1)
        .with_check_distance(distance_ticks.into());
    let mut ggrs = (builder.with_num_players(1))
        .and_then(SessionBuilder::start_synctest_session)
        .map_err(SessionError::internal)?;
    let mut history = History::new(simulation);
    let mut inputs = FrameQueue::default();

    for frame in 0..ticks {
        inputs.push(decide(&history.simulation));
        let requests = ggrs.add_local_input(0, true).and_then(|()| ggrs.advance_frame());
        let requests = requests.map_err(|error| match error {
            GgrsError::MismatchedChecksum { mismatched_frames, .. } => {
                let first = mismatched_frames.into_iter().min().unwrap_or_default();
                SessionError::Unrepeatable(history.tick_after(first.unsigned_abs()))
            }
            other => SessionError::internal(other),
        })?;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, None, Some(history.simulation.checksum().into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => history.rewind(frame.unsigned_abs())?,
                GgrsRequest::AdvanceFrame { .. } => {
                    history.run(inputs.get(history.frames()).cloned().unwrap_or_default())?;
                }
            }
        }
        let oldest = frame.saturating_sub(distance_ticks.into());
        inputs.forget_before(oldest);
        history.forget_before(oldest)?;
    }
    Ok(history.into_simulation())
}
