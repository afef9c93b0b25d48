use std::collections::{HashMap, HashSet};
#[derive(Debug, Hash, PartialEq, Eq, Clone, Copy, PartialOrd, Ord)]
struct Point {
    x: i16,
    y: i64,
}
fn main() {
    let a: HashSet<u32> = (0..40).filter(|n| n % 2 == 0).collect();
    let b: HashSet<u32> = (0..40).filter(|n| n % 3 == 0).collect();
    let mut both: Vec<_> = a.intersection(&b).copied().collect();
    both.sort_unstable();
    println!("{both:?} {} {}", a.union(&b).count(), a.is_subset(&b));
    let mut grid = HashMap::new();
    for i in 0..30 {
        grid.insert(Point { x: i % 7, y: i as i64 / 2 }, vec![i; 2]);
    }
    grid.retain(|p, _| p.x != 3);
    for i in 0..10 {
        grid.remove(&Point { x: i, y: i as i64 / 2 });
    }
    let copy = grid.clone();
    grid.shrink_to_fit();
    println!("{} {:?} {}", grid.len(), grid.keys().min(), copy == grid);
    println!("{}", grid.drain().map(|(_, v)| v[0]).sum::<i16>());
}
