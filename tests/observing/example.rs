//! `examples/binding.rs`.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/binding.rs"]
mod binding;

#[test]
fn the_models_and_the_view_follow_each_other_while_they_are_bound() {
    let mut out = Vec::new();
    binding::run(&mut out).unwrap();
    let expected = [
        "Before: isa Thermostat and Dial, class Thermostat",
        "During: isa NSKVONotifying_Thermostat and NSKVONotifying_Dial, class Thermostat",
        "  bound:            0 °C = 32 °F",
        "  thermostat moved: 100 °C = 212 °F",
        "  dial moved:       20 °C = 68 °F",
        "After: isa Thermostat and Dial, class Thermostat",
        "  thermostat moved: 20 °C = 68 °F",
    ];
    assert_eq!(String::from_utf8(out).unwrap().lines().collect::<Vec<_>>(), expected);
}
