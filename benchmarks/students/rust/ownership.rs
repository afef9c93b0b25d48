#[derive(Debug, Clone, PartialEq)]
struct Book {
    title: String,
    pages: u32,
}
struct Noisy(&'static str);
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropping {}", self.0);
    }
}
fn consume(book: Book) -> usize {
    book.title.len()
}
fn longest<'a>(a: &'a str, b: &'a str) -> &'a str {
    if a.len() >= b.len() {
        a
    } else {
        b
    }
}
fn main() {
    let _a = Noisy("a");
    let mut book = Book { title: String::from("Dune"), pages: 412 };
    let copy = book.clone();
    book.title.push_str(" Messiah");
    println!("{:?} {} {}", book, book == copy, longest(&book.title, &copy.title));
    {
        let _b = Noisy("b");
        let c = Noisy("c");
        drop(c);
    }
    let old = std::mem::replace(&mut book.title, "Emma".to_owned());
    let taken = std::mem::take(&mut book.title);
    println!("{old} {taken} {} {:#?}", consume(copy), book);
}
