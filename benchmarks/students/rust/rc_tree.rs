use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
#[derive(Debug)]
struct Node {
    value: i32,
    visits: Cell<u8>,
    parent: RefCell<Weak<Node>>,
    children: RefCell<Vec<Rc<Node>>>,
}
fn node(value: i32) -> Rc<Node> {
    Rc::new(Node {
        value,
        visits: Cell::new(0),
        parent: RefCell::new(Weak::new()),
        children: RefCell::new(vec![]),
    })
}
fn adopt(parent: &Rc<Node>, child: &Rc<Node>) {
    *child.parent.borrow_mut() = Rc::downgrade(parent);
    parent.children.borrow_mut().push(Rc::clone(child));
}
fn total(n: &Node) -> i32 {
    n.visits.set(n.visits.get() + 1);
    n.value + n.children.borrow().iter().map(|c| total(c)).sum::<i32>()
}
fn main() {
    let leaf = node(3);
    {
        let root = node(5);
        adopt(&root, &leaf);
        adopt(&root, &node(8));
        println!("{} {} {}", total(&root), Rc::strong_count(&leaf), Rc::weak_count(&root));
        println!("{:?}", leaf.parent.borrow().upgrade().map(|p| p.value));
    }
    println!("{:?} {:?}", leaf.parent.borrow().upgrade().map(|p| p.value), leaf);
    let name: Rc<str> = Rc::from("shared");
    let mut numbers = Rc::new(vec![1, 2]);
    let other = numbers.clone();
    Rc::make_mut(&mut numbers).push(3);
    println!("{name} {numbers:?} {:?}", Rc::try_unwrap(other));
}
