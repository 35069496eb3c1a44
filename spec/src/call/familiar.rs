//! The functions whose meaning LLVM knows by their names. It may use that in any rewrite, and may
//! write it on their declarations. Those with no rule here are called as unknown ones.

/// Each may also end in `f`, `l`, `ll`, `64` or `_unlocked`.
const NAMES: &str = "abort abs access acos acosh aligned_alloc asin asinh atan atan2 atanh atexit \
    atof atoi atol bcmp bcopy bzero cabs calloc cbrt ceil chmod chown clearerr closedir copysign \
    cos cosh ctermid erf execl execle execlp execv execvP execve execvp execvpe exit exp exp10 exp2 \
    expm1 fabs fclose fdim fdopen feof ferror fflush ffs fgetc fgetpos fgets fileno fiprintf \
    flockfile floor fls fma fmax fmaximum_num fmin fminimum_num fmod fopen fork fprintf fputc fputs \
    fread free frexp fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile \
    funlockfile fwrite getc getchar getenv getitimer getlogin_r getpwnam gets gettimeofday htonl \
    htons hypot ilogb iprintf isascii isdigit labs lchown ldexp llabs log log10 log1p log2 logb \
    lstat malloc memalign memccpy memchr memcmp memcpy memmove mempcpy memrchr memset mkdir mktime \
    modf nan nearbyint nextafter nexttoward ntohl ntohs open opendir pclose perror popen \
    posix_memalign pow pread printf putc putchar puts pvalloc pwrite qsort read readlink realloc \
    reallocarray realpath remainder remove remquo rename rewind rint rmdir round roundeven scalbln \
    scalbn scanf setbuf setitimer setvbuf sin sincos sinh siprintf snprintf sprintf sqrt sscanf \
    stat statvfs stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup \
    strlcat strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr \
    strspn strstr strtod strtof strtok strtok_r strtol strtold strtoul strxfrm system tan tanh \
    tgamma times tmpfile toascii trunc uname ungetc unlink unsetenv utime utimes valloc vfprintf \
    vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcslen write _exit _Exit _IO_getc _IO_putc \
    _ZSt9terminatev";

/// How the names of the rest begin: `new` and `delete`, vector variants, and all that begins with
/// two underscores, which belongs to the compiler and its libraries.
const FAMILIES: [&str; 11] = [
    "__",
    "_Zn",
    "_Zd",
    "??2@",
    "??3@",
    "??_U@",
    "??_V@",
    "_ZGV",
    "vec_",
    "memset_pattern",
    "armpl_",
];

pub fn is_known_to_llvm(name: &str) -> bool {
    let is_variant = |plain: &str| {
        matches!(
            name.strip_prefix(plain),
            Some("" | "f" | "l" | "ll" | "64" | "_unlocked" | "$UNIX2003")
        )
    };
    NAMES.split(' ').any(is_variant)
        || FAMILIES.iter().any(|family| name.starts_with(family))
        || name.contains("__rust_")
}
