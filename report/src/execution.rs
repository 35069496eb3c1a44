//! A concrete run, in words and in JSON. `irlaw run` and counterexamples share these.

use irlaw_checker::refine::{Counterexample, End, Execution, Shown, Site, Step, Write};
use irlaw_ir::{Source, Span, Type, quote};
use irlaw_smt::BitVec;
use irlaw_spec::value::Cell;
use serde_json::{Value, json};

/// A vector with more lanes is shortened, and so is a write of more bytes.
const WHOLE_LANES: usize = 16;
/// The characters that are shown of anything else.
const WHOLE_TEXT: usize = 200;

/// How much of a value is shown.
#[derive(Clone, Copy)]
pub enum Detail {
    Whole,
    /// Long values are cut down to their ends, the lanes that stand out, and those around this one.
    Around(Option<usize>),
}

impl Detail {
    /// Around the lane that differs, if one does.
    pub fn of(found: &Counterexample) -> Detail {
        Detail::Around(if let Site::Result { lane } = found.site { Some(lane) } else { None })
    }

    pub fn text(self, text: &str) -> String {
        match (self, text.char_indices().nth(WHOLE_TEXT)) {
            (Detail::Around(_), Some((cut, _))) => format!("{} ...", &text[..cut]),
            _ => text.to_owned(),
        }
    }

    pub fn value(self, shown: &Shown) -> String {
        match (self, &shown.ty) {
            (Detail::Around(focus), Type::Vector { .. })
                if shown.lane_texts.len() > WHOLE_LANES && shown.text.starts_with('<') =>
            {
                format!("<{}>", excerpt(&shown.lane_texts, focus))
            }
            _ => self.text(&shown.text),
        }
    }

    /// With its type. In a counterexample, also with what its undef took.
    fn typed(self, shown: &Shown) -> String {
        let taken = shown.taken.as_ref().filter(|_| matches!(self, Detail::Around(_)));
        let taken = taken.map(|taken| format!(" (here {})", self.text(taken))).unwrap_or_default();
        format!("{} {}{taken}", self.text(&shown.ty.to_string()), self.value(shown))
    }

    /// What the operands that depend on undef took, if any did.
    pub fn uses(self, step: &Step) -> Option<String> {
        let uses = step.uses.iter().map(|(name, taken)| {
            let name = name.as_ref().map_or("an operand".into(), |it| format!("%{}", quote(it)));
            format!("here {name} is {}", self.value(taken))
        });
        (!step.uses.is_empty()).then(|| Vec::from_iter(uses).join(", "))
    }

    pub fn step(self, source: &Source, step: &Step) -> Option<String> {
        let call = step.call.as_ref().map(|(callee, arguments)| {
            let arguments = Vec::from_iter(arguments.iter().map(|shown| self.typed(shown)));
            format!("call {callee}({})", arguments.join(", "))
        });
        let uses = self.uses(step).filter(|_| call.is_none()).unwrap_or_default();
        let line = source.line(step.span);
        let result = step.value.as_ref().map(|shown| (self.text(&shown.ty.to_string()), shown));
        let (head, note) = match (result, step.name.as_str(), call) {
            (None, _, Some(call)) => (call, format!("line {line}")),
            (None, _, None) if uses.is_empty() => return None,
            (None, _, None) => return Some(format!("line {line}: {uses}")),
            (Some((ty, shown)), "", None) => {
                let note = [format!("line {line}"), uses].into_iter().filter(|it| !it.is_empty());
                (format!("store {ty} {}", self.value(shown)), Vec::from_iter(note).join("; "))
            }
            (Some((ty, shown)), name, call) => {
                (format!("{ty} %{} = {}", quote(name), self.value(shown)), call.unwrap_or(uses))
            }
        };
        Some(if note.is_empty() { head } else { format!("{head}  ({note})") })
    }

    pub fn write(self, write: &Write) -> String {
        format!("writes {} = {}", write.location, self.text(&write.texts.join(" ")))
    }

    pub fn end(self, source: &Source, end: &End) -> String {
        match end {
            End::Returned(None) => "returns void".to_owned(),
            End::Returned(Some(shown)) => format!("returns {}", self.typed(shown)),
            End::Undefined { span, reason } => {
                format!("undefined behaviour on line {}: {reason}", source.line(*span))
            }
            End::Left { span } => {
                format!("the call on line {} does not return", source.line(*span))
            }
            End::Cut => "a loop runs past its bound".to_owned(),
        }
    }
}

