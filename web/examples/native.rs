//! The native side of the page's benchmark. It answers the request on each line of its standard input,
//! and prints the milliseconds that the answer took.

use std::time::Instant;

fn main() -> std::io::Result<()> {
    for request in std::io::stdin().lines() {
        let (request, start) = (request?, Instant::now());
        irlaw_web::answer(request.as_bytes(), &mut |it| drop(std::hint::black_box(it.to_string())));
        println!("{}", start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(())
}
