const N: usize = 8;
fn step(board: &[[bool; N]; N]) -> [[bool; N]; N] {
    let mut next = [[false; N]; N];
    for r in 0..N {
        for c in 0..N {
            let mut around = 0;
            for dr in [N - 1, 0, 1] {
                for dc in [N - 1, 0, 1] {
                    if (dr, dc) != (0, 0) && board[(r + dr) % N][(c + dc) % N] {
                        around += 1;
                    }
                }
            }
            next[r][c] = matches!((board[r][c], around), (true, 2) | (_, 3));
        }
    }
    next
}
fn main() {
    let mut board = [[false; N]; N];
    for (r, c) in [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)] {
        board[r][c] = true;
    }
    for _ in 0..3 {
        board = step(&board);
    }
    for row in board {
        for cell in row {
            print!("{}", if cell { '#' } else { '.' });
        }
        println!();
    }
}
