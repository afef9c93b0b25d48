struct Bomb;
impl Drop for Bomb {
    fn drop(&mut self) {
        println!("boom");
        panic!("second");
    }
}
fn main() {
    let _bomb = Bomb;
    panic!("first");
}
