//! A window that counts clicks. Its model, its controller and its gauge are Rust classes.

mod appkit;

use std::cell::{Cell, OnceCell};

use appkit::*;
// Naming the crate links the runtime.
use objc as _;
use objc_core::prelude::*;

const GOAL: u32 = 5;

/// The model.
#[objc_class]
#[derive(Default)]
struct Tally {
    #[objc_property]
    count: Cell<u32>,
}

/// A bar that fills as the count nears the goal.
#[objc_class(superclass = NSView)]
#[derive(Default)]
struct Gauge {
    fraction: Cell<f64>,
}

#[objc_class]
impl Gauge {
    fn show(&self, fraction: f64) {
        self.fraction.set(fraction.min(1.0));
        self.set_needs_display(true);
    }

    #[objc_method]
    fn draw_rect(&self, _dirty: NSRect) {
        let NSSize { width, height } = self.bounds().size;
        for (width, [red, green, blue]) in [(width, [1.0; 3]), (width * self.fraction.get(), [0.2, 0.4, 0.8])] {
            expect::<NSColor>(NSColor::color_with_calibrated_red_green_blue_alpha(red, green, blue, 1.0)).set();
            NSBezierPath::fill_rect(rect(0.0, 0.0, width, height));
        }
    }
}

/// The application's delegate, and the target of its buttons.
#[objc_class]
struct Controller {
    tally: Id<Tally>,
    window: OnceCell<Id<NSWindow>>,
}

#[objc_class]
impl Controller {
    #[objc_method]
    fn application_did_finish_launching(&self, _notification: &AnyObject) {
        if let Some(window) = self.window.get() {
            window.make_key_and_order_front(None);
        }
        println!("launched");
    }

    #[objc_method]
    fn application_should_terminate_after_last_window_closed(&self, _application: &AnyObject) -> bool {
        true
    }

    #[objc_method]
    fn application_will_terminate(&self, _notification: &AnyObject) {
        println!("quitting at {}", self.tally.count());
    }

    #[objc_method]
    fn add_one(&self, _sender: &AnyObject) {
        self.tally.set_count(self.tally.count() + 1);
    }

    #[objc_method]
    fn quit(&self, sender: &AnyObject) {
        application().terminate(Some(sender));
    }
}

fn application() -> Id<NSApplication> {
    expect(NSApplication::shared_application())
}

fn button(title: &str, frame: NSRect, target: &Controller, action: Sel) -> Option<Id<NSButton>> {
    let button = msg_send![NSButton::alloc(), initWithFrame: frame]?;
    button.set_title(Some(&NSString::from_str(title)));
    button.connect(target, action);
    Some(button)
}

fn label(frame: NSRect) -> Option<Id<NSTextField>> {
    let label = msg_send![NSTextField::alloc(), initWithFrame: frame]?;
    label.set_bezeled(false);
    label.set_draws_background(false);
    label.set_editable(false);
    label.set_selectable(false);
    Some(label)
}

fn window(controller: &Controller) -> Option<Id<NSWindow>> {
    const TITLED_AND_CLOSABLE: u64 = 3;
    const BUFFERED: u64 = 2;
    let frame = rect(100.0, 100.0, 280.0, 130.0);
    let window = NSWindow::alloc();
    let window = window.init_with_content_rect_style_mask_backing_defer(frame, TITLED_AND_CLOSABLE, BUFFERED, false)?;
    // Otherwise closing it would release the reference that Rust owns.
    window.set_released_when_closed(false);
    window.set_title(Some(&NSString::from_str("Tally")));

    let label = label(rect(20.0, 92.0, 240.0, 20.0))?;
    let gauge = msg_send![Gauge::alloc(), initWithFrame: rect(20.0, 62.0, 240.0, 22.0)]?;
    let add = button("Add one", rect(20.0, 18.0, 110.0, 28.0), controller, sel!(addOne:))?;
    let quit = button("Quit", rect(150.0, 18.0, 110.0, 28.0), controller, sel!(quit:))?;
    let content: Id<NSView> = expect(window.content_view());
    for view in [&label as &NSView, &gauge, &add, &quit] {
        content.add_subview(Some(view));
    }

    let show = move |count: u32| {
        label.set_string_value(Some(&NSString::from_str(&format!("{count} of {GOAL}"))));
        gauge.show(f64::from(count) / f64::from(GOAL));
        println!("showing {count}");
    };
    show(controller.tally.count());
    controller.tally.observe(Tally::COUNT, move |change| show(change.new)).ok()?.keep();
    Some(window)
}

fn main() {
    let application = application();
    let controller = Id::new(ControllerIvars { tally: Tally::new(), window: OnceCell::new() });
    controller.window.get_or_init(|| window(&controller).expect("AppKit makes the window and its views"));
    application.delegate_to(&controller);
    application.run();
}
