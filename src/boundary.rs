//! Crossing between JavaScript and Rust without allocating: all of the crate's unsafe text handling.

use std::cell::RefCell;
use std::ptr;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Error, Result, Status, check_status, sys};
use napi_derive::napi;
use toolxml_core::scan::{Buffer, Source};
use toolxml_core::tape::Tape;

/// A reused buffer that grew past this many bytes is freed, so that one huge reply is not paid for forever.
const KEPT_BYTES: usize = 4 << 20;

thread_local! {
    // One of each for a thread, so workers share nothing. No JavaScript runs while either is borrowed.
    static INPUT: RefCell<Buffer> = RefCell::default();
    static OUTPUT: RefCell<Tape> = RefCell::default();
}

/// A JavaScript string, not yet copied. Valid only during the call that received it.
#[derive(Clone, Copy)]
pub struct JsText {
    env: sys::napi_env,
    value: sys::napi_value,
    len: usize,
}

impl FromNapiValue for JsText {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut len = 0;
        // SAFETY: with no buffer, Node-API checks the type and writes only the length.
        check_status!(unsafe { sys::napi_get_value_string_utf16(env, value, ptr::null_mut(), 0, &raw mut len) })?;
        Ok(Self { env, value, len })
    }
}

impl JsText {
    pub fn append_to(self, buffer: &mut Buffer) -> Result<()> {
        buffer.append(|units| {
            // Node-API writes a terminator too.
            units.reserve(self.len + 1);
            let (spare, mut written) = (units.spare_capacity_mut().as_mut_ptr().cast(), 0);
            // SAFETY: the spare capacity holds `len + 1` units, and the call initialises `written` of them.
            unsafe {
                check_status!(sys::napi_get_value_string_utf16(
                    self.env,
                    self.value,
                    spare,
                    self.len + 1,
                    &raw mut written
                ))?;
                units.set_len(units.len() + written);
            }
            Ok(())
        })
    }

    /// Lends the string as a source, in the thread's reused buffer. `read` must not run JavaScript.
    pub fn read<T>(self, read: impl FnOnce(&Source) -> T) -> Result<T> {
        INPUT.with_borrow_mut(|buffer| {
            buffer.clear();
            self.append_to(buffer)?;
            let result = read(&buffer.source());
            if buffer.footprint() > KEPT_BYTES {
                *buffer = Buffer::default();
            }
            Ok(result)
        })
    }
}

/// The `ArrayBuffer` that JavaScript reads the tape from. Valid only during the call that received it.
#[derive(Clone, Copy)]
pub struct JsTape {
    env: sys::napi_env,
    words: *mut u32,
    len: usize,
}

impl FromNapiValue for JsTape {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let (mut data, mut bytes) = (ptr::null_mut(), 0);
        // SAFETY: Node-API checks the type.
        check_status!(unsafe { sys::napi_get_arraybuffer_info(env, value, &raw mut data, &raw mut bytes) })?;
        let (words, len) = (data.cast::<u32>(), bytes / size_of::<u32>());
        if len == 0 || !words.is_aligned() {
            return Err(Error::new(Status::InvalidArg, "the tape has no room for a word"));
        }
        Ok(Self { env, words, len })
    }
}

/// The tape's extra text as a JavaScript string, or `undefined` when there is none.
pub struct Extra(sys::napi_value);

impl ToNapiValue for Extra {
    unsafe fn to_napi_value(_: sys::napi_env, extra: Self) -> Result<sys::napi_value> {
        Ok(extra.0)
    }
}

impl JsTape {
    /// Hands JavaScript the tape that `write` fills. `write` must not run JavaScript.
    pub fn write(self, write: impl FnOnce(&mut Tape)) -> Result<Extra> {
        OUTPUT.with_borrow_mut(|tape| {
            tape.clear();
            write(tape);
            // A native function that returns null returns `undefined`.
            let mut extra = ptr::null_mut();
            if !tape.extra.is_empty() {
                let (units, len) = (tape.extra.as_ptr(), tape.extra.len().cast_signed());
                // SAFETY: Node-API copies `len` initialised units.
                check_status!(unsafe { sys::napi_create_string_utf16(self.env, units, len, &raw mut extra) })?;
            }
            self.fill(tape);
            Ok(Extra(extra))
        })
    }

    /// Writes the number of words and, if they fit, the words. If not, they wait for [`fetch_tape`].
    fn fill(self, tape: &mut Tape) {
        // SAFETY: the array is an argument of the running call, and no JavaScript has run since it was looked up.
        let target = unsafe { std::slice::from_raw_parts_mut(self.words, self.len) };
        target[0] = tape.words.len() as u32;
        if let Some(room) = target.get_mut(1..=tape.words.len()) {
            room.copy_from_slice(&tape.words);
            if tape.words.capacity() * 4 + tape.extra.capacity() * 2 > KEPT_BYTES {
                *tape = Tape::default();
            }
        }
    }
}

/// Reads `text` and hands JavaScript the tape that `write` fills.
pub fn transcribe(text: JsText, tape: JsTape, write: impl FnOnce(&Source, &mut Tape)) -> Result<Extra> {
    text.read(|source| tape.write(|tape| write(source, tape)))?
}

/// Fetches the last tape again, into an array that is large enough.
#[napi(catch_unwind, ts_args_type = "tape: ArrayBuffer")]
pub fn fetch_tape(tape: JsTape) {
    OUTPUT.with_borrow_mut(|last| tape.fill(last));
}
