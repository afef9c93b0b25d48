fn main() {
    let mut v: Vec<String> = "a b c d e f g".split(' ').map(String::from).collect();
    v.insert(2, "x".into());
    let removed = v.swap_remove(0);
    let middle: Vec<_> = v.drain(1..3).collect();
    v.splice(1..2, ["p".to_string(), "q".to_string()]);
    v.retain(|s| s != "e");
    v.rotate_right(2);
    println!("{v:?} {removed} {middle:?} {}", v.concat());
    let lengths: Vec<usize> = v.into_iter().map(|s| s.len()).collect();
    let mut boxed = lengths.into_boxed_slice();
    boxed[1..].fill(7);
    if let [first, .., last] = &*boxed {
        println!("{first} {last} {boxed:?}");
    }
    let mut units = vec![(); 5];
    units.push(());
    let mut maybe: Vec<Option<u16>> = vec![None; 3];
    maybe.resize(5, Some(2));
    maybe.extend_from_within(2..4);
    let empty: Vec<u64> = Vec::new();
    println!(
        "{} {:?} {:?} {:?}",
        units.iter().count(),
        maybe.clone(),
        empty.iter().max(),
        empty.clone()
    );
}
