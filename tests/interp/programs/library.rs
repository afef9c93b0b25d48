// Iterators, slices, Option and Vec. `main` prints what the interpreter must return.
#[no_mangle]
pub fn even_squares(n: u32) -> u64 {
    (0..n).filter(|x| x % 2 == 0).map(|x| u64::from(x) * u64::from(x)).sum()
}

#[no_mangle]
pub fn largest_step(n: u32) -> u64 {
    let mut values = [9u64, 2, 30, 4, 17, 5];
    values.reverse();
    values[n as usize % 6] += 100;
    values.windows(2).map(|w| w[0].abs_diff(w[1])).max().unwrap_or(0)
}

#[no_mangle]
pub fn position(n: u32) -> u64 {
    let found: Option<usize> = [3u32, 7, 11].iter().position(|&x| x == n);
    found.and_then(|i| (i as u64).checked_mul(10)).map_or(99, |i| i + 1)
}

#[no_mangle]
pub fn collected(n: u32) -> u64 {
    let mut values: Vec<u64> = (0..u64::from(n)).rev().collect();
    values.push(1000);
    values.iter().zip(1..).map(|(value, weight)| value * weight).sum()
}

#[no_mangle]
pub fn indexed(n: u32) -> u64 {
    [1, 2, 3][n as usize]
}

#[cfg(native)]
fn main() {
    for function in [even_squares, largest_step, position, collected] {
        println!("{}", function(7));
    }
}
