#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Player {
    score: u16,
    name: String,
}
fn quicksort(v: &mut [u32]) {
    if v.len() < 2 {
        return;
    }
    let mut at = 0;
    for i in 0..v.len() - 1 {
        if v[i] < v[v.len() - 1] {
            v.swap(i, at);
            at += 1;
        }
    }
    v.swap(at, v.len() - 1);
    let (low, high) = v.split_at_mut(at);
    quicksort(low);
    quicksort(&mut high[1..]);
}
fn main() {
    let mut seed = 12345u32;
    let mut random = || {
        seed ^= seed << 13;
        seed ^= seed >> 17;
        seed ^= seed << 5;
        seed % 500
    };
    let data: Vec<u32> = (0..120).map(|_| random()).collect();
    let (mut a, mut b, mut c) = (data.clone(), data.clone(), data.clone());
    quicksort(&mut a);
    b.sort();
    c.sort_unstable_by(|x, y| y.cmp(x));
    c.reverse();
    println!("{} {} {:?}", a == b, b == c, a.binary_search(&250));
    let mut pairs: Vec<(u8, u32)> = data.iter().map(|&n| (n as u8 % 7, n)).collect();
    pairs.sort_by_key(|p| p.0);
    pairs.dedup_by_key(|p| p.0);
    let mut players: Vec<_> = data[..25]
        .iter()
        .map(|&n| Player { score: n as u16 / 50, name: format!("p{n}") })
        .collect();
    players.sort();
    println!("{pairs:?} {:?} {}", &players[..2], data.clone().select_nth_unstable(60).1);
}
