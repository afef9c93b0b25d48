use std::cell::{OnceCell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};
static CALLS: AtomicUsize = AtomicUsize::new(0);
static LOG: Mutex<Vec<&str>> = Mutex::new(Vec::new());
static SQUARES: LazyLock<Vec<u32>> = LazyLock::new(|| (0..5).map(|n| n * n).collect());
static NAME: OnceLock<String> = OnceLock::new();
const LIMITS: [Option<(u8, u32)>; 3] = [Some((1, 10)), None, Some((3, 30))];
thread_local! { static SEEN: RefCell<Vec<usize>> = RefCell::new(Vec::new()); }
macro_rules! note { ($($word:expr),*) => { $(LOG.lock().unwrap().push($word);)* SEEN.with_borrow_mut(|s| s.push(CALLS.fetch_add(1, Ordering::SeqCst))); }; }
mod units {
    pub mod length {
        pub const fn inches(feet: u32) -> u32 {
            feet * 12
        }
    }
}
fn main() {
    note!("a", "b");
    note!("c");
    let cell = OnceCell::new();
    println!("{:?} {:?} {:?} {LIMITS:?}", LOG, *SQUARES, SEEN.take());
    println!(
        "{} {} {}",
        NAME.get_or_init(|| "first".into()),
        NAME.get_or_init(|| "second".into()),
        cell.get_or_init(|| units::length::inches(3))
    );
}
