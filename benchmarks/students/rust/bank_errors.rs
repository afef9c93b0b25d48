use std::error::Error;
use std::fmt;
use std::num::ParseIntError;
#[derive(Debug)]
enum BankError {
    Short { needed: u32, held: u32 },
    Unknown(String),
    Amount(ParseIntError),
}
impl fmt::Display for BankError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Short { needed, held } => write!(f, "needs {needed}, has {held}"),
            Self::Unknown(word) => write!(f, "what is {word}?"),
            Self::Amount(_) => f.write_str("bad amount"),
        }
    }
}
impl Error for BankError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Amount(e) => Some(e),
            _ => None,
        }
    }
}
impl From<ParseIntError> for BankError {
    fn from(e: ParseIntError) -> Self {
        Self::Amount(e)
    }
}
fn apply(held: u32, line: &str) -> Result<u32, Box<dyn Error>> {
    let (verb, amount) = line.split_once(' ').ok_or("no amount")?;
    let needed: u32 = amount.parse().map_err(BankError::from)?;
    match verb {
        "put" => Ok(held + needed),
        "take" => Ok(held.checked_sub(needed).ok_or(BankError::Short { needed, held })?),
        _ => Err(BankError::Unknown(verb.into()).into()),
    }
}
fn main() -> Result<(), Box<dyn Error>> {
    let mut held = 0;
    for line in ["put 50", "take 80", "take ten", "steal 5", "put", "take 20"] {
        match apply(held, line) {
            Ok(now) => held = now,
            Err(e) => {
                println!("{e} ({:?}, {})", e.source().map(|s| s.to_string()), e.is::<BankError>())
            }
        }
    }
    println!("{held}");
    apply(held, "take 31")?;
    Ok(())
}
