//! What the shared crate and each plug-in say of themselves.

/// Marks the crate that a host shares with its [plug-ins](crate::Plugin). Write it once, at the crate's root.
///
/// It stamps the crate with a hash of its source and dependencies, which a plug-in must have been built against.
#[macro_export]
macro_rules! plugin_interface {
    () => {
        #[doc(hidden)]
        pub const __OBJC_INTERFACE: &[u8] = $crate::__private::interface_stamp!();
        $crate::__private::submit!($crate::__private::Declaration::Interface(__OBJC_INTERFACE));
    };
}

/// Marks a crate as a [plug-in](crate::Plugin). Write it once, with the name of each crate that it shares with its
/// host: `objc_core::plugin!(shared);`.
#[macro_export]
macro_rules! plugin {
    ($($shared:ident),+ $(,)?) => {
        $crate::__private::submit!($crate::__private::Declaration::Plugin($crate::__private::PluginDeclaration {
            stamps: &[$($shared::__OBJC_INTERFACE),+],
            types: $crate::__private::type_definitions!($($shared)+),
        }));
    };
}
