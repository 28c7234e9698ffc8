//! The one function through which JavaScript makes its requests. `lib/engine/addon.ts` is the other side.
//!
//! Each Node-API call costs a twentieth of a small parse. So a request's numbers and the tape cross in an array that
//! both sides keep, and only strings are arguments.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Error, JsError, Result, Status, check_status, sys};
use napi_derive::napi;
use toolxml_core::entry::Session;

use crate::stack::with_room;

/// A request's words: the entry point, handle, number, and the lengths of the two texts.
const REQUEST_WORDS: usize = 5;
/// In place of an entry point: the last tape again, into the larger array that is the first argument.
const FETCH_TAPE: u32 = u32::MAX;
/// In place of the number of words: the request was refused.
const REFUSED: u32 = u32::MAX;
const LONG_TEXT: usize = 512;

/// The words of an `ArrayBuffer`.
#[derive(Clone, Copy)]
pub struct Words {
    array: sys::napi_value,
    words: *mut [u32],
}

impl FromNapiValue for Words {
    unsafe fn from_napi_value(env: sys::napi_env, array: sys::napi_value) -> Result<Self> {
        let (mut data, mut bytes) = (ptr::null_mut(), 0);
        // SAFETY: Node-API checks the type.
        check_status!(unsafe { sys::napi_get_arraybuffer_info(env, array, &raw mut data, &raw mut bytes) })?;
        let (start, len) = (data.cast::<u32>(), bytes / size_of::<u32>());
        if len < REQUEST_WORDS || !start.is_aligned() {
            return Err(Error::new(Status::InvalidArg, "the array has no room for a request"));
        }
        Ok(Self { array, words: ptr::slice_from_raw_parts_mut(start, len) })
    }
}

/// What the function keeps between requests. Each copy of the package in each worker has its own.
pub struct Connection {
    session: Session,
    shared: Words,
    reported_bytes: usize,
}

/// Makes the function, over the array that it shares with its caller.
#[napi(catch_unwind)]
pub fn connect(shared: Words) -> Connection {
    Connection { session: Session::default(), shared, reported_bytes: 0 }
}

impl ToNapiValue for Connection {
    unsafe fn to_napi_value(env: sys::napi_env, connection: Self) -> Result<sys::napi_value> {
        unsafe extern "C" fn finalize(_: sys::napi_env, data: *mut c_void, _: *mut c_void) {
            // SAFETY: `data` is the box made below, and Node-API finalizes it once.
            drop(unsafe { Box::from_raw(data.cast::<Connection>()) });
        }
        let array = connection.shared.array;
        let (data, mut function) = (Box::into_raw(Box::new(connection)).cast(), ptr::null_mut());
        // SAFETY: the box lives as long as the function, and so does the array, which becomes a property of it.
        unsafe {
            check_status!(sys::napi_create_function(env, c"run".as_ptr(), 3, Some(run), data, &raw mut function))?;
            check_status!(sys::napi_set_named_property(env, function, c"shared".as_ptr(), array))?;
            check_status!(sys::napi_add_finalizer(
                env,
                function,
                data,
                Some(finalize),
                ptr::null_mut(),
                ptr::null_mut()
            ))?;
        }
        Ok(function)
    }
}

/// Takes the request's two texts, and returns the tape's extra text. To Node-API, null is `undefined`.
unsafe extern "C" fn run(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value {
    let (mut count, mut texts, mut data) = (2, [ptr::null_mut(); 2], ptr::null_mut());
    // SAFETY: `data` is the function's connection. No JavaScript runs in a request, so this is its only borrow.
    let connection = unsafe {
        sys::napi_get_cb_info(env, info, &raw mut count, texts.as_mut_ptr(), ptr::null_mut(), &raw mut data);
        &mut *data.cast::<Connection>()
    };
    let error = match catch_unwind(AssertUnwindSafe(|| connection.answer(env, texts))) {
        Ok(Ok(extra)) => return extra,
        Ok(Err(error)) => error,
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Error::from_reason(format!("toolxml panicked: {}", message.unwrap_or("no message")))
        }
    };
    connection.session.clear_texts();
    // SAFETY: the environment of the running call.
    unsafe { JsError::from(error).throw_into(env) };
    ptr::null_mut()
}

