use std::collections::HashMap;
fn counter() -> impl FnMut() -> u32 {
    let mut n = 0;
    move || {
        n += 1;
        n
    }
}
fn compose<A, B, C>(f: impl Fn(A) -> B, g: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |x| g(f(x))
}
fn fib(n: u32, memo: &mut HashMap<u32, u128>) -> u128 {
    if n < 2 {
        return n.into();
    }
    if let Some(&known) = memo.get(&n) {
        return known;
    }
    let value = fib(n - 1, memo) + fib(n - 2, memo);
    memo.insert(n, value);
    value
}
fn main() {
    let mut next = counter();
    println!("{} {} {}", next(), next(), compose(|x: i32| x * 3, |y| format!("<{y:+}>"))(14));
    let steps: Vec<Box<dyn Fn(i32) -> i32>> =
        (1..4).map(|k| Box::new(move |x| x * k + 1) as Box<dyn Fn(i32) -> i32>).collect();
    let table: [(&str, fn(f32) -> f32); 2] = [("sqrt", f32::sqrt), ("abs", f32::abs)];
    println!("{} {:?}", steps.iter().fold(1, |x, f| f(x)), table.map(|(name, f)| (name, f(2.0))));
    let name = String::from("once");
    let finish: Box<dyn FnOnce() -> String> = Box::new(move || name + "!");
    println!("{} {}", finish(), fib(100, &mut HashMap::new()));
}
