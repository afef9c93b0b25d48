use std::io::{BufWriter, Write};
fn main() {
    let limit = std::hint::black_box(2000);
    let mut is_prime = vec![true; limit + 1];
    for i in 2..=limit {
        if is_prime[i] {
            for j in (i * i..=limit).step_by(i) {
                is_prime[j] = false;
            }
        }
    }
    let primes: Vec<u32> = (2..=limit as u32).filter(|&n| is_prime[n as usize]).collect();
    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "{} {} {:?}", primes.len(), primes.iter().sum::<u32>(), primes.iter().max())
        .unwrap();
    writeln!(out, "{}", is_prime.iter().filter(|&&p| p).count()).unwrap();
    for row in primes[..20].chunks_exact(10) {
        writeln!(out, "{row:4?}").unwrap();
    }
}
