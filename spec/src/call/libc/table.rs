//! The library functions that are known by name.

use super::copy::{self, End};
use super::{Libc, Outcome, Prototype, float, number, print, search};
use irlaw_smt::Bits;

type Rule<B> = fn(&mut Libc<B>) -> Outcome<B>;

pub struct Row<B: 'static> {
    pub name: &'static str,
    pub prototype: Prototype,
    pub(super) rule: Option<Rule<B>>,
}

/// A function that accesses only its arguments' memory.
const fn local<B>(name: &'static str, letters: &'static str, rule: Rule<B>) -> Row<B> {
    Row { name, prototype: Prototype { letters, is_local: true, returns: true }, rule: Some(rule) }
}

const fn other<B>(name: &'static str, letters: &'static str, rule: Rule<B>) -> Row<B> {
    Row {
        name,
        prototype: Prototype { letters, is_local: false, returns: false },
        rule: Some(rule),
    }
}

/// A function of which only the attributes are known.
const fn bare<B>(name: &'static str, letters: &'static str) -> Row<B> {
    Row { name, prototype: Prototype { letters, is_local: false, returns: false }, rule: None }
}

/// The same function, known to return and to call nothing back.
const fn returning<B>(row: Row<B>) -> Row<B> {
    Row { prototype: Prototype { returns: true, ..row.prototype }, ..row }
}

