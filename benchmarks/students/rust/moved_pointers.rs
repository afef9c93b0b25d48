use std::collections::*;
use std::hint::black_box as bb;
use std::io::{self, BufRead, Cursor, ErrorKind, Read, Write};
use std::rc::{Rc, Weak};
use std::sync::{atomic::*, Arc};
#[derive(Debug, Clone)]
enum Cell<'a> {
    N(usize),
    S(&'a str),
    B(Box<u8>),
    F(fn(u8) -> u8),
}
#[derive(Debug, Clone, Copy)]
struct Z;
#[repr(align(64))]
#[derive(Debug, Clone, Copy)]
struct Wide(u8);
#[repr(C, packed)]
#[derive(Clone, Copy)]
struct Packed(u8, &'static str, u32);
fn main() {
    let errors = [
        io::Error::from(ErrorKind::NotFound),
        io::Error::from_raw_os_error(2),
        io::Error::other("custom"),
        Cursor::new([1u8]).read_exact(&mut [0; 2]).unwrap_err(),
    ];
    for e in bb(errors) {
        println!("{e} {:?} {:?}", e.kind(), e.get_ref().is_some());
    }
    let mut cells = vec![Cell::N(4096), Cell::S("hi"), Cell::B(Box::new(3)), Cell::F(|x| x + 1)];
    for _ in 0..3 {
        cells.extend(cells.clone());
    }
    cells.reverse();
    cells.swap(1, 6);
    cells.rotate_left(3);
    let (l, r) = cells.split_at_mut(16);
    l.swap_with_slice(r);
    println!(
        "{}",
        cells
            .iter()
            .map(|c| match c {
                Cell::N(n) => *n,
                Cell::S(s) => s.as_bytes()[1] as usize,
                Cell::B(b) => **b as usize,
                Cell::F(f) => f(1) as usize,
            })
            .sum::<usize>()
    );
    let (mut a, mut b) = (String::from("left"), String::from("right"));
    std::mem::swap(bb(&mut a), bb(&mut b));
    a += &b;
    let zs: VecDeque<Z> = std::iter::repeat(Z).take(bb(5)).collect();
    let zm: BTreeMap<u8, Z> = (0..20).zip(std::iter::repeat(Z)).collect();
    println!(
        "{a} {:?} {} {:?} {:?}",
        zs.iter().rev().nth(1),
        zm.len(),
        vec![Z; 3].into_iter().skip(1).collect::<Vec<_>>(),
        bb(Box::new(Z))
    );
    let mut wide = vec![Wide(1); 3];
    wide.push(Wide(2));
    wide.shrink_to_fit();
    let packed = bb(vec![Packed(1, "pk", 2); 2]);
    let Packed(_, s, n) = packed[1];
    println!(
        "{wide:?} {s} {n} {:?} {:?}",
        Weak::<u8>::new().upgrade(),
        Rc::new_cyclic(|w: &Weak<usize>| w.strong_count())
    );
    let shared: Arc<[String]> = vec!["a".to_string(), "b".into()].into();
    let d: Arc<dyn std::fmt::Debug> = Arc::new(Wide(4));
    let e: Arc<str> = Arc::default();
    println!("{shared:?} {d:?} {e:?} {}", Arc::ptr_eq(&shared, &shared.clone()));
    let mut x = 5;
    let p = AtomicPtr::new(&mut x);
    println!("{}", p.swap(std::ptr::null_mut(), Ordering::SeqCst).is_null());
    let mut out = Cursor::new(Vec::new());
    writeln!(out, "one\ntwo").unwrap();
    out.set_position(0);
    println!(
        "{:?}",
        io::BufReader::with_capacity(3, out.chain(&b"three"[..]))
            .lines()
            .collect::<Result<Vec<_>, _>>()
    );
    let long = "the quick brown fox jumps over the lazy dog, ünd so weiter. ".repeat(bb(4));
    println!(
        "{} {:?} {:?} {} {}",
        long.chars().count(),
        long.find('z'),
        long.rfind('q'),
        long[1..].is_ascii(),
        std::str::from_utf8(&long.as_bytes()[3..]).is_ok()
    );
    println!(
        "{} {} {:?} {}",
        long.contains("lazy dog"),
        long.contains("lazy cat"),
        long.as_bytes().iter().rposition(|&b| b == b','),
        long.to_ascii_uppercase().to_lowercase().len()
    );
    let empty: &[u32] = bb(&[]);
    let mut ev: Vec<u32> = Vec::new();
    ev.extend_from_slice(empty);
    ev.drain(..);
    println!(
        "{} {:?} {}",
        empty == &ev[..],
        String::new().cmp(&bb(String::new())),
        "".to_string().repeat(3).len()
    );
    let mut refs: Vec<&String> = shared.iter().cycle().take(30).collect();
    refs.sort();
    refs.dedup();
    println!("{refs:?}");
}
