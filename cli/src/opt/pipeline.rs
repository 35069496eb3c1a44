//! The text of a pass pipeline, and opt's log of one.

/// `alive-tv` takes `O2` for `default<O2>`.
pub fn expand(pipeline: &str) -> String {
    match pipeline {
        "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => format!("default<{pipeline}>"),
        _ => pipeline.to_owned(),
    }
}

/// Each pass and each adaptor with its parameters, such as `sroa<modify-cfg>`.
pub fn passes(pipeline: &str) -> impl Iterator<Item = &str> {
    pipeline.trim().split([',', '(', ')']).filter(|pass| !pass.is_empty())
}

/// The name of a pass or an adaptor, without what is in its brackets.
pub fn bare(pass: &str) -> &str {
    pass.split(['<', '(']).next().unwrap_or(pass)
}

/// The name of the pass, if the pipeline is just one. One such as `default<O2>` is many.
pub fn only_pass(pipeline: &str) -> Option<&str> {
    (passes(pipeline).count() == 1 && !pipeline.contains("<O")).then(|| bare(pipeline))
}

/// The pipelines that run `pass` by itself: plain, and with each list of parameters that it has in
/// the pipeline that opt has `spelled` out.
pub fn by_itself(spelled: &str, pass: &str) -> Vec<String> {
    let mut pipelines = vec![pass.to_owned()];
    for spelling in passes(spelled).filter(|it| bare(it) == pass) {
        pipelines.extend(Some(spelling.to_owned()).filter(|it| !pipelines.contains(it)));
    }
    pipelines
}

/// With this, opt logs each run of a pass by its name in pipelines, and skips none.
pub fn naming_flag() -> String {
    format!("-opt-bisect-limit={}", i32::MAX - 1)
}

/// The pass that a line of that log names.
pub fn run_in(line: &str) -> Option<&str> {
    Some(line.strip_prefix("BISECT: running pass (")?.split_once(") ")?.1.split_once(" on ")?.0)
}

/// Whether `listing`, which `--print-passes` gives, has `pass` for modules or for the call graph.
pub fn is_interprocedural(listing: &str, pass: &str) -> bool {
    let mut is_wide = false;
    matches!(bare(pass), "module" | "cgscc" | "devirt")
        || listing.lines().any(|line| {
            if !line.starts_with(' ') {
                is_wide = line.starts_with("Module passes") || line.starts_with("CGSCC passes");
            }
            is_wide && bare(line.trim()) == bare(pass)
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_log_names_each_run() {
        let log = "BISECT: running pass (1) sroa on f\nremark\nBISECT: running pass (2) licm on loop %a in function f\n";
        assert_eq!(Vec::from_iter(log.lines().filter_map(super::run_in)), ["sroa", "licm"]);
    }

    #[test]
    fn the_listing_says_which_passes_see_the_module() {
        let listing = "Module passes with params:\n  ipsccp<a;b>\nFunction passes:\n  gvn\n";
        let answers = ["ipsccp", "cgscc(gvn)", "gvn", "function(gvn)"]
            .map(|pass| super::is_interprocedural(listing, pass));
        assert_eq!(answers, [true, true, false, false]);
    }
}
