use std::sync::{Arc, Mutex};
use std::thread;
struct Farewell;
impl Drop for Farewell {
    fn drop(&mut self) {
        println!("thread-local dropped");
    }
}
thread_local! { static LOCAL: Farewell = Farewell; }
fn main() {
    let shared = Arc::new(Mutex::new(1));
    let theirs = shared.clone();
    let worker =
        thread::Builder::new().name("worker".into()).stack_size(1 << 20).spawn(move || {
            LOCAL.with(|_| println!("{:?}", thread::current().name()));
            let mut guard = theirs.lock().unwrap();
            *guard = 2;
            panic!("lost at {}", *guard);
        });
    println!("{:?}", worker.unwrap().join().unwrap_err().downcast_ref::<String>());
    println!("{} {}", shared.is_poisoned(), shared.lock().unwrap_err().into_inner());
    let sleeper = thread::spawn(thread::park);
    sleeper.thread().unpark();
    sleeper.join().unwrap();
    LOCAL.with(|_| println!("{:?}", thread::current().name()));
}
