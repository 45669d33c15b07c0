//! Two models bound to each other and to a text view, with the isa that observing gives them for the while.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::io::{self, Write};
use std::rc::Rc;

use objc_core::Guard;
use objc_core::prelude::*;

#[objc_class]
#[derive(Default)]
struct Thermostat {
    #[objc_property]
    celsius: Cell<f64>,
}

#[objc_class]
#[derive(Default)]
struct Dial {
    #[objc_property]
    fahrenheit: Cell<f64>,
}

/// It holds both models, so that its caption can depend on a key of each.
#[objc_class]
struct Panel {
    #[objc_property]
    thermostat: Id<Thermostat>,
    #[objc_property]
    dial: Id<Dial>,
}

#[objc_class]
impl Panel {
    #[objc_property(depends_on = ["thermostat.celsius", "dial.fahrenheit"])]
    fn caption(&self) -> String {
        format!("{} °C = {} °F", self.thermostat.celsius(), self.dial.fahrenheit())
    }
}

#[objc_class]
#[derive(Default)]
struct TextView {
    #[objc_property]
    text: RefCell<String>,
}

/// Keeps each model in step with the other. The callbacks hold them weakly, and a flag stops the echo.
fn bind_models(thermostat: &Thermostat, dial: &Dial) -> Result<[Guard; 2], objc_core::Error> {
    let is_echo = Rc::new(Cell::new(false));
    let mirror = |target: &AnyObject, key: &'static str, convert: fn(f64) -> f64| {
        let (target, is_echo) = (Weak::from(target), is_echo.clone());
        move |change: &Change<f64>| {
            if let Some(target) = target.upgrade()
                && !is_echo.replace(true)
            {
                target.set_value_for_key(key, convert(change.new)).expect("the target has the key");
                is_echo.set(false);
            }
        }
    };
    let to_dial = mirror(dial, "fahrenheit", |celsius| celsius * 9.0 / 5.0 + 32.0);
    let to_thermostat = mirror(thermostat, "celsius", |fahrenheit| (fahrenheit - 32.0) * 5.0 / 9.0);
    Ok([
        thermostat.observe_with(Thermostat::CELSIUS, ObservingOptions::INITIAL, to_dial)?,
        dial.observe(Dial::FAHRENHEIT, to_thermostat)?,
    ])
}

/// Runs the example.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let (thermostat, dial, view) = (Thermostat::new(), Dial::new(), TextView::new());
    let panel = Id::new(PanelIvars { thermostat: thermostat.clone(), dial: dial.clone() });
    let classes = || format!("isa {} and {}, class {}", thermostat.isa(), dial.isa(), thermostat.class());
    writeln!(out, "Before: {}", classes())?;

    let shown = view.clone();
    let show = move |change: &Change<String>| shown.set_text(change.new.clone());
    let bindings =
        (bind_models(&thermostat, &dial)?, panel.observe_with(Panel::CAPTION, ObservingOptions::INITIAL, show)?);
    writeln!(out, "During: {}", classes())?;
    writeln!(out, "  bound:            {}", view.text())?;
    thermostat.set_celsius(100.0);
    writeln!(out, "  thermostat moved: {}", view.text())?;
    dial.set_fahrenheit(68.0);
    writeln!(out, "  dial moved:       {}", view.text())?;

    drop(bindings);
    writeln!(out, "After: {}", classes())?;
    thermostat.set_celsius(-40.0);
    writeln!(out, "  thermostat moved: {}", view.text())?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(&mut io::stdout())
}
