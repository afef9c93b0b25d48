use std::collections::{BTreeMap, BTreeSet};
fn main() {
    let mut grades: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for (name, grade) in [("zoe", 91), ("al", 72), ("mia", 85), ("al", 64), ("zoe", 99)] {
        grades.entry(name.to_string()).or_insert_with(Vec::new).push(grade);
    }
    println!("{grades:?}");
    let mut squares: BTreeMap<i32, i64> = BTreeMap::new();
    for i in 0..80 {
        squares.insert(i * 37 % 101, (i * i) as i64);
    }
    for i in (0..101).step_by(3) {
        squares.remove(&i);
    }
    println!("{:?}", squares.range(20..30).collect::<Vec<_>>());
    let upper = squares.split_off(&50);
    println!("{:?} {:?} {}", squares.last_key_value(), upper.first_key_value(), upper.len());
    let letters: BTreeSet<char> = "mississippi river".chars().collect();
    println!("{letters:?} {}", upper.into_iter().map(|(_, v)| v).sum::<i64>());
}
