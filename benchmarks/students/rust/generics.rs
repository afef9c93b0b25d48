use std::fmt::Debug;
use std::ops::{Add, Index, IndexMut, Mul};
#[derive(Debug, Clone, Copy, PartialEq)]
struct Matrix<T, const N: usize>([[T; N]; N]);
impl<T, const N: usize> Index<(usize, usize)> for Matrix<T, N> {
    type Output = T;
    fn index(&self, (r, c): (usize, usize)) -> &T {
        &self.0[r][c]
    }
}
impl<T, const N: usize> IndexMut<(usize, usize)> for Matrix<T, N> {
    fn index_mut(&mut self, (r, c): (usize, usize)) -> &mut T {
        &mut self.0[r][c]
    }
}
impl<T: Copy + Default + Add<Output = T> + Mul<Output = T>, const N: usize> Mul for Matrix<T, N> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let mut out = Matrix([[T::default(); N]; N]);
        for r in 0..N {
            for c in 0..N {
                for k in 0..N {
                    out[(r, c)] = out[(r, c)] + self[(r, k)] * other[(k, c)];
                }
            }
        }
        out
    }
}
fn largest<T: PartialOrd + Debug>(items: &[T]) -> Option<&T> {
    items.iter().reduce(|a, b| if b > a { b } else { a })
}
fn main() {
    let step = Matrix([[1u64, 1], [1, 0]]);
    println!("{:?}", (0..20).fold(step, |m, _| m * step));
    let turn = Matrix(std::array::from_fn::<_, 4, _>(|r| {
        std::array::from_fn(|c| (r as f32 - c as f32) / 4.0)
    }));
    println!("{:?}", turn * turn);
    println!(
        "{:?} {:?} {}",
        largest(&[1.5, -2.0]),
        largest::<char>(&[]),
        std::any::type_name::<Matrix<u8, 3>>()
    );
}
