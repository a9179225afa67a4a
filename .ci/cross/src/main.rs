//! Reads an earlier report, or nothing, and prints this platform's.

fn main() {
    print!("{}", golden_wasm::golden::report(&std::io::read_to_string(std::io::stdin()).unwrap()));
}