/// The lanes of a vector that are worth showing: all of a few, and else both ends, those that stand
/// out and those around `focus`.
pub fn notable_lanes(lanes: &[String], focus: Option<usize>) -> Vec<usize> {
    if lanes.len() <= WHOLE_LANES {
        return (0..lanes.len()).collect();
    }
    let last = lanes.len() - 1;
    let usual = if lanes[0] == lanes[last / 2] { &lanes[0] } else { &lanes[last] };
    let mut kept = vec![0, last];
    kept.extend((0..=last).filter(|lane| lanes[*lane] != *usual).take(3));
    kept.extend(focus.into_iter().flat_map(|lane| lane.saturating_sub(1)..=last.min(lane + 1)));
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// `0: 7, ..., 36: 0, 37: 5, 38: 0, ..., 255: 0`.
fn excerpt(lanes: &[String], focus: Option<usize>) -> String {
    let kept = notable_lanes(lanes, focus);
    let spell = |lane: &usize| format!("{lane}: {}", lanes[*lane]);
    let runs = kept.chunk_by(|a, b| a + 1 == *b);
    let runs = runs.map(|run| Vec::from_iter(run.iter().map(spell)).join(", "));
    Vec::from_iter(runs).join(", ..., ")
}

fn bytes(cells: &[Cell<BitVec>]) -> Vec<String> {
    cells.iter().map(byte).collect()
}

/// Two hexadecimal digits, `poison`, `undef`, or eight bits with `p` and `u` for those.
fn byte(cell: &Cell<BitVec>) -> String {
    let undef = cell.undef_mask();
    let bit = |index| match (cell.poison.test(index), undef.test(index)) {
        (true, _) => 'p',
        (_, true) => 'u',
        _ => char::from(b'0' + u8::from(cell.bits.test(index))),
    };
    match String::from_iter((0..cell.width()).rev().map(bit)) {
        _ if cell.poison.all_set() => "poison".to_owned(),
        bits if bits.bytes().all(|bit| bit == b'u') => "undef".to_owned(),
        bits => u8::from_str_radix(&bits, 2).map_or(bits, |byte| format!("{byte:02x}")),
    }
}

/// The keys `end`, `type`, `value`, `line`, `cause` and `writes`, and with `trace` also `steps`.
pub fn to_json(source: &Source, execution: &Execution, trace: bool) -> Value {
    let line = |span: &Span| source.line(*span);
    let mut object = match &execution.end {
        End::Returned(None) => json!({"end": "returned", "type": "void", "value": null}),
        End::Returned(Some(shown)) => {
            json!({"end": "returned", "type": shown.ty.to_string(), "value": shown.text})
        }
        End::Undefined { span, reason } => {
            json!({"end": "undefined", "line": line(span), "cause": reason})
        }
        End::Left { span } => json!({"end": "left", "line": line(span)}),
        End::Cut => json!({"end": "cut"}),
    };
    let write = |it: &Write| json!({"location": it.location, "bytes": bytes(&it.cells)});
    object["writes"] = execution.writes.iter().map(write).collect();
    if trace {
        let step = |step: &Step| {
            let (shown, name) =
                (step.value.as_ref()?, Some(&step.name).filter(|it| !it.is_empty()));
            let (line, ty) = (line(&step.span), shown.ty.to_string());
            Some(json!({"name": name, "line": line, "type": ty, "value": shown.text}))
        };
        object["steps"] = execution.steps.iter().filter_map(step).collect();
    }
    object
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_the_ends_the_odd_lanes_and_the_focus() {
        let mut lanes = vec!["0".to_owned(); 64];
        lanes[9] = "poison".to_owned();
        let expected = "0: 0, ..., 9: poison, ..., 39: 0, 40: 0, 41: 0, ..., 63: 0";
        assert_eq!(excerpt(&lanes, Some(40)), expected);
        assert_eq!(excerpt(&lanes, Some(900)), "0: 0, ..., 9: poison, ..., 63: 0");
    }

    #[test]
    fn a_byte_shows_each_poison_bit() {
        let plain = Cell::new(BitVec::new(8, 0x0a));
        let half = Cell { poison: BitVec::new(8, 0xf0), ..plain.clone() };
        let cells = [plain, half, Cell::poison(8), Cell::undef(8)];
        assert_eq!(bytes(&cells), ["0a", "pppp1010", "poison", "undef"]);
    }
}
