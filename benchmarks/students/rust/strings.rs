use std::borrow::Cow;
use std::fmt::Write;
fn tidy(text: &str) -> Cow<'_, str> {
    if text.contains("  ") {
        text.replace("  ", " ").into()
    } else {
        text.into()
    }
}
fn main() {
    let text = "  Grüße,  wide 世界! The rain in Spain stays mainly in the plain.\n";
    let trimmed = text.trim();
    println!(
        "{} {} {:?} {:?}",
        trimmed.len(),
        trimmed.chars().count(),
        trimmed.find("Spain"),
        trimmed.rfind("in")
    );
    println!("{} | {}", tidy(trimmed).to_uppercase(), trimmed.chars().rev().collect::<String>());
    println!(
        "{:?} {:?} {}",
        trimmed.split_once(','),
        trimmed.rsplitn(3, ' ').collect::<Vec<_>>(),
        trimmed.matches("ain").count()
    );
    println!("{text:?} {:?} {}", trimmed.get(0..3), trimmed.contains("mainly in the"));
    let mut out = String::with_capacity(4);
    for b in "hé".bytes() {
        write!(out, "{b:02X} ").unwrap();
    }
    out.insert(0, '[');
    out.retain(|c| c != '8');
    out.pop();
    println!(
        "{out}] {:?} {:?}",
        String::from_utf8(vec![104, 255]).is_err(),
        String::from_utf8_lossy(&[104, 255, 105])
    );
    let caesar: String =
        "Hello, World"
            .chars()
            .map(|c| {
                if c.is_ascii_lowercase() {
                    ((c as u8 - b'a' + 13) % 26 + b'a') as char
                } else {
                    c
                }
            })
            .collect();
    println!(
        "{caesar:*^20} {:?} {}",
        "añ😀".encode_utf16().collect::<Vec<_>>(),
        "Rust".eq_ignore_ascii_case("rUST")
    );
}
