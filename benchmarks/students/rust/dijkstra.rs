use std::cmp::Reverse;
use std::collections::BinaryHeap;
fn shortest(graph: &[Vec<(usize, u32)>], start: usize) -> Vec<Option<u32>> {
    let mut dist = vec![None; graph.len()];
    let mut heap = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((d, node))) = heap.pop() {
        if dist[node].is_some() {
            continue;
        }
        dist[node] = Some(d);
        heap.extend(graph[node].iter().map(|&(next, w)| Reverse((d + w, next))));
    }
    dist
}
fn main() {
    let mut graph = vec![Vec::new(); 7];
    for (a, b, w) in [
        (0, 1, 7),
        (0, 2, 9),
        (0, 5, 14),
        (1, 2, 10),
        (1, 3, 15),
        (2, 3, 11),
        (2, 5, 2),
        (3, 4, 6),
        (4, 5, 9),
    ] {
        graph[a].push((b, w));
        graph[b].push((a, w));
    }
    println!("{:?}", shortest(&graph, 0));
    println!("{:?}", BinaryHeap::from(vec![3, 1, 4, 1, 5, 9, 2, 6]).into_sorted_vec());
}
