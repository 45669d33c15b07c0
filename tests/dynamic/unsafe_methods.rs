//! A method that is an `unsafe fn` is out of safe code's reach. Declaring one is all the `unsafe` here.

use objc_core::ErrorKind;
use objc_core::prelude::*;

use crate::support::{assert_refused, subclass};

#[objc_class]
#[derive(Default)]
struct Reactor;

#[objc_class]
#[expect(unsafe_code)]
impl Reactor {
    #[objc_method]
    unsafe fn vent(&self) {
        unreachable!("safe code called an unsafe method");
    }

    #[objc_method]
    fn idle(&self) {}
}

#[test]
fn no_dynamic_route_calls_moves_or_wraps_it() {
    let (class, reactor, vent) = (subclass(Reactor::class()), Reactor::new(), sel!(vent));
    let (redirector, relay) = (subclass(NSObject::class()), subclass(NSObject::class()));
    let target = |_: &NSObject, _: Sel| Some(Reactor::new().upcast::<AnyObject>());
    redirector.add_method(sel!(forwardingTargetForSelector:), target).unwrap();
    let handler = |_: &NSObject, invocation: &NSInvocation| _ = invocation.invoke(&Reactor::new());
    relay.add_method(sel!(forwardInvocation:), handler).unwrap();
    let code = class.instance_method(vent).unwrap().implementation();
    let check = |result: Result<(), SendError>| assert_refused(result, ErrorKind::UnsafeMethod, &["unsafe"]);

    for sent_to in [class, redirector, relay] {
        check(sent_to.instantiate().unwrap().send(vent, ()));
    }
    check(reactor.invoke("vent", &[]).map(drop));
    check(reactor.invoke("performSelector:", &[vent.into()]).map(drop));
    check(code.call(&reactor, vent, ()));
    check(class.add_method(sel!(alias), code));
    check(class.replace_method(vent, |_: &Reactor| ()).map(drop));
    check(class.exchange_methods(sel!(idle), vent));
    check(class.hook(vent, |_: &Reactor, original: &dyn Fn()| original()).map(drop));
    check(reactor.hook(vent, |_: &Reactor, original: &dyn Fn()| original()).map(drop));
}
