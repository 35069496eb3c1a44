//! The attributes `memory(...)` and `captures(...)`.

use super::{Parser, Result, ensure};
use crate::lexer::Kind;
use crate::{Attribute, Captured, MemoryEffects, ModRef};

/// An element of the list: `argmem: read`, or a bare word with an empty key.
type Entry<'a> = (&'a str, &'a str);

impl<'a> Parser<'a> {
    /// Reads the list after `word`. One with a location that `interpret` does not know is kept as text.
    pub fn effects(
        &mut self,
        word: &str,
        interpret: fn(&[Entry<'_>]) -> Option<Attribute>,
    ) -> Result<Attribute> {
        let (start, span) = (self.place, self.span());
        self.expect(b'(')?;
        let entries = self.list(b')', Self::entry)?;
        let mixes_none =
            |pair: &[Entry]| pair[1].0.is_empty() && (pair[0].1 == "none" || pair[1].1 == "none");
        let valid = word != "captures" || !entries.windows(2).any(mixes_none);
        ensure!(valid, self.since(span), "in `captures`, `none` goes with no other component");
        match interpret(&entries) {
            Some(attribute) => Ok(attribute),
            None => {
                // A later LLVM may have more locations of memory, and nothing else is let through.
                let is_entry = |(at, (location, access)): (usize, &Entry)| {
                    mod_ref(access).is_some() && (at == 0 || !location.is_empty())
                };
                let valid = word == "memory"
                    && !entries.is_empty()
                    && entries.iter().enumerate().all(is_entry);
                ensure!(valid, self.since(span), "this is no list that `{word}` takes");
                self.place = start;
                self.other_attribute(word)
            }
        }
    }

    fn entry(&mut self) -> Result<Entry<'a>> {
        let first = self.bare_spelling();
        if !self.eat_kind(Kind::Label) {
            self.expect_kind(Kind::Word, "a keyword")?;
            if !self.eat(b':') {
                return Ok(("", first));
            }
        }
        let second = self.word();
        self.expect_kind(Kind::Word, "a keyword")?;
        Ok((first, second))
    }
}

pub(super) fn memory(entries: &[Entry<'_>]) -> Option<Attribute> {
    let (default, located) = match entries {
        [] => return None,
        [("", default), rest @ ..] => (mod_ref(default)?, rest),
        _ => (ModRef::default(), entries),
    };
    let [mut argument, mut inaccessible, mut errno] = [default; 3];
    let mut targets = [default; 2];
    for (location, access) in located {
        let access = mod_ref(access)?;
        match *location {
            "argmem" => argument = access,
            "inaccessiblemem" => inaccessible = access,
            "errnomem" => errno = access,
            "target_mem" => targets = [access; 2],
            "target_mem0" => targets[0] = access,
            "target_mem1" => targets[1] = access,
            _ => return None,
        }
    }
    let [target, second] = targets;
    let effects = MemoryEffects { argument, inaccessible, errno, target, other: default };
    (target == second).then_some(Attribute::Memory(effects))
}

fn mod_ref(word: &str) -> Option<ModRef> {
    let (read, write) = match word {
        "none" => (false, false),
        "read" => (true, false),
        "write" => (false, true),
        "readwrite" => (true, true),
        _ => return None,
    };
    Some(ModRef { read, write })
}

/// Components after `ret:` are for the result. Without `ret:`, the result is like any other way.
pub(super) fn captures(entries: &[Entry<'_>]) -> Option<Attribute> {
    let (mut otherwise, mut by_return) = (Captured::default(), None);
    for (key, component) in entries {
        match *key {
            "" => {}
            "ret" if by_return.is_none() => by_return = Some(Captured::default()),
            _ => return None,
        }
        let captured = by_return.as_mut().unwrap_or(&mut otherwise);
        match *component {
            "none" => {}
            "address_is_null" => captured.address_is_null = true,
            "address" => (captured.address, captured.address_is_null) = (true, true),
            "read_provenance" => captured.read_provenance = true,
            "provenance" => (captured.provenance, captured.read_provenance) = (true, true),
            _ => return None,
        }
    }
    let by_return = by_return.unwrap_or(otherwise);
    (!entries.is_empty()).then_some(Attribute::Captures { by_return, otherwise })
}
