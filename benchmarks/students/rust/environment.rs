use std::env;
use std::process::ExitCode;
fn main() -> ExitCode {
    let args: Vec<String> = env::args().collect();
    println!("{} {:?} {}", args.len(), env::var("NOT_SET"), env::current_dir().is_ok());
    unsafe { env::set_var("COLOUR", "red") };
    println!("{:?} {:?}", env::var("COLOUR"), env::vars().collect::<Vec<_>>());
    if args.len() < 2 {
        eprintln!("usage: environment NAME");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
