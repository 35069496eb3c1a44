//! The native side of the page's benchmark. It answers the request on its standard input as often as
//! its argument says, and prints the milliseconds that each answer took.

use std::io::Read;
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runs: usize = std::env::args().nth(1).ok_or("give the number of runs")?.parse()?;
    let mut request = Vec::new();
    std::io::stdin().read_to_end(&mut request)?;
    let time = |_| {
        let start = Instant::now();
        irlaw_web::answer(&request, &mut |event| drop(std::hint::black_box(event.to_string())));
        start.elapsed().as_secs_f64() * 1000.0
    };
    println!("{:?}", Vec::from_iter((0..runs).map(time)));
    Ok(())
}
