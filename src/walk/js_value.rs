//! The few Node-API calls that a walk needs. Any of them may run a getter or a proxy's trap, and fail if it throws.

use std::ffi::CStr;
use std::ptr;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Result, ValueType, check_status, sys};

/// Any JavaScript value. Valid only until its handle scope, at most the running call, ends.
#[derive(Clone, Copy)]
pub struct JsAny {
    env: sys::napi_env,
    value: sys::napi_value,
}

impl FromNapiValue for JsAny {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        Ok(Self { env, value })
    }
}

/// Calls a Node-API function with `env` first and its one output last.
macro_rules! ask {
    ($function:ident($env:expr $(, $argument:expr)*) -> $initial:expr) => {{
        let mut output = $initial;
        // SAFETY: the handles belong to the running call, and Node-API checks their types.
        check_status!(unsafe { sys::$function($env $(, $argument)*, &raw mut output) }).map(|()| output)
    }};
}

/// The same, for an output that is a JavaScript value.
macro_rules! ask_value {
    ($function:ident($env:expr $(, $argument:expr)*)) => {
        ask!($function($env $(, $argument)*) -> ptr::null_mut()).map(|value| JsAny { env: $env, value })
    };
}

impl JsAny {
    pub fn kind(self) -> Result<ValueType> {
        ask!(napi_typeof(self.env, self.value) -> 0).map(ValueType::from)
    }

    pub fn is(self, other: Self) -> Result<bool> {
        ask!(napi_strict_equals(self.env, self.value, other.value) -> false)
    }

    /// `None` for what is no array, a proxy of one included.
    pub fn array_length(self) -> Result<Option<u32>> {
        let is_array = ask!(napi_is_array(self.env, self.value) -> false)?;
        is_array.then(|| ask!(napi_get_array_length(self.env, self.value) -> 0)).transpose()
    }

    pub fn item(self, index: u32) -> Result<Self> {
        ask_value!(napi_get_element(self.env, self.value, index))
    }

    pub fn get(self, key: Self) -> Result<Self> {
        ask_value!(napi_get_property(self.env, self.value, key.value))
    }

    pub fn get_named(self, key: &CStr) -> Result<Self> {
        ask_value!(napi_get_named_property(self.env, self.value, key.as_ptr()))
    }

    /// `Object.keys`, with indices as numbers.
    pub fn keys(self) -> Result<Self> {
        let (own, numbers) = (sys::KeyCollectionMode::own_only, sys::KeyConversion::keep_numbers);
        let filter = sys::KeyFilter::enumerable | sys::KeyFilter::skip_symbols;
        ask_value!(napi_get_all_property_names(self.env, self.value, own, filter, numbers))
    }

    /// `String(value)`, and its length.
    pub fn stringify(self) -> Result<(Self, usize)> {
        let string = ask_value!(napi_coerce_to_string(self.env, self.value))?;
        Ok((string, ask!(napi_get_value_string_utf16(self.env, string.value, ptr::null_mut(), 0) -> 0)?))
    }

    /// The first `length` units of a string.
    pub fn units(self, length: usize) -> Result<Vec<u16>> {
        // Node-API writes a terminator too.
        let mut units = vec![0; length + 1];
        let written = ask!(napi_get_value_string_utf16(self.env, self.value, units.as_mut_ptr(), units.len()) -> 0)?;
        units.truncate(written);
        Ok(units)
    }

    /// Frees the handles that `work` makes, so it must keep none.
    pub fn scoped<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let scope = Scope(self.env, ask!(napi_open_handle_scope(self.env) -> ptr::null_mut())?);
        let result = work();
        drop(scope);
        result
    }
}

/// Closes on a panic too: Node.js aborts when a call leaves a scope open.
struct Scope(sys::napi_env, sys::napi_handle_scope);

impl Drop for Scope {
    fn drop(&mut self) {
        // SAFETY: scopes are dropped innermost first.
        unsafe { sys::napi_close_handle_scope(self.0, self.1) };
    }
}

/// A JavaScript `Map` from values to numbers. Node-API gives an object no identity that Rust could hash.
#[derive(Clone, Copy)]
pub struct JsMap(JsAny);

impl FromNapiValue for JsMap {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        Ok(Self(JsAny { env, value }))
    }
}

impl JsMap {
    pub fn get(self, key: JsAny) -> Result<Option<u32>> {
        let found = self.call(c"get", &[key.value])?;
        // SAFETY: a handle of the running call.
        unsafe { Option::from_napi_value(found.env, found.value) }
    }

    pub fn set(self, key: JsAny, number: u32) -> Result<()> {
        // SAFETY: the environment of the running call.
        let number = unsafe { u32::to_napi_value(key.env, number) }?;
        self.call(c"set", &[key.value, number]).map(drop)
    }

    fn call(self, method: &CStr, arguments: &[sys::napi_value]) -> Result<JsAny> {
        let (JsAny { env, value }, method) = (self.0, self.0.get_named(method)?.value);
        ask_value!(napi_call_function(env, value, method, arguments.len(), arguments.as_ptr()))
    }
}
