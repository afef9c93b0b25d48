use std::sync::mpsc;
use std::thread;
use std::time::Duration;
fn main() {
    let (tx, rx) = mpsc::channel();
    for id in 0..3 {
        let tx = tx.clone();
        thread::spawn(move || {
            for n in 0..12 {
                tx.send((id, format!("m{n}"))).unwrap();
                if n == 5 {
                    thread::sleep(Duration::from_millis(1));
                }
            }
        });
    }
    drop(tx);
    let mut got: Vec<(i32, String)> = rx.iter().collect();
    got.sort();
    println!("{} {:?}", got.len(), got.last());
    for room in [0, 2] {
        let (tx, rx) = mpsc::sync_channel(room);
        let producer = thread::spawn(move || (1..=5u64).for_each(|n| tx.send(n).unwrap()));
        println!("{}", rx.iter().product::<u64>());
        producer.join().unwrap();
    }
    let (_tx, rx) = mpsc::channel::<u8>();
    println!("{:?} {:?}", rx.try_recv(), rx.recv_timeout(Duration::from_millis(5)));
}
