use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Barrier, Condvar, Mutex};
use std::thread;
fn main() {
    let mut data: Vec<u64> = (1..=30).collect();
    let (total, barrier) = (AtomicU64::new(0), Barrier::new(3));
    thread::scope(|s| {
        for chunk in data.chunks_mut(10) {
            s.spawn(|| {
                total.fetch_add(chunk.iter().sum(), Ordering::Relaxed);
                barrier.wait();
                chunk[0] = total.load(Ordering::Relaxed);
            });
        }
    });
    println!("{:?} {}", &data[9..12], thread::available_parallelism().is_ok());
    let (turn, changed) = (Mutex::new(0), Condvar::new());
    thread::scope(|s| {
        for me in 0..2 {
            let (turn, changed) = (&turn, &changed);
            s.spawn(move || {
                for _ in 0..2 {
                    let mut now =
                        changed.wait_while(turn.lock().unwrap(), |t| *t % 2 != me).unwrap();
                    println!("{}", ["ping", "pong"][me]);
                    *now += 1;
                    changed.notify_all();
                }
            });
        }
    });
}
