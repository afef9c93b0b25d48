use std::sync::{mpsc, Arc, Mutex};
use std::thread;
type Job = Box<dyn FnOnce() + Send>;
struct Pool {
    workers: Vec<thread::JoinHandle<()>>,
    sender: Option<mpsc::Sender<Job>>,
}
impl Pool {
    fn new(size: usize) -> Pool {
        let (sender, receiver) = mpsc::channel::<Job>();
        let receiver = Arc::new(Mutex::new(receiver));
        let workers = (0..size)
            .map(|_| {
                let receiver = receiver.clone();
                thread::spawn(move || loop {
                    let job = receiver.lock().unwrap().recv();
                    match job {
                        Ok(job) => job(),
                        Err(_) => break,
                    }
                })
            })
            .collect();
        Pool { workers, sender: Some(sender) }
    }
}
impl Drop for Pool {
    fn drop(&mut self) {
        self.sender.take();
        for worker in self.workers.drain(..) {
            worker.join().unwrap();
        }
    }
}
fn main() {
    let results = Arc::new(Mutex::new(vec![0; 6]));
    let pool = Pool::new(3);
    for n in 0..6 {
        let results = results.clone();
        pool.sender
            .as_ref()
            .unwrap()
            .send(Box::new(move || results.lock().unwrap()[n] = n * n))
            .unwrap();
    }
    drop(pool);
    println!("{:?}", results.lock().unwrap());
}
