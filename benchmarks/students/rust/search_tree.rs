use std::cmp::Ordering;
#[derive(Debug)]
struct Tree<T>(Option<Box<Node<T>>>);
#[derive(Debug)]
struct Node<T> {
    key: T,
    left: Tree<T>,
    right: Tree<T>,
}
impl<T: Ord> Tree<T> {
    fn insert(&mut self, key: T) -> bool {
        match &mut self.0 {
            None => {
                self.0 = Some(Box::new(Node { key, left: Tree(None), right: Tree(None) }));
                true
            }
            Some(node) => match key.cmp(&node.key) {
                Ordering::Less => node.left.insert(key),
                Ordering::Greater => node.right.insert(key),
                Ordering::Equal => false,
            },
        }
    }
    fn height(&self) -> usize {
        self.0.as_ref().map_or(0, |n| 1 + n.left.height().max(n.right.height()))
    }
    fn iter<'a>(&'a self) -> Box<dyn Iterator<Item = &'a T> + 'a> {
        match &self.0 {
            None => Box::new(std::iter::empty()),
            Some(n) => Box::new(n.left.iter().chain(std::iter::once(&n.key)).chain(n.right.iter())),
        }
    }
}
fn main() {
    let mut words = Tree(None);
    for word in "pear fig apple plum fig kiwi date".split(' ') {
        if !words.insert(word.to_string()) {
            println!("{word} again");
        }
    }
    println!("{:?} {}", words.iter().collect::<Vec<_>>(), words.height());
}
