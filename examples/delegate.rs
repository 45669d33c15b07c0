//! The delegate pattern: a protocol with optional methods, and a weak handle to any object that conforms.

use std::cell::RefCell;
use std::io::{self, Write};

use objc_core::prelude::*;

#[objc_protocol]
trait PlaylistDelegate {
    #[objc_method]
    fn did_play(&self, track: &str);

    /// Calling an optional method gives `None` if the delegate does not have it.
    #[objc_method]
    #[objc_optional]
    fn should_play(&self, track: &str) -> bool;
}

struct Playlist {
    tracks: Vec<&'static str>,
    delegate: Weak<dyn PlaylistDelegate>,
}

impl Playlist {
    /// Returns how many tracks were played.
    fn play(&self) -> usize {
        let Some(delegate) = self.delegate.upgrade() else { return self.tracks.len() };
        let wanted = self.tracks.iter().filter(|track| delegate.should_play(track).unwrap_or(true));
        wanted.inspect(|track| delegate.did_play(track)).count()
    }
}

#[objc_class]
#[derive(Default)]
struct Listener {
    heard: RefCell<Vec<String>>,
}

#[objc_class]
impl PlaylistDelegate for Listener {
    #[objc_method]
    fn did_play(&self, track: &str) {
        self.heard.borrow_mut().push(track.into());
    }
}

/// It inherits the required method, and adds the optional one.
#[objc_class(superclass = Listener)]
#[derive(Default)]
struct Subscriber;

#[objc_class]
impl PlaylistDelegate for Subscriber {
    #[objc_method]
    fn should_play(&self, track: &str) -> bool {
        track != "Advert"
    }
}

/// Runs the example.
pub fn run(out: &mut impl Write) -> io::Result<()> {
    let mut playlist = Playlist { tracks: vec!["Overture", "Advert", "Finale"], delegate: Weak::new() };

    for listener in [Listener::new(), Subscriber::new().upcast()] {
        playlist.delegate = Weak::from(&*listener as &dyn PlaylistDelegate);
        let played = playlist.play();
        writeln!(out, "A {} heard {played}: {}", listener.class(), listener.heard.borrow().join(", "))?;
    }

    // The playlist did not keep its last delegate alive.
    writeln!(out, "Nobody heard {}", playlist.play())
}

fn main() -> io::Result<()> {
    run(&mut io::stdout())
}