impl<B: Bits> Row<B> {
    pub fn named(name: &str) -> Option<&'static Row<B>> {
        // Older versions of macOS have a suffix on some.
        let name = name.strip_suffix("$UNIX2003").unwrap_or(name);
        Self::ALL.iter().find(|row| row.name == name)
    }

    #[rustfmt::skip]
    const ALL: &'static [Row<B>] = &[
        // Searching and comparing
        local("strlen", "z:s", search::length),
        local("strnlen", "z:rz", search::length),
        local("wcslen", "z:s", search::wide_length),
        local("strchr", "P:Si", search::first_in_string),
        local("strrchr", "P:Si", search::last_in_string),
        local("memchr", "P:Riz", |c| search::in_memory(c, false)),
        local("memrchr", "P:Riz", |c| search::in_memory(c, true)),
        local("strspn", "z:rr", |c| search::span(c, true)),
        local("strcspn", "z:rr", |c| search::span(c, false)),
        local("strpbrk", "P:Rr", |c| search::span(c, false)),
        local("strstr", "P:Ss", search::substring),
        local("strcmp", "i:ss", |c| search::compare(c, true)),
        local("strncmp", "i:rrz", |c| search::compare(c, true)),
        local("memcmp", "i:rrz", |c| search::compare(c, false)),
        local("bcmp", "i:rrz", |c| search::compare(c, false)),
        // Copying
        local("strcpy", "=:Ds", |c| copy::string(c, End::Start)),
        local("stpcpy", "P:Ds", |c| copy::string(c, End::Last)),
        local("strncpy", "=:Wrz", |c| copy::padded(c, End::Start)),
        local("stpncpy", "P:Wrz", |c| copy::padded(c, End::Last)),
        local("strcat", "=:Us", copy::append),
        local("strncat", "=:Urz", copy::append),
        local("strlcpy", "z:wsz", copy::truncated),
        local("mempcpy", "P:Wrz", |c| copy::memory(c, [0, 1], End::Last)),
        local("memccpy", "P:Wriz", copy::until),
        local("bcopy", "v:rwz", |c| copy::memory(c, [1, 0], End::Start)),
        local("bzero", "v:wz", copy::fill),
        local("memset_pattern4", "v:wrz", |c| copy::pattern(c, 4)),
        local("memset_pattern8", "v:wrz", |c| copy::pattern(c, 8)),
        local("memset_pattern16", "v:wrz", |c| copy::pattern(c, 16)),
        other("__memcpy_chk", "=:Wrzk", |c| copy::memory(c, [0, 1], End::Start)),
        other("__memmove_chk", "=:Wrzk", |c| copy::memory(c, [0, 1], End::Start)),
        other("__mempcpy_chk", "P:Wrzk", |c| copy::memory(c, [0, 1], End::Last)),
        other("__memset_chk", "=:Wizk", copy::fill),
        other("__memccpy_chk", "P:Wrizk", copy::until),
        other("__strcpy_chk", "=:Wsk", |c| copy::string(c, End::Start)),
        other("__stpcpy_chk", "P:Wsk", |c| copy::string(c, End::Last)),
        other("__strncpy_chk", "=:Wrzk", |c| copy::padded(c, End::Start)),
        other("__stpncpy_chk", "P:Wrzk", |c| copy::padded(c, End::Last)),
        other("__strcat_chk", "=:Usk", copy::append),
        other("__strncat_chk", "=:Urzk", copy::append),
        other("__strlcpy_chk", "z:wszk", copy::truncated),
        other("__strlen_chk", "z:sk", search::length),
        // Characters and numbers
        local("isdigit", "i:i", |c| number::is_within(c, b'0', b'9')),
        local("isascii", "i:i", |c| number::is_within(c, 0, 127)),
        local("toascii", "i:i", number::to_ascii),
        local("abs", "i:i", number::abs),
        local("labs", "l:l", number::abs),
        local("llabs", "l:l", number::abs),
        local("fls", "i:l", number::last_set),
        local("flsl", "i:l", number::last_set),
        local("flsll", "i:l", number::last_set),
        returning(other("atoi", "i:s", |c| number::parse(c, true))),
        returning(other("atol", "l:s", |c| number::parse(c, true))),
        returning(other("atoll", "l:s", |c| number::parse(c, true))),
        returning(other("strtol", "l:Swi", |c| number::parse(c, true))),
        returning(other("strtoll", "l:Swi", |c| number::parse(c, true))),
        returning(other("strtoul", "l:Swi", |c| number::parse(c, false))),
        returning(other("strtoull", "l:Swi", |c| number::parse(c, false))),
        returning(bare("strtod", "f:Sw")),
        returning(bare("strtof", "f:Sw")),
        returning(bare("strtold", "f:Sw")),
        // Floats
        returning(other("cabs", "f:ff", float::modulus)),
        returning(other("cabsf", "f:ff", float::modulus)),
        returning(other("cabsl", "f:ff", float::modulus)),
        local("nan", "f:s", float::quiet_nan),
        local("nanf", "f:s", float::quiet_nan),
        local("nanl", "f:s", float::quiet_nan),
        returning(other("remquo", "f:ffw", float::remainder)),
        returning(other("remquof", "f:ffw", float::remainder)),
        // Output
        other("sprintf", "i:ds.", print::to_buffer),
        other("snprintf", "i:wzs.", print::to_buffer),
        other("printf", "i:s.", |c| print::formatted(c, None)),
        other("fprintf", "i:ps.", |c| print::formatted(c, Some(0))),
        other("puts", "i:s", |c| print::string(c, None)),
        other("fputs", "i:sp", |c| print::string(c, Some(1))),
        other("putchar", "i:i", |c| print::character(c, None)),
        other("fputc", "i:ip", |c| print::character(c, Some(1))),
        other("fwrite", "z:rzzp", print::items),
        // Attributes alone
        returning(bare("strcasecmp", "i:rr")),
        returning(bare("strncasecmp", "i:rrz")),
        returning(bare("strcoll", "i:rr")),
        returning(bare("strlcat", "z:psz")),
        returning(bare("strdup", "P:s")),
        returning(bare("strndup", "P:rz")),
        bare("getenv", "P:p"),
        bare("access", "i:ri"),
        bare("chmod", "i:rl"),
        bare("mkdir", "i:rl"),
        bare("rmdir", "i:r"),
        bare("remove", "i:r"),
        bare("unlink", "i:r"),
        bare("rename", "i:rr"),
        bare("stat", "i:rp"),
        bare("lstat", "i:rp"),
        bare("fstat", "i:ip"),
        bare("perror", "v:r"),
        bare("fopen", "P:rr"),
        bare("fdopen", "P:ir"),
        bare("fflush", "i:p"),
        bare("feof", "i:p"),
        bare("ferror", "i:p"),
        bare("fileno", "i:p"),
        bare("fgetc", "i:p"),
        bare("getc", "i:p"),
        bare("getchar", "i:"),
        bare("ungetc", "i:ip"),
        bare("putc", "i:ip"),
        bare("fgets", "P:Pip"),
        bare("fread", "z:pzzp"),
        bare("fseek", "i:pli"),
        bare("ftell", "l:p"),
        bare("rewind", "v:p"),
        bare("scanf", "i:r."),
        bare("sscanf", "i:rr."),
        bare("fscanf", "i:pr."),
        bare("vprintf", "i:rP"),
        bare("vfprintf", "i:prP"),
        bare("vsprintf", "i:prP"),
        bare("vsnprintf", "i:pzrP"),
    ];
}
