struct Guard(u8);
impl Drop for Guard {
    fn drop(&mut self) {
        println!("guard {} (panicking: {})", self.0, std::thread::panicking());
    }
}
fn pick(v: &[i32], i: usize) -> i32 {
    let _inner = Guard(2);
    v[i]
}
fn main() {
    let _outer = Guard(1);
    let v = vec![10, 20, 30];
    for i in 2.. {
        println!("{}", pick(&v, i));
    }
}
