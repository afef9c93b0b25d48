use std::sync::{Arc, Mutex, RwLock};
use std::thread;
fn main() {
    let counter = Arc::new(Mutex::new(0));
    let names = Arc::new(RwLock::new(Vec::new()));
    let handles: Vec<_> = (0..4)
        .map(|id| {
            let (counter, names) = (Arc::clone(&counter), Arc::clone(&names));
            thread::spawn(move || {
                for _ in 0..20 {
                    *counter.lock().unwrap() += 1;
                }
                names.write().unwrap().push(format!("t{id}"));
                assert!(!names.read().unwrap().is_empty());
                id * id
            })
        })
        .collect();
    let squares: Vec<i32> = handles.into_iter().map(|h| h.join().unwrap()).collect();
    let mut names = Arc::try_unwrap(names).unwrap().into_inner().unwrap();
    names.sort();
    println!("{} {squares:?} {names:?}", counter.lock().unwrap());
}
