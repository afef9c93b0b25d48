use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
fn main() -> io::Result<()> {
    let mut file = File::create("scores.csv")?;
    writeln!(file, "ann,31\nbo,7")?;
    drop(file);
    OpenOptions::new().append(true).open("scores.csv")?.write_all(b"cy,12\n")?;
    let mut total = 0;
    for line in BufReader::new(File::open("scores.csv")?).lines() {
        total += line?.split(',').nth(1).unwrap().parse::<i32>().unwrap();
    }
    println!(
        "{total} {} {:?}",
        fs::metadata("scores.csv")?.len(),
        fs::read_to_string("scores.csv")?
    );
    let mut file = File::open("scores.csv")?;
    let mut two = [0; 2];
    file.seek(SeekFrom::End(-6))?;
    file.read_exact(&mut two)?;
    println!("{two:?} {}", file.stream_position()?);
    fs::rename("scores.csv", "old.csv")?;
    println!("{} {}", Path::new("scores.csv").exists(), Path::new("old.csv").is_file());
    fs::remove_file("old.csv")?;
    let error = File::open("old.csv").unwrap_err();
    println!("{error} / {:?}", error.kind());
    fs::read("missing.bin").map(drop)
}
