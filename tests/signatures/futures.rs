//! `async` methods and boxed futures.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::thread;

use objc_core::prelude::*;

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

#[objc_protocol]
trait Fetching {
    #[objc_method]
    async fn fetch(&self, count: usize) -> String;
}

#[objc_class]
struct Loader {
    root: String,
}

#[objc_class]
impl Loader {
    #[objc_method]
    async fn load(&self, mut path: String) -> Result<String, std::num::ParseIntError> {
        pause().await;
        path.parse::<u8>()?;
        path.insert_str(0, &self.root);
        Ok(path)
    }

    #[objc_method]
    async fn open(root: String) -> Id<Self> {
        Id::new(LoaderIvars { root })
    }

    #[objc_method]
    fn peek<'a>(&'a self, suffix: &'a str) -> Pin<Box<dyn Future<Output = String> + 'a>> {
        Box::pin(async move { [&self.root, suffix].concat() })
    }
}

#[objc_class(superclass = Loader)]
struct Caching;

#[objc_class]
impl Caching {
    #[objc_method]
    async fn load(&self, path: String) -> Result<String, std::num::ParseIntError> {
        Ok(msg_send![super(self), load: path].await? + " (cached)")
    }
}

#[objc_class(thread_safe)]
#[derive(Default)]
struct Server;

#[objc_class]
impl Server {
    #[objc_method]
    async fn serve(&self) -> u16 {
        pause().await;
        200
    }
}

#[objc_class]
impl Fetching for Server {
    #[objc_method]
    async fn fetch(&self, count: usize) -> String {
        self.serve().await.to_string().repeat(count)
    }
}

#[objc_category(Waiting)]
impl NSString {
    #[objc_method]
    async fn later(&self) -> usize {
        self.length()
    }
}

#[test]
fn an_async_method_is_overridden_and_keeps_its_receiver_until_it_is_done() {
    let loader: Id<Loader> = Id::new(CachingIvars { base: LoaderIvars { root: "/".into() } }).upcast();
    assert!(block_on(loader.load("x".into())).is_err());
    let (future, weak) = (loader.load("7".into()), Id::downgrade(&loader));
    drop(loader);
    assert!(weak.upgrade().is_some());
    assert_eq!(block_on(future).unwrap(), "/7 (cached)");
    assert!(weak.upgrade().is_none());
}

#[test]
fn class_methods_protocols_and_categories_can_be_async() {
    let fetching: Id<dyn Fetching> = Server::new().into_protocol();
    assert_eq!(block_on(block_on(Caching::open("/".into())).peek(&String::from("a"))), "/a");
    assert_eq!((block_on(fetching.fetch(2)), block_on(NSString::from_str("abc").later())), ("200200".into(), 3));
}

#[test]
fn a_thread_safe_class_s_future_is_send_and_needs_no_signature() {
    let any: Id<AnyObject> = Server::new().upcast();
    let future: Pin<Box<dyn Future<Output = u16> + Send>> = msg_send![any, serve];
    assert_eq!(thread::spawn(|| block_on(future)).join().unwrap(), 200);
}
