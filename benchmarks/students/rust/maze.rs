// stdin: S..#....
// stdin: .#.#.##.
// stdin: .#...#..
// stdin: .####.#.
// stdin: ......#E
use std::collections::VecDeque;
fn main() {
    let grid: Vec<Vec<u8>> = std::io::stdin().lines().map(|l| l.unwrap().into_bytes()).collect();
    let mut dist = vec![vec![-1i32; grid[0].len()]; grid.len()];
    let mut queue = VecDeque::from([(0usize, 0usize)]);
    dist[0][0] = 0;
    while let Some((r, c)) = queue.pop_front() {
        for (dr, dc) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            let (Some(nr), Some(nc)) = (r.checked_add_signed(dr), c.checked_add_signed(dc)) else {
                continue;
            };
            if grid.get(nr).and_then(|row| row.get(nc)).is_some_and(|&cell| cell != b'#')
                && dist[nr][nc] < 0
            {
                dist[nr][nc] = dist[r][c] + 1;
                queue.push_back((nr, nc));
            }
        }
    }
    for row in &dist {
        println!("{}", row.iter().map(|d| format!("{d:3}")).collect::<String>());
    }
    let mut ring: VecDeque<_> = (1..=7).collect();
    ring.rotate_left(3);
    ring.push_front(0);
    ring.make_contiguous().reverse();
    println!("{ring:?}");
}
