//! The dashboard is embedded by a macro, which Cargo cannot see through.

fn main() {
    println!("cargo::rerun-if-changed=dashboard");
}
