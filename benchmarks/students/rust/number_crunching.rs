use std::hint::black_box as bb;
fn main() {
    let n = bb(75usize);
    let a: Vec<u8> = (0..n).map(|i| (i * 37) as u8).collect();
    let b: Vec<i32> = a.iter().map(|&x| x as i32 - 100).collect();
    let f: Vec<f32> = b.iter().map(|&x| x as f32 * 0.37).collect();
    println!(
        "{} {:?} {:?} {}",
        a.iter().map(|&x| x as u64).sum::<u64>(),
        b.iter().min(),
        b.iter().map(|x| x.abs()).max(),
        a.iter().filter(|x| x.is_ascii_alphabetic()).count()
    );
    println!(
        "{} {}",
        b.iter().zip(&b[1..]).map(|(x, y)| x * y).sum::<i32>(),
        a.iter().fold(0u8, |s, &x| s.saturating_add(x / 64) ^ x.rotate_left(1))
    );
    println!(
        "{:?}",
        f.iter()
            .map(|x| (x.max(0.0).sqrt().floor() + x.min(1.0).round()) as i16)
            .collect::<Vec<_>>()
    );
    println!(
        "{:?} {} {}",
        a.iter().position(|&x| x == 3),
        a.iter().any(|&x| x == 255),
        b.iter().map(|x| x.count_ones() + x.leading_zeros()).sum::<u32>()
    );
    let mut dp = vec![vec![0usize; 12]; 12];
    let (s, t) = (bb(b"kittenmitts"), bb(b"sittingmits"));
    for i in 0..12 {
        for j in 0..12 {
            dp[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                (dp[i - 1][j] + 1)
                    .min(dp[i][j - 1] + 1)
                    .min(dp[i - 1][j - 1] + (s[i - 1] != t[j - 1]) as usize)
            };
        }
    }
    let mut c = b.clone();
    for x in &mut c {
        if *x > 0 {
            *x /= 3
        }
    }
    c.reverse();
    c.copy_within(3..20, 5);
    let gathered: i32 = a.iter().map(|&i| c[i as usize % 64]).sum();
    let mut rgb = vec![[0u8; 3]; n];
    for (p, &x) in rgb.iter_mut().zip(&a) {
        *p = [x, x / 2, !x];
    }
    println!(
        "{} {gathered} {} {:?}",
        dp[11][11],
        rgb.iter().map(|p| (p[0] as u32 * 3 + p[1] as u32 * 6 + p[2] as u32) / 10).sum::<u32>(),
        (1..=n as u64).rev().step_by(3).map(|x| x * x).sum::<u64>()
    );
    let mut m = (1u128, bb(7u128));
    for _ in 0..40 {
        m = (m.0 * m.1 % 1_000_000_007_000_000_009, m.1 + 1);
    }
    println!("{} {} {} {}", m.0, m.0 as f64, bb(1e30f64) as u128, is_x86_feature_detected!("sse2"));
}
