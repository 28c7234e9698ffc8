//! Room on the stack for a request.
//!
//! Values are typed, written and dropped by recursion. V8 checks the stack only for JavaScript, and leaves native code
//! as little as 192 KB in a worker, where an overflow ends the whole process.

/// The highest `maxDepth` takes under half of this. Node's threads have more, unless a program asks for less.
const NEEDED: usize = 3 << 20;

/// Runs `work` here or, if too little stack is left, on a stack of its own. It must not call into JavaScript.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    if grows_unseen() { work() } else { stacker::maybe_grow(NEEDED, 2 * NEEDED, work) }
}

/// Of the main thread's stack, musl reports only the part used so far, so every request would seem short of room.
#[cfg(target_env = "musl")]
fn grows_unseen() -> bool {
    thread_local! {
        // SAFETY: neither call has arguments or can fail.
        static IS_MAIN: bool = unsafe { libc::gettid() == libc::getpid() };
    }
    IS_MAIN.with(|&is_main| is_main)
}

#[cfg(not(target_env = "musl"))]
fn grows_unseen() -> bool {
    false
}
