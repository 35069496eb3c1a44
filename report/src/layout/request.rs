//! One question to `irlaw layout`, and its answer as a picture or as JSON.

use super::strip::{Painter, Panel, Picture, legend, shorten_text};
use super::subject::{Subject, Target, is_aggregate, lane_text};
use super::trace::{self, Bit, Owner, State, Word, mask};
use crate::Named;
use crate::count;
use irlaw_ir::{Type, printable};
use irlaw_spec::layout::{Padding, PaddingAt, Policy, regroup};
use serde_json::{Value as Json, json};

pub struct Request<'a> {
    pub subject: Subject,
    /// As the user wrote it.
    pub value: Option<&'a str>,
    pub target: Target<'a>,
    /// One for each byte order.
    pub policies: Vec<Policy>,
    pub cast: Option<Type>,
    /// Other layouts of the same lanes: a title and JSON key, a note, and the layout.
    pub contrasts: Vec<(&'static str, String, Subject)>,
    /// Whether the boxes can wrap, so that far fewer need be left out.
    pub is_roomy: bool,
}

/// Where the position of padding is open, it is drawn with no padding below the value.
const BELOW: u32 = 0;

impl Request<'_> {
    pub fn picture(&self) -> Picture {
        let panels = Vec::from_iter(self.policies.iter().map(|policy| self.panel(*policy)));
        let value = self.value.map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
        let value = value.map(|text| format!(" {}", shorten_text(&text, 64))).unwrap_or_default();
        let mut title = printable(&(shorten_text(&self.subject.ty.to_string(), 64) + &value));
        title.extend(self.cast.as_ref().map(|ty| format!(" as {ty}")));
        title.extend(self.vscale().map(|vscale| format!(", at vscale {vscale}")));
        let [bits, store, allocation, alignment] = self.sizes().map(|size| size as usize);
        let [store, allocation, alignment] =
            [store, allocation, alignment].map(|it| count(it, "byte"));
        let bits = count(bits, "bit");
        let facts = format!(
            "size {bits}, store size {store}, allocation size {allocation}, alignment {alignment}"
        );
        Picture { title, facts, notes: self.notes(&panels), panels }
    }

    fn panel(&self, policy: Policy) -> Panel {
        let cast = self.cast.as_ref().map(|ty| (ty, self.target.bits(ty.scalar())));
        let mut painter = Painter::new(&self.subject, cast.map(|(_, width)| width));
        painter.is_roomy = self.is_roomy;
        let mut strips = vec![painter.register()];
        if !is_aggregate(&self.subject.ty) {
            strips.push(painter.integer(policy.endian));
        }
        strips.push(painter.memory("memory", policy, BELOW));
        strips.extend(cast.map(|(ty, width)| painter.cast(policy.endian, ty, width)));
        for (title, _, subject) in &self.contrasts {
            strips.push(Painter::new(subject, None).memory(title, policy, BELOW));
        }
        Panel { endian: policy.endian, strips }
    }

    fn notes(&self, panels: &[Panel]) -> Vec<String> {
        let strips = || panels.iter().flat_map(|panel| &panel.strips);
        let mut notes = vec![legend(strips()).join(", ")];
        let Policy { padding, padding_at, .. } = self.policies[0];
        if padding != Padding::Zero
            && strips().flat_map(|it| it.runs()).any(|run| run.owner == Owner::Padding)
        {
            if padding_at == PaddingAt::Any {
                notes.push("A target may put the padding elsewhere. Here it is on top.".to_owned());
            }
            if self.subject.has_value {
                notes.push("The bytes have zeros for padding, as real targets write.".to_owned());
            }
        }
        notes.extend(self.contrasts.iter().map(|(title, note, _)| format!("{title}: {note}")));
        notes.retain(|note| !note.is_empty());
        notes
    }

    /// In bits, and then the store size, the allocation size and the alignment in bytes.
    fn sizes(&self) -> [u64; 4] {
        let (Target { layout, vscale }, ty) = (self.target, &self.subject.ty);
        let allocation = layout.alloc_size(ty, vscale).unwrap_or(0);
        [self.target.bits(ty).into(), self.subject.store_size, allocation, layout.abi_align(ty)]
    }

    fn vscale(&self) -> Option<u32> {
        let size = |vscale| self.target.layout.bits(&self.subject.ty, vscale);
        (size(1) != size(2)).then_some(self.target.vscale)
    }

    pub fn json(&self, policy: Policy) -> Json {
        let mut object =
            json!({"type": self.subject.ty.to_string(), "endian": policy.endian.name()});
        let mut add = |key: &str, value: Json| object[key] = value;
        memory_json(&self.subject, policy).into_iter().for_each(|(key, value)| add(key, value));
        for (key, size) in
            ["size_bits", "store_size", "alloc_size", "align"].into_iter().zip(self.sizes())
        {
            add(key, json!(size));
        }
        add("vscale", json!(self.vscale()));
        self.cast.iter().for_each(|ty| add("as", self.cast_json(ty, policy)));
        for (key, _, subject) in &self.contrasts {
            add(key, Json::from_iter(memory_json(subject, policy)));
        }
        object
    }

    fn cast_json(&self, ty: &Type, policy: Policy) -> Json {
        let width = self.target.bits(ty.scalar());
        let words = trace::cast(&self.subject, policy.endian, width);
        let cells = regroup(policy.endian, &self.subject.lanes, width);
        let values = || Vec::from_iter(cells.iter().map(|cell| lane_text(ty.scalar(), cell)));
        json!({
            "type": ty.to_string(),
            "from_lanes": Vec::from_iter(words.iter().map(|word| trace::lanes_in(word))),
            "values": self.subject.has_value.then(values),
        })
    }
}

fn memory_json(subject: &Subject, policy: Policy) -> [(&'static str, Json); 6] {
    let bytes: Vec<Word> = trace::memory(subject, policy, BELOW);
    let masks =
        |test: &dyn Fn(&Bit) -> bool| Json::from_iter(bytes.iter().map(|byte| mask(byte, test)));
    let in_state =
        |state| if subject.has_value { masks(&|bit| bit.state == state) } else { Json::Null };
    [
        ("bytes", in_state(State::Known(true))),
        ("padding_mask", masks(&|bit| !matches!(bit.owner, Owner::Lane(_)))),
        ("poison_mask", in_state(State::Poison)),
        ("undef_mask", in_state(State::Undef)),
        ("byte_lanes", Json::from_iter(bytes.iter().map(|byte| trace::lanes_in(byte)))),
        ("straddling", json!(trace::straddling(&bytes))),
    ]
}
