use std::alloc::{alloc, dealloc, Layout};
use std::ffi::{c_char, CStr, CString};
use std::mem::MaybeUninit;
unsafe extern "C" {
    fn strlen(s: *const c_char) -> usize;
}
union Bits {
    float: f32,
    int: u32,
}
fn main() {
    let layout = Layout::array::<u32>(4).unwrap();
    let mut slots = [MaybeUninit::<u16>::uninit(); 8];
    slots[2].write(9);
    let name = CString::new("ferris").unwrap();
    unsafe {
        let block = alloc(layout) as *mut u32;
        for i in 0..4 {
            block.add(i).write(i as u32 * 3);
        }
        println!(
            "{:?} {}",
            std::slice::from_raw_parts(block, 4),
            *((block as usize + 8) as *const u32)
        );
        dealloc(block.cast(), layout);
        let raw = Box::into_raw(Box::new(String::from("boxed")));
        (*raw).push('!');
        println!("{} {} {:x}", Box::from_raw(raw), slots[2].assume_init(), Bits { float: 1.5 }.int);
        println!("{} {:?}", strlen(name.as_ptr()), CStr::from_ptr(name.as_ptr().add(3)));
    }
}
