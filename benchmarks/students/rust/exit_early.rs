struct Unseen;
impl Drop for Unseen {
    fn drop(&mut self) {
        println!("never printed");
    }
}
fn main() {
    let _unseen = Unseen;
    print!("no newline");
    let value = dbg!(std::process::id() > 0, 6 * 7).1;
    std::process::exit(value);
}
