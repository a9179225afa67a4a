//! Being told when each phase begins.

use lockcast::{Action, Phase, Spawn};

use super::world;

#[test]
fn a_profiled_step_names_each_phase_in_order_and_changes_no_result() {
    let mut plain = world("");
    let hero = plain.spawn(Spawn::new()).unwrap();
    plain.submit(Action::damage(5).to(hero)).unwrap();
    let (mut profiled, mut phases) = (plain.clone(), Vec::new());
    plain.step().unwrap();
    profiled.step_profiled(|phase| phases.push(phase)).unwrap();
    assert_eq!(phases, Phase::ALL);
    assert_eq!(profiled.checksum(), plain.checksum());
    assert!(profiled.events().eq(plain.events()));
}
