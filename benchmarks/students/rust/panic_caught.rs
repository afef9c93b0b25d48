use std::cell::RefCell;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
fn attempt(name: &str, f: impl FnOnce()) {
    let Err(payload) = panic::catch_unwind(AssertUnwindSafe(f)) else {
        return println!("{name}: fine");
    };
    let text = payload
        .downcast_ref::<&str>()
        .map(|s| s.to_string())
        .or(payload.downcast_ref::<String>().cloned());
    println!("{name}: {text:?} {:?}", payload.downcast_ref::<i32>());
}
fn main() {
    attempt("nothing", || {});
    attempt("unwrap", || {
        black_box(None::<u8>).unwrap();
    });
    attempt("expect", || {
        "x".parse::<i32>().expect("a number");
    });
    attempt("divide", || {
        black_box(1 / black_box(0));
    });
    attempt("assert", || assert_eq!(vec![1, 2], [1, 3], "lists differ"));
    attempt("boundary", || {
        black_box(&"é"[black_box(1)..]);
    });
    attempt("borrow", || {
        let cell = RefCell::new(1);
        let _a = cell.borrow();
        *cell.borrow_mut() += 1;
    });
    panic::set_hook(Box::new(|info| println!("hook at line {}", info.location().unwrap().line())));
    attempt("any", || panic::panic_any(7));
    attempt("again", || {
        let inner = panic::catch_unwind(|| todo!());
        panic::resume_unwind(inner.unwrap_err())
    });
    attempt("sort", || {
        let mut v = vec![1.0, f64::NAN, 0.5];
        v.sort_by(|a, b| a.partial_cmp(b).unwrap());
    });
}
