use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
fn main() {
    let start = Instant::now();
    std::thread::sleep(Duration::from_millis(20));
    let elapsed = start.elapsed();
    println!("{} {}", elapsed >= Duration::from_millis(20), Instant::now() >= start);
    println!("{}", SystemTime::now().duration_since(UNIX_EPOCH).is_ok());
    let lap = Duration::from_secs_f64(83.4567);
    println!("{lap:?} {:.1?} {} {:?}", lap / 1000, lap.as_millis(), lap.checked_sub(lap * 2));
}
