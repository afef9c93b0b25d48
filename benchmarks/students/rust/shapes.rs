use std::fmt;
trait Shape {
    fn area(&self) -> f64;
    fn name(&self) -> String {
        "shape".to_string()
    }
}
struct Circle(f64);
struct Rect {
    w: f64,
    h: f64,
}
struct Dot;
impl Shape for Circle {
    fn area(&self) -> f64 {
        std::f64::consts::PI * self.0.powi(2)
    }
    fn name(&self) -> String {
        format!("circle({})", self.0)
    }
}
impl Shape for Rect {
    fn area(&self) -> f64 {
        self.w * self.h
    }
    fn name(&self) -> String {
        "rect".into()
    }
}
impl Shape for Dot {
    fn area(&self) -> f64 {
        0.0
    }
}
impl fmt::Display for dyn Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:<12}|{:>8.3}", self.name(), self.area())
    }
}
fn main() {
    let mut shapes: Vec<Box<dyn Shape>> =
        vec![Box::new(Circle(1.5)), Box::new(Rect { w: 2.0, h: 3.25 }), Box::new(Dot)];
    shapes.sort_by(|a, b| a.area().partial_cmp(&b.area()).unwrap());
    for shape in &shapes {
        println!("{}", shape);
    }
    println!("total {}", shapes.iter().map(|s| s.area()).sum::<f64>());
}
