use std::alloc::*;
use std::collections::*;
use std::future::Future;
use std::sync::atomic::*;
use std::task::*;
struct Counting;
static N: AtomicUsize = AtomicUsize::new(0);
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, l: Layout) -> *mut u8 {
        N.fetch_add(1, Ordering::Relaxed);
        unsafe { System.alloc(l) }
    }
    unsafe fn dealloc(&self, p: *mut u8, l: Layout) {
        unsafe { System.dealloc(p, l) }
    }
}
#[global_allocator]
static A: Counting = Counting;
async fn two(s: String) -> usize {
    std::future::ready(s.len()).await + 1
}
fn main() {
    let mut f = Box::pin(async { two("ab".into()).await + two("c".into()).await });
    println!(
        "{:?} {}",
        f.as_mut().poll(&mut Context::from_waker(Waker::noop())),
        N.load(Ordering::Relaxed) > 0
    );
    println!(
        "{:?} {:?}",
        "10.0.0.1:80".parse::<std::net::SocketAddr>(),
        std::backtrace::Backtrace::capture().status()
    );
    let mut m: HashMap<u32, u32> = HashMap::with_capacity(7);
    for i in 0..60 {
        m.insert(i, i);
        if i >= 5 {
            m.remove(&(i - 5));
        }
    }
    println!(
        "{} {:?} {:?}",
        m.len(),
        Vec::<u64>::new().try_reserve(usize::MAX).is_err(),
        std::panic::catch_unwind(|| Vec::<u64>::with_capacity(std::hint::black_box(usize::MAX)))
            .is_err()
    );
    println!("{:?} {:?}", std::env::temp_dir(), std::thread::current().id());
    let mut s = String::new();
    println!("{:?}", std::io::stdin().read_line(&mut s));
    println!("{}", std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap());
}
