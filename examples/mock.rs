//! A mock that stands in front of any object, records every message and answers the stubbed ones itself.

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error;
use std::io::{self, Write};

use objc_core::Value;
use objc_core::prelude::*;

/// A proxy has almost no methods, so whatever is sent to it arrives in `forward_invocation`.
#[objc_class(superclass = NSProxy)]
struct Mock {
    real: Id<AnyObject>,
    stubs: RefCell<HashMap<Sel, Value>>,
    received: RefCell<Vec<Id<NSInvocation>>>,
}

#[objc_class]
impl Mock {
    fn around(real: Id<AnyObject>) -> Id<Self> {
        Id::new(MockIvars { base: NSProxyIvars {}, real, stubs: RefCell::default(), received: RefCell::default() })
    }

    fn stub(&self, selector: Sel, answer: impl Into<Value>) {
        self.stubs.borrow_mut().insert(selector, answer.into());
    }

    #[objc_method]
    fn forward_invocation(&self, invocation: &NSInvocation) {
        self.received.borrow_mut().push(invocation.retain());
        let stub = self.stubs.borrow().get(&invocation.selector()).cloned();
        match stub {
            Some(answer) => invocation.set_result(answer).expect("a stub has the method's result type"),
            // If this fails, the sender gets the error.
            None => _ = invocation.invoke(&self.real),
        }
    }
}

#[objc_protocol]
trait Forecasting {
    #[objc_method]
    fn temperature_in(&self, city: &str, day: u8) -> f64;

    #[objc_method]
    fn unit(&self) -> String;
}

#[objc_class]
#[derive(Default)]
struct WeatherStation;

#[objc_class]
impl Forecasting for WeatherStation {
    #[objc_method]
    fn temperature_in(&self, _city: &str, day: u8) -> f64 {
        20.0 + f64::from(day)
    }

    #[objc_method]
    fn unit(&self) -> String {
        "°C".into()
    }
}

/// The code under test, which knows nothing of mocks.
fn advice(weather: &dyn Forecasting, city: &str) -> String {
    let degrees = weather.temperature_in(city, 1);
    format!("{degrees}{} in {city}: {}", weather.unit(), if degrees < 10.0 { "take a coat" } else { "travel light" })
}

/// Runs the example.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    Mock::class().add_protocol(<dyn Forecasting>::protocol());
    let mock = Mock::around(WeatherStation::new().upcast());
    let weather: &dyn Forecasting = mock.downcast_ref().ok_or("the mock does not conform")?;

    writeln!(out, "{}", advice(weather, "Lisbon"))?;
    mock.stub(sel!(temperatureIn:day:), -4.5);
    writeln!(out, "{}", advice(weather, "Oslo"))?;

    writeln!(out, "The mock received:")?;
    for message in mock.received.borrow().iter() {
        writeln!(out, "  [{message}] -> {:?}", message.result()?)?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(&mut io::stdout())
}
