//! A sweep holds one combination at a time. Linux can limit a process's heap.

use std::process::Command;

use super::Sandbox;

#[test]
fn a_sweep_fits_in_less_memory_than_its_combinations_would_take() {
    // Each compiled scenario holds 100 routes of 1,000 points, so 100 of them take 160 MB.
    let scenario = format!(
        "game.speed = 'Speed'\nattributes.Speed = {{}}\n[scenario]\nticks = 1\n\
         entities = {{ name = 'mob', count = 100, position = [0, 0] }}\n\
         script = {{ at = 5, by = 'mob', move = [{}] }}",
        "[1, 1],".repeat(1_000)
    );
    let sandbox = Sandbox::with(&[("routes.toml", &scenario)]);
    let values: Vec<_> = (0..100).map(|value| value.to_string()).collect();
    let output = Command::new("sh")
        .args([
            "-c",
            "ulimit -d 65536 && exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_lockcast"),
            "sweep",
        ])
        .arg(sandbox.path("routes.toml"))
        .args(["--seeds", "0..1", "--threads", "1", "--json", "--set"])
        .arg(format!("attributes.Speed.default={}", values.join(",")))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let results: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(results.len(), 100);
}
