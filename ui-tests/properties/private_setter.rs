use objc_core::prelude::*;

mod home {
    use super::*;

    #[objc_class]
    #[derive(Default)]
    pub struct Lamp {
        #[objc_property(private_setter)]
        watts: std::cell::Cell<u8>,
        #[objc_property(private_setter)] //~
        fixed: u8,
    }

    #[objc_class]
    impl Lamp {
        #[objc_property(private_setter)] //~
        pub fn lumens(&self) -> u8 {
            0
        }

        #[objc_property]
        pub fn label(&self) -> &str { //~
            ""
        }
    }
}

fn main() {
    let lamp = home::Lamp::new();
    lamp.set_watts(lamp.watts()); //~
}
