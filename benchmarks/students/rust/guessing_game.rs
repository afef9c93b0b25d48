// stdin: 50
// stdin: twelve
// stdin: 25
// stdin: 37
use std::cmp::Ordering;
use std::io::{self, IsTerminal, Write};
fn main() {
    println!("terminal: {}", io::stdin().is_terminal());
    loop {
        print!("Your guess? ");
        io::stdout().flush().unwrap();
        let mut guess = String::new();
        io::stdin().read_line(&mut guess).expect("Failed to read line");
        let guess: u32 = match guess.trim().parse() {
            Ok(n) => n,
            Err(e) => {
                eprintln!("error: {e}");
                continue;
            }
        };
        match guess.cmp(&37) {
            Ordering::Less => println!("Too small!"),
            Ordering::Greater => println!("Too big!"),
            Ordering::Equal => break,
        }
    }
    print!("You win!");
}
