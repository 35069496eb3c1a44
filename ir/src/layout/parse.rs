//! Reads a data layout string.

use super::{Alignment, DataLayout, Pointer};
use crate::diagnostic::head;
use crate::limits;

type Result<T> = std::result::Result<T, String>;

impl DataLayout {
    /// Reads the string of `target datalayout`, without its quotes.
    pub fn parse(text: &str) -> Result<DataLayout> {
        let mut layout = DataLayout::default();
        let mut non_integral = Vec::new();
        for entry in text.split('-').filter(|_| !text.is_empty()) {
            let outcome = match entry.strip_prefix("ni:") {
                Some(list) => non_integral_spaces(list).map(|spaces| non_integral.extend(spaces)),
                None => layout.entry(entry),
            };
            outcome.map_err(|why| {
                format!("bad entry `{}` in the data layout: {why}", head(entry, 40))
            })?;
        }
        for space in non_integral {
            layout.pointers.insert(space, Pointer { integral: false, ..layout.pointer(space) });
        }
        Ok(layout)
    }

    fn entry(&mut self, entry: &str) -> Result<()> {
        let mut characters = entry.chars();
        let letter = characters.next().ok_or("it is empty")?;
        let parts: Vec<&str> = characters.as_str().split(':').collect();
        match (letter, &parts[..]) {
            ('e' | 'E', [""]) => self.big_endian = letter == 'E',
            ('v', ["e"]) => self.element_aligned = true,
            ('i' | 'f' | 'v', [bits, rest @ ..]) => self.primitive(letter, width(bits)?, rest)?,
            ('a', ["" | "0", abi, preferred @ ..]) => {
                self.aggregate = alignments(if *abi == "0" { "8" } else { abi }, preferred)?;
            }
            ('p', [space, bits, abi, rest @ ..]) => self.pointer_entry(space, bits, abi, rest)?,
            ('P', [space]) => self.program_space = number(space)?,
            ('A', [space]) => self.alloca_space = number(space)?,
            ('G', [space]) => self.global_space = number(space)?,
            ('F', [rest]) if rest.starts_with(['i', 'n']) => {
                self.functions = (alignment(&rest[1..])?, rest.starts_with('n'));
            }
            // The rest guide only the code generator.
            ('n', widths) => widths.iter().try_for_each(|bits| width(bits).map(drop))?,
            ('S', ["0"]) | ('s', _) | ('m', ["", "e" | "l" | "o" | "m" | "x" | "w" | "a"]) => {}
            ('S', [bits]) => _ = alignment(bits)?,
            _ => return Err("LLVM has no entry of this form".into()),
        }
        Ok(())
    }

    fn primitive(&mut self, letter: char, bits: u32, rest: &[&str]) -> Result<()> {
        let (abi, preferred) = rest.split_first().ok_or("it needs an alignment")?;
        let alignment = alignments(abi, preferred)?;
        let table = match letter {
            'i' if bits == 8 && alignment.abi != 1 => return Err("i8 must be 8-bit aligned".into()),
            'i' => &mut self.integers,
            'f' => &mut self.floats,
            _ => &mut self.vectors,
        };
        table.insert(bits, alignment);
        Ok(())
    }

    /// `p[flags][space][(name)]:bits:abi[:preferred[:index]]`
    fn pointer_entry(&mut self, first: &str, bits: &str, abi: &str, rest: &[&str]) -> Result<()> {
        let named = first.strip_suffix(')').and_then(|first| first.split_once('('));
        let first = named.map_or(first, |named| named.0);
        let digits = first.trim_start_matches(['u', 'e', 'z', 'o']);
        let flags = &first[..first.len() - digits.len()];
        let space = if digits.is_empty() { 0 } else { number(digits)? };
        let bits = width(bits)?;
        let (preferred, index_bits) = match rest {
            [_, index] => (&rest[..1], width(index)?),
            _ => (rest, bits),
        };
        if bits > limits::INTEGER_BITS {
            return Err(format!("the limit is {} bits", limits::INTEGER_BITS));
        } else if index_bits > bits {
            return Err("the index is wider than the pointer".into());
        } else if space == 0 && flags.contains('e') {
            return Err("address space 0 cannot have external state".into());
        }
        let (alignment, integral) = (alignments(abi, preferred)?, !flags.contains(['u', 'e', 'o']));
        self.pointers.insert(
            space,
            Pointer { bits, index_bits, alignment, integral, null_is_zero: !flags.contains('o') },
        );
        self.space_names.extend(named.map(|(_, name)| (name.to_owned(), space)));
        Ok(())
    }
}

fn non_integral_spaces(list: &str) -> Result<Vec<u32>> {
    let spaces: Vec<u32> = list.split(':').map(number).collect::<Result<_>>()?;
    if spaces.contains(&0) { Err("address space 0 is always integral".into()) } else { Ok(spaces) }
}

fn number(text: &str) -> Result<u32> {
    let value = text.parse().ok().filter(|value| *value < 1 << 24 && !text.starts_with('+'));
    value.ok_or_else(|| format!("expected a number below 2^24, found `{}`", head(text, 20)))
}

fn width(text: &str) -> Result<u32> {
    Some(number(text)?).filter(|bits| *bits > 0).ok_or_else(|| "a size cannot be 0".into())
}

/// From bits to bytes.
fn alignment(text: &str) -> Result<u64> {
    match number(text)? {
        bits @ 8..65_536 if bits.is_power_of_two() => Ok(u64::from(bits / 8)),
        _ => Err("an alignment is a power of two from 8 to 32768 bits".into()),
    }
}

fn alignments(abi: &str, preferred: &[&str]) -> Result<Alignment> {
    let abi = alignment(abi)?;
    let preferred = match preferred {
        [] => abi,
        [preferred] => alignment(preferred)?,
        _ => return Err("it has too many parts".into()),
    };
    if preferred < abi {
        return Err("the preferred alignment is below the ABI alignment".into());
    }
    Ok(Alignment { abi, preferred })
}
