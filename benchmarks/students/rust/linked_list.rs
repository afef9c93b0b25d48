use std::collections::LinkedList;
struct Stack<T> {
    head: Option<Box<Link<T>>>,
}
struct Link<T> {
    item: T,
    next: Option<Box<Link<T>>>,
}
impl<T> Stack<T> {
    fn push(&mut self, item: T) {
        self.head = Some(Box::new(Link { item, next: self.head.take() }));
    }
    fn reverse(&mut self) {
        let mut rest = self.head.take();
        while let Some(mut link) = rest {
            rest = link.next.take();
            link.next = self.head.take();
            self.head = Some(link);
        }
    }
}
impl<T> Iterator for Stack<T> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.head.take().map(|link| {
            self.head = link.next;
            link.item
        })
    }
}
fn main() {
    let mut stack = Stack { head: None };
    for (i, c) in "abcde".char_indices() {
        stack.push((i as u8, c));
    }
    stack.reverse();
    let mut list: LinkedList<_> = stack.collect();
    let mut tail = list.split_off(2);
    tail.append(&mut list);
    println!("{tail:?} {:?}", tail.back());
}
