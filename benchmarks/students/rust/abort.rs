fn main() {
    println!("giving up");
    std::process::abort();
}
