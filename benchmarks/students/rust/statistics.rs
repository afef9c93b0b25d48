// stdin: 4.5 3.25 9 -1.5 7.75 3.25 12
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let mut data: Vec<f64> = line.split_whitespace().filter_map(|w| w.parse().ok()).collect();
    data.sort_by(f64::total_cmp);
    let mean = data.iter().sum::<f64>() / data.len() as f64;
    let sd = (data.iter().map(|x| (x - mean).powf(2.0)).sum::<f64>() / data.len() as f64).sqrt();
    println!(
        "mean {mean:.4} sd {sd:.4} median {} max {}",
        data[data.len() / 2],
        data.iter().copied().fold(f64::MIN, f64::max)
    );
    let x = data[4];
    println!(
        "{:.6} {:.6} {:.6} {:.6} {:.6} {:.6}",
        x.sin(),
        x.tan(),
        x.ln(),
        x.exp(),
        x.atan2(2.0),
        x.hypot(3.0)
    );
    println!(
        "{:.6} {:.6} {:.6} {:.6} {:.6} {:.6}",
        x.cbrt(),
        x.log10(),
        x.tanh(),
        x.ln_1p(),
        x.asinh(),
        (x / 9.0).acos()
    );
    println!(
        "{} {} {} {} {} {} {}",
        x.round(),
        x.round_ties_even(),
        x.floor(),
        x.fract(),
        x.rem_euclid(2.0),
        x.mul_add(2.0, 1.0),
        x.clamp(0.0, 1.0).signum()
    );
}
