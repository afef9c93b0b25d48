// stdin: 1 + 2 * (3.5 - 1)
// stdin: 10 / (5 - 5)
// stdin: 2 * x
// stdin: -(4 + 4) / 3
use std::io::{self, BufRead};
use std::iter::Peekable;
#[derive(Debug, Clone, Copy, PartialEq)]
enum Token {
    Num(f64),
    Op(char),
    Open,
    Close,
}
#[derive(Debug)]
enum Expr {
    Num(f64),
    Neg(Box<Expr>),
    Bin(Box<Expr>, char, Box<Expr>),
}
#[derive(Debug)]
enum Error {
    BadChar(char),
    Unexpected(Option<Token>),
    DivideByZero,
}
fn lex(text: &str) -> Result<Vec<Token>, Error> {
    let mut tokens = Vec::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            ' ' => {}
            '(' => tokens.push(Token::Open),
            ')' => tokens.push(Token::Close),
            '+' | '-' | '*' | '/' => tokens.push(Token::Op(c)),
            '0'..='9' => {
                let mut digits = c.to_string();
                while let Some(d) = chars.next_if(|d| d.is_ascii_digit() || *d == '.') {
                    digits.push(d);
                }
                tokens.push(Token::Num(digits.parse().unwrap()));
            }
            other => return Err(Error::BadChar(other)),
        }
    }
    Ok(tokens)
}
fn atom<I: Iterator<Item = Token>>(t: &mut Peekable<I>) -> Result<Expr, Error> {
    match t.next() {
        Some(Token::Num(n)) => Ok(Expr::Num(n)),
        Some(Token::Op('-')) => Ok(Expr::Neg(Box::new(atom(t)?))),
        Some(Token::Open) => {
            let inner = binary(t, 0)?;
            t.next();
            Ok(inner)
        }
        other => Err(Error::Unexpected(other)),
    }
}
fn binary<I: Iterator<Item = Token>>(t: &mut Peekable<I>, least: u8) -> Result<Expr, Error> {
    let mut left = atom(t)?;
    while let Some(&Token::Op(op)) = t.peek() {
        let power = if "*/".contains(op) { 2 } else { 1 };
        if power <= least {
            break;
        }
        t.next();
        left = Expr::Bin(Box::new(left), op, Box::new(binary(t, power)?));
    }
    Ok(left)
}
fn eval(e: &Expr) -> Result<f64, Error> {
    Ok(match e {
        Expr::Num(n) => *n,
        Expr::Neg(inner) => -eval(inner)?,
        Expr::Bin(a, op, b) => match (eval(a)?, op, eval(b)?) {
            (a, '+', b) => a + b,
            (a, '-', b) => a - b,
            (a, '*', b) => a * b,
            (_, _, b) if b == 0.0 => return Err(Error::DivideByZero),
            (a, _, b) => a / b,
        },
    })
}
fn main() {
    for line in io::stdin().lock().lines() {
        let line = line.unwrap();
        let result = lex(&line)
            .and_then(|t| binary(&mut t.into_iter().peekable(), 0))
            .and_then(|e| eval(&e));
        println!("{line} => {result:?}");
    }
}
