// stdin: 200
use std::num::{NonZeroU8, Wrapping};
fn main() {
    let n: u8 = std::io::stdin().lines().next().unwrap().unwrap().trim().parse().unwrap();
    println!(
        "{:?} {} {} {:?}",
        n.checked_add(100),
        n.wrapping_mul(3),
        n.saturating_add(99),
        n.overflowing_sub(201)
    );
    println!("{n:#b} {n:#06x} {n:o} {:>+6} {} {}", n as i8, n.count_ones(), n.reverse_bits());
    let big = (1..=n as u128 / 6).product::<u128>();
    println!(
        "{big} {:x} {} {} {}",
        big,
        big.ilog10(),
        big.trailing_zeros(),
        -(big as i128) / 1_000_003 % 977
    );
    println!(
        "{:?} {:?} {:?}",
        i8::try_from(n),
        i64::from_str_radix("-ff", 16),
        "99999999999".parse::<i32>()
    );
    println!(
        "{} {} {} {:?}",
        (-7i32).rem_euclid(n as i32),
        (n as u64).pow(7),
        (n as u32).isqrt(),
        (n as u32).rotate_right(3).to_be_bytes()
    );
    println!(
        "{} {:?} {}",
        Wrapping(n) * Wrapping(n),
        NonZeroU8::new(n - 200),
        i64::MIN.abs_diff(n.into())
    );
}
