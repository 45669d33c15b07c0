use objc_core::HookBody;

// Whoever ran a hook could be given short borrows as `'static` ones.
fn run<M>(hook: impl HookBody<M>) {
    _ = hook.__run(Default::default()); //~
}

fn main() {}
