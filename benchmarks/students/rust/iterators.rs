fn main() {
    let numbers: Vec<i64> = (1..=12).collect();
    let (even, odd): (Vec<i64>, Vec<i64>) = numbers.iter().partition(|n| *n % 2 == 0);
    println!("{:?}", even.iter().zip(odd.iter().rev()).map(|(a, b)| a * b).collect::<Vec<_>>());
    println!(
        "{:?}",
        numbers.windows(3).step_by(4).map(|w| w.iter().product::<i64>()).collect::<Vec<_>>()
    );
    println!("{:?}", numbers.chunks(5).map(<[i64]>::len).collect::<Vec<_>>());
    println!(
        "{:?}",
        numbers
            .iter()
            .scan(0, |sum, n| {
                *sum += n;
                Some(*sum)
            })
            .skip_while(|s| *s < 5)
            .take_while(|s| *s < 50)
            .last()
    );
    let fib = std::iter::successors(Some((0u64, 1u64)), |&(a, b)| a.checked_add(b).map(|c| (b, c)));
    println!("{:?}", fib.enumerate().last());
    let triples: Vec<_> = (1..15)
        .flat_map(|c| (1..c).flat_map(move |b| (1..b).map(move |a| (a, b, c))))
        .filter(|&(a, b, c)| a * a + b * b == c * c)
        .collect();
    println!(
        "{triples:?} {:?}",
        ["1", "x", "3"].iter().map(|s| s.parse::<u8>()).collect::<Result<Vec<_>, _>>()
    );
    let (names, ages): (Vec<&str>, Vec<u8>) = [("ann", 31), ("bo", 7)].into_iter().unzip();
    println!(
        "{} {:?} {:?}",
        names.join("+"),
        ages.iter().max_by_key(|a| **a % 10),
        "abc".chars().cycle().take(7).collect::<String>()
    );
}
