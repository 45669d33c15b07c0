use objc_core::HookBody;

// Whoever calls a hook can be given short borrows as `'static` ones.
fn as_safe_function<M, H: HookBody<M>>() {
    let _: fn(_, _, _, _) -> _ = H::__call; //~
}

fn main() {}