impl Connection {
    fn answer(&mut self, env: sys::napi_env, [text, aside]: [sys::napi_value; 2]) -> Result<sys::napi_value> {
        // SAFETY: the array lives as long as the function, is never detached, and holds a request.
        let [entry, handle, number, text_len, aside_len] =
            unsafe { self.shared.words.cast::<[u32; REQUEST_WORDS]>().read() };
        if entry == FETCH_TAPE {
            // SAFETY: an argument of the running call.
            self.fill(unsafe { Words::from_napi_value(env, text) }?);
            return Ok(ptr::null_mut());
        }
        self.session.text.append(|units| append(env, text, text_len as usize, units))?;
        append(env, aside, aside_len as usize, &mut self.session.aside)?;
        let is_answered = with_room(|| self.session.run(entry, handle, number));

        let units = &self.session.tape().extra;
        let extra = if units.is_empty() { ptr::null_mut() } else { create_string(env, units)? };
        self.fill(self.shared);
        if !is_answered {
            // SAFETY: as above.
            unsafe { (*self.shared.words)[0] = REFUSED };
        }
        self.report_memory(env);
        Ok(extra)
    }

    /// Writes the number of words and, if they fit, the words. If not, they wait for [`FETCH_TAPE`].
    fn fill(&mut self, target: Words) {
        // SAFETY: the array is the shared one or an argument of the running call, and no JavaScript is running.
        let (target, words) = (unsafe { &mut *target.words }, &self.session.tape().words);
        target[0] = words.len() as u32;
        if let Some(room) = target.get_mut(1..=words.len()) {
            room.copy_from_slice(words);
            self.session.release_tape();
        }
    }

    /// Tells V8 what the streams hold, so that it collects abandoned ones in time.
    fn report_memory(&mut self, env: sys::napi_env) {
        let change = self.session.stream_bytes().cast_signed() - self.reported_bytes.cast_signed();
        if change != 0 {
            // SAFETY: the environment of the running call. It is only a hint, so a refusal does not matter.
            unsafe { sys::napi_adjust_external_memory(env, change as i64, &mut 0) };
            self.reported_bytes = self.session.stream_bytes();
        }
    }
}

/// V8 narrows a Latin-1 text itself, but for a long one that takes three times as long as it does here.
fn create_string(env: sys::napi_env, units: &[u16]) -> Result<sys::napi_value> {
    let (len, mut string) = (units.len().cast_signed(), ptr::null_mut());
    let is_narrow = |part: &[u16]| part.iter().fold(0, |bits, unit| bits | unit) <= 0xFF;
    let status = if units.len() >= LONG_TEXT && units.chunks(LONG_TEXT).all(is_narrow) {
        let bytes: Vec<u8> = units.iter().map(|&unit| unit as u8).collect();
        // SAFETY: Node-API copies `len` initialised bytes.
        unsafe { sys::napi_create_string_latin1(env, bytes.as_ptr().cast(), len, &raw mut string) }
    } else {
        // SAFETY: Node-API copies `len` initialised units.
        unsafe { sys::napi_create_string_utf16(env, units.as_ptr(), len, &raw mut string) }
    };
    check_status!(status).map(|()| string)
}

/// Appends the first `len` units of a string.
pub(crate) fn append(env: sys::napi_env, string: sys::napi_value, len: usize, units: &mut Vec<u16>) -> Result<()> {
    if len == 0 {
        return Ok(());
    }
    // Node-API writes a terminator too.
    units.reserve(len + 1);
    let (spare, mut written) = (units.spare_capacity_mut().as_mut_ptr().cast(), 0);
    // SAFETY: the spare capacity holds `len + 1` units, and the call initialises `written` of them.
    unsafe {
        check_status!(sys::napi_get_value_string_utf16(env, string, spare, len + 1, &raw mut written))?;
        units.set_len(units.len() + written);
    }
    Ok(())
}
