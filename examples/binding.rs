//! Two models bound to each other and to a text view, with the isa that observing gives them for the while.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::io::{self, Write};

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

/// Runs the example.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let (thermostat, dial, view) = (Thermostat::new(), Dial::new(), TextView::new());
    let panel = Id::new(PanelIvars { thermostat: thermostat.clone(), dial: dial.clone() });
    let classes = || format!("isa {} and {}, class {}", thermostat.isa(), dial.isa(), thermostat.class());
    writeln!(out, "Before: {}", classes())?;

    let models = dial
        .bind(Dial::FAHRENHEIT, &thermostat, Thermostat::CELSIUS)
        .map(|celsius: f64| celsius * 9.0 / 5.0 + 32.0)
        .map_back(|fahrenheit: f64| (fahrenheit - 32.0) * 5.0 / 9.0);
    let bindings = (models.start()?, view.bind(TextView::TEXT, &panel, Panel::CAPTION).start()?);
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
