//! The text of a pass pipeline, and opt's log of one.

/// `alive-tv` takes `O2` for `default<O2>`.
pub fn expand(pipeline: &str) -> String {
    match pipeline {
        "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => format!("default<{pipeline}>"),
        _ => pipeline.to_owned(),
    }
}

/// The name of each run of a pass, in the log of `-opt-bisect-limit`.
pub fn runs(log: &str) -> Vec<&str> {
    let lines = log.lines().filter_map(|line| line.strip_prefix("BISECT: running pass ("));
    lines.filter_map(|line| Some(line.split_once(") ")?.1.split_once(" on ")?.0)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_log_names_each_run() {
        let log = "BISECT: running pass (1) sroa on f\nremark\nBISECT: running pass (2) licm on loop %a in function f\n";
        assert_eq!(super::runs(log), ["sroa", "licm"]);
    }
}
