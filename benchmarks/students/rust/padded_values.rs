use std::collections::*;
use std::hint::black_box as bb;
use std::mem;
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Default)]
struct Pad {
    a: u8,
    b: u32,
    c: u16,
}
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Small {
    A,
    B(u8),
    C(u16),
    D(u8, u8),
    E(bool, char),
}
#[derive(Debug, Clone, PartialEq)]
enum Json {
    Null,
    Bool(bool),
    Num(f64),
    Str(String),
    List(Vec<Json>),
    Map(BTreeMap<String, Json>),
}
#[inline(never)]
fn make(n: u32) -> Small {
    match n % 5 {
        0 => Small::A,
        1 => Small::B(n as u8),
        2 => Small::C(n as u16),
        3 => Small::D(1, n as u8),
        _ => Small::E(true, 'x'),
    }
}
#[inline(never)]
fn half(n: u32) -> Option<u16> {
    (n % 2 == 0).then(|| n as u16 / 2)
}
#[inline(never)]
fn tiny(n: u32) -> Result<u8, ()> {
    if n % 3 == 0 {
        Err(())
    } else {
        Ok(n as u8)
    }
}
#[inline(never)]
fn real(n: u32) -> Option<f32> {
    (n % 4 != 0).then(|| n as f32)
}
#[inline(never)]
fn flip(x: (u8, Option<u32>)) -> (Option<u32>, u8) {
    (x.1, x.0)
}
fn main() {
    let n = bb(40);
    let mut v: Vec<Small> = (0..n).map(|i| make(i * 7 % 23)).collect();
    let mut w = v.clone();
    v.sort();
    w.sort_unstable();
    w.reverse();
    w.dedup();
    println!("{:?} {} {:?}", &v[6..12], v == w, v.iter().max());
    println!("{}", v.iter().copied().collect::<HashSet<_>>().len());
    let mut o: Vec<Option<u16>> = (0..n).map(half).collect();
    println!(
        "{} {} {}",
        o.iter().flatten().sum::<u16>(),
        o.iter().filter(|x| x.is_none()).count(),
        o.contains(&Some(7))
    );
    println!(
        "{} {:?}",
        o.iter().map(|x| x.unwrap_or(3) as u32).sum::<u32>(),
        o.iter().copied().fold(None, |a: Option<u16>, b| a.xor(b).or(a.zip(b).map(|(x, y)| x ^ y)))
    );
    o.reverse();
    o.rotate_left(5);
    o.swap(0, 9);
    o.sort();
    println!("{:?} {}", &o[18..23], o[..5] == o[5..10]);
    println!(
        "{:?} {}",
        (0..n).map(tiny).map(|r| r.map(|x| x.wrapping_mul(9)).unwrap_or_default()).max(),
        (0..n).map(real).map(|x| x.map_or(0.5, |f| f * 2.0)).sum::<f32>()
    );
    let mut p: Vec<Pad> = (0..n).map(|i| Pad { a: (i * 13 % 7) as u8, b: i, c: 2 }).collect();
    let (l, r) = p.split_at_mut(20);
    l.swap_with_slice(r);
    p.sort_by_key(|x| x.a);
    p.reverse();
    let (mut x, mut y) = (bb(p[0]), bb(Pad::default()));
    mem::swap(&mut x, &mut y);
    println!("{x:?} {y:?} {:?} {:?}", flip((1, None)), flip((2, Some(n))));
    let mut heap: BinaryHeap<(Option<u8>, u64)> =
        (0..n).map(|i| (tiny(i).ok(), i as u64)).collect();
    heap.push((None, 99));
    println!("{:?}", heap.into_sorted_vec().iter().step_by(9).collect::<Vec<_>>());
    let grid = bb([[None::<Small>; 3]; 3]);
    let mut g2 = grid;
    g2[1][1] = Some(make(n));
    println!("{} {:?}", grid == g2, g2[1]);
    let mut a = Json::List(vec![
        Json::Null,
        Json::Bool(true),
        Json::Num(1.5),
        Json::Map([("k".into(), Json::Str("s".into()))].into()),
    ]);
    let mut b = Json::Null;
    mem::swap(bb(&mut a), &mut b);
    println!("{a:?} {:?} {}", b.clone(), b == a);
}
