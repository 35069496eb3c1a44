//! What the real instruction gives.
//!
//! Each input has a *record* in the program's data, with a place for each value that is given or
//! found. A lane has whole bytes there, in the machine's order.

use super::case::{Case, Values};
use irlaw_ir::Type;
use irlaw_smt::BitVec;
use irlaw_spec::targets::{Slot, width};
use std::io;

const HEAD: &str = r#"module asm ".data"
module asm ".balign 64"
module asm "records:"
module asm ".incbin \22data\22"
module asm ".text"
@records = external hidden global i8, align 64

define void @each(ptr %function, ptr %first, i32 %count, i32 %stride) noinline {
entry:
  br label %loop
loop:
  %record = phi ptr [ %first, %entry ], [ %next, %loop ]
  %left = phi i32 [ %count, %entry ], [ %less, %loop ]
  call void %function(ptr %record)
  %next = getelementptr i8, ptr %record, i32 %stride
  %less = sub i32 %left, 1
  %more = icmp ne i32 %less, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
"#;

/// Where each value lies in a record. Memory is both given and found, and comes first.
struct Record {
    given: Vec<usize>,
    found: Vec<usize>,
    size: usize,
}

fn lane_bytes(ty: &Type) -> usize {
    width(ty).div_ceil(8) as usize
}

impl Record {
    fn of(case: &Case) -> Record {
        let mut size = 0;
        let mut place = |ty: &Type| {
            let end = size + (case.lanes(ty) * lane_bytes(ty)).next_multiple_of(16);
            std::mem::replace(&mut size, end)
        };
        let given = case.given().iter().map(|it| place(&it.1)).collect();
        let results = case.form.results.iter().map(|it| place(&it.ty));
        let found = case.memory().map(|_| 0).into_iter().chain(results).collect();
        Record { given, found, size: size.max(1).next_multiple_of(64) }
    }
}

/// What each of `cases`, which are for one machine, finds on its first `count` inputs. The inner
/// error is a tool's own complaint.
pub fn answers(cases: &[Case], count: usize) -> io::Result<Result<Vec<Vec<Values>>, String>> {
    let (mut text, mut main, mut data) = (HEAD.to_owned(), String::new(), Vec::new());
    for (number, case) in cases.iter().enumerate() {
        let (record, start, variants) = (Record::of(case), data.len(), case.variants.len());
        if !case.intrinsic.is_overloaded() {
            text += &format!(
                "declare {}\n",
                case.form.to_string().replacen(
                    " (",
                    &format!(" @llvm.{}(", case.intrinsic.name),
                    1
                )
            );
        }
        for (at, constants) in case.variants.iter().enumerate().take(count) {
            let name = format!("@case.{number}.{at}");
            text += &format!(
                "define void {name}(ptr %memory) {{\n{}}}\n",
                body(case, &record, constants)
            );
            main += &format!(
                "  call void @each(ptr {name}, ptr getelementptr (i8, ptr @records, i32 {}), i32 {}, i32 {})\n",
                start + at * record.size,
                (count - at).div_ceil(variants),
                variants * record.size,
            );
        }
        data.resize(start + count * record.size, 0);
        for (bytes, input) in data[start..].chunks_mut(record.size).zip(case.inputs()) {
            record
                .given
                .iter()
                .zip(&input)
                .for_each(|(at, lanes)| write(case, lanes, &mut bytes[*at..]));
        }
    }
    main += &format!("  call void @print(ptr @records, i32 {})\n", data.len());
    Ok(match cases[0].machine.hardware.run(&text, &main, &data)? {
        Ok(bytes) if bytes.len() == data.len() => Ok(read_all(cases, count, &bytes)),
        Ok(bytes) => Err(format!("it printed {} of {} bytes", bytes.len(), data.len())),
        Err(complaint) => Err(complaint),
    })
}

/// The type with bytes in the place of single bits.
fn stored(ty: &Type) -> String {
    let text = ty.to_string();
    if width(ty) == 1 { text.replace("i1", "i8") } else { text }
}

fn body(case: &Case, record: &Record, constants: &[i64]) -> String {
    let (mut text, skipped) = (String::new(), usize::from(case.memory().is_some()));
    let cast = |ty: &Type, change| if width(ty) == 1 { change } else { "bitcast" };
    for ((name, ty), at) in case.given().iter().zip(&record.given).skip(skipped) {
        let (stored, cast) = (stored(ty), cast(ty, "trunc"));
        text += &format!("  %at{at} = getelementptr i8, ptr %memory, i32 {at}\n");
        text += &format!("  %raw{at} = load {stored}, ptr %at{at}, align 16\n");
        text += &format!("  {name} = {cast} {stored} %raw{at} to {ty}\n");
    }
    text += &case.call(constants);
    for (field, (Slot { ty, .. }, at)) in
        case.form.results.iter().zip(&record.found[skipped..]).enumerate()
    {
        text += &match case.form.results.len() {
            1 => format!("  %field{at} = bitcast {ty} %result to {ty}\n"),
            _ => format!("  %field{at} = extractvalue {} %result, {field}\n", case.form.result()),
        };
        let (stored, cast) = (stored(ty), cast(ty, "zext"));
        text += &format!("  %raw{at} = {cast} {ty} %field{at} to {stored}\n");
        text += &format!("  %at{at} = getelementptr i8, ptr %memory, i32 {at}\n");
        text += &format!("  store {stored} %raw{at}, ptr %at{at}, align 16\n");
    }
    text + "  ret void\n"
}

fn write(case: &Case, lanes: &[BitVec], bytes: &mut [u8]) {
    for (lane, bytes) in lanes.iter().zip(bytes.chunks_mut(lanes[0].width().div_ceil(8) as usize)) {
        bytes.copy_from_slice(&lane.to_u128().unwrap_or(0).to_le_bytes()[..bytes.len()]);
        if case.machine.is_big_endian() {
            bytes.reverse();
        }
    }
}

fn read(case: &Case, ty: &Type, bytes: &[u8]) -> Vec<BitVec> {
    let append = |number: u128, byte: &u8| number << 8 | u128::from(*byte);
    let lanes = bytes.chunks(lane_bytes(ty)).take(case.lanes(ty)).map(|it| {
        match case.machine.is_big_endian() {
            true => it.iter().fold(0, append),
            false => it.iter().rfold(0, append),
        }
    });
    lanes.map(|it| BitVec::new(width(ty), it)).collect()
}

fn read_all(cases: &[Case], count: usize, mut bytes: &[u8]) -> Vec<Vec<Values>> {
    let of_case = |case: &Case| {
        let (record, types) = (Record::of(case), case.found());
        let own = bytes.split_off(..count * record.size).unwrap_or_default();
        let values = |bytes: &[u8]| {
            types.iter().zip(&record.found).map(|(ty, at)| read(case, ty, &bytes[*at..])).collect()
        };
        own.chunks(record.size).map(values).collect()
    };
    cases.iter().map(of_case).collect()
}
