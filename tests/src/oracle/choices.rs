//! Counts through the ways in which the choices of a run can go.

#[derive(Default)]
pub struct Choices {
    /// For each choice of the run, which option it takes and how many it has.
    path: Vec<(usize, usize)>,
    made: usize,
}

impl Choices {
    pub fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        if self.made == self.path.len() {
            self.path.push((0, options.len()));
        }
        self.made += 1;
        options[self.path[self.made - 1].0].clone()
    }

    /// Prepares the next run, if any is left.
    pub fn advance(&mut self) -> bool {
        self.made = 0;
        while self.path.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
        self.path.last_mut().map(|(taken, _)| *taken += 1).is_some()
    }
}
