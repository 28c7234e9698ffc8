//! Room on the stack for a request.
//!
//! Values are typed, written and dropped by recursion. V8 checks the stack only for JavaScript, and leaves native code
//! as little as 192 KB in a worker, where an overflow ends the whole process.

/// The highest `maxDepth` takes under 2 MB. Node's threads have 4 MB, unless a program asks for less.
const NEEDED: usize = 3 << 20;

/// Runs `work` here or, if too little stack is left, on a stack of its own. It must not call into JavaScript.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    if is_linux_main_thread() { work() } else { stacker::maybe_grow(NEEDED, 2 * NEEDED, work) }
}

/// Its stack grows to 8 MB, of which V8 takes one. To say so, glibc would read `/proc`, and musl would not say it.
#[cfg(target_os = "linux")]
fn is_linux_main_thread() -> bool {
    thread_local! {
        // SAFETY: the call has no arguments and cannot fail. glibc has no `gettid` before 2.30.
        static IS_MAIN: bool = u32::try_from(unsafe { libc::syscall(libc::SYS_gettid) }) == Ok(std::process::id());
    }
    IS_MAIN.with(|&is_main| is_main)
}

#[cfg(not(target_os = "linux"))]
fn is_linux_main_thread() -> bool {
    false
}
