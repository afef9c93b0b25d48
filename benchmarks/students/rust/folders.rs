use std::fs;
use std::path::PathBuf;
fn main() -> std::io::Result<()> {
    let folder: PathBuf = ["notes", "week1"].iter().collect();
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("a.txt"), "alpha")?;
    println!("{}", fs::copy(folder.join("a.txt"), folder.join("b.md"))?);
    let mut paths: Vec<PathBuf> =
        fs::read_dir(&folder)?.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in &paths {
        println!("{} {:?} {}", path.display(), path.extension(), fs::read_to_string(path)?);
    }
    fs::remove_dir_all("notes")?;
    println!("{}", folder.is_dir());
    Ok(())
}
