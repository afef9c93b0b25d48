#[derive(Debug, Clone, Copy, PartialEq, Default)]
enum State {
    #[default]
    Idle,
    Paid(u16),
    Serving {
        slot: u8,
        change: u32,
    },
    Broken(bool, f32),
}
#[derive(Debug, Clone)]
enum Event {
    Coin(u16),
    Choose(u8),
    Note(String),
    Kick,
    Done,
}
#[derive(Debug, Clone, Copy)]
#[repr(u8)]
enum Level {
    Low = 1,
    High = 200,
}
fn step(state: State, event: &Event) -> Option<State> {
    Some(match (state, event) {
        (State::Idle, Event::Coin(c)) => State::Paid(*c),
        (State::Paid(p), Event::Coin(c)) => State::Paid(p + c),
        (State::Paid(p @ 100..), &Event::Choose(slot)) => {
            State::Serving { slot, change: p as u32 - 100 }
        }
        (State::Serving { .. }, Event::Done) => State::default(),
        (_, Event::Kick) => State::Broken(true, 0.5),
        _ => return None,
    })
}
fn main() {
    let events = vec![
        Event::Coin(50),
        Event::Choose(1),
        Event::Note("hi".into()),
        Event::Coin(70),
        Event::Choose(4),
        Event::Done,
        Event::Kick,
    ];
    let mut history = vec![];
    let mut state = State::default();
    for event in events.clone() {
        let next = step(state, std::hint::black_box(&event));
        history.push(next);
        state = next.unwrap_or(state);
        println!("{event:?} -> {next:?}");
    }
    println!(
        "{} {} {:?} {}",
        history.iter().flatten().count(),
        history[0] == history[1],
        Level::Low,
        Level::High as u8
    );
}
