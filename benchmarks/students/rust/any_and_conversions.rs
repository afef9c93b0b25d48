use std::any::Any;
use std::collections::hash_map::DefaultHasher;
use std::hash::{Hash, Hasher};
use std::ops::{AddAssign, Deref, Neg};
use std::str::FromStr;
#[derive(Debug, Default, Clone, Copy, Hash, PartialEq)]
struct V2 {
    x: i32,
    y: i32,
}
impl AddAssign for V2 {
    fn add_assign(&mut self, o: V2) {
        self.x += o.x;
        self.y += o.y;
    }
}
impl Neg for V2 {
    type Output = V2;
    fn neg(self) -> V2 {
        V2 { x: -self.x, y: -self.y }
    }
}
impl FromStr for V2 {
    type Err = String;
    fn from_str(s: &str) -> Result<V2, String> {
        let (x, y) = s
            .strip_prefix('(')
            .and_then(|s| s.strip_suffix(')'))
            .and_then(|s| s.split_once(','))
            .ok_or(format!("bad: {s}"))?;
        Ok(V2 {
            x: x.trim().parse().map_err(|e| format!("{e}"))?,
            y: y.trim().parse().map_err(|e| format!("{e}"))?,
        })
    }
}
struct Path(Vec<V2>);
impl Deref for Path {
    type Target = [V2];
    fn deref(&self) -> &[V2] {
        &self.0
    }
}
fn main() {
    let parsed: Vec<Result<V2, _>> =
        ["(1, 2)", "(3,x)", "4", "(-5,6)"].iter().map(|s| s.parse()).collect();
    println!("{parsed:?}");
    let path = Path(parsed.into_iter().flatten().collect());
    let mut end = V2 { y: 1, ..Default::default() };
    path.iter().for_each(|&v| end += -v);
    let mut hasher = DefaultHasher::new();
    (end, "salt").hash(&mut hasher);
    let things: [Box<dyn Any>; 3] = [Box::new(end), Box::new(1u8), Box::new("text")];
    println!(
        "{:x} {:?}",
        hasher.finish(),
        things.iter().map(|t| t.downcast_ref::<V2>()).collect::<Vec<_>>()
    );
}
