//! Rust values that JavaScript owns.
//!
//! A napi class would do, but its lookup and borrow checks cost a sixth of a stream's `push`.

use std::any::Any;
use std::ffi::c_void;
use std::ptr;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Error, Result, Status, check_status, sys};

/// Gives a value to JavaScript, whose garbage collector drops it.
pub struct Owned<T>(pub T);

impl<T: Any> ToNapiValue for Owned<T> {
    unsafe fn to_napi_value(env: sys::napi_env, owned: Self) -> Result<sys::napi_value> {
        unsafe extern "C" fn finalize(_: sys::napi_env, data: *mut c_void, _: *mut c_void) {
            // SAFETY: `data` is the box made below, and Node-API finalizes it once.
            drop(unsafe { Box::from_raw(data.cast::<Box<dyn Any>>()) });
        }
        let data = Box::into_raw(Box::<Box<dyn Any>>::new(Box::new(owned.0))).cast();
        let mut value = ptr::null_mut();
        // SAFETY: the box lives until `finalize` runs.
        check_status!(unsafe {
            sys::napi_create_external(env, data, Some(finalize), ptr::null_mut(), &raw mut value)
        })?;
        Ok(value)
    }
}

/// A value that was given as [`Owned`]. Valid only during the call that received it.
#[derive(Clone, Copy)]
pub struct Handle(*const Box<dyn Any>);

impl FromNapiValue for Handle {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let mut data = ptr::null_mut();
        // SAFETY: Node-API checks that it is an external.
        check_status!(unsafe { sys::napi_get_value_external(env, value, &raw mut data) })?;
        Ok(Self(data.cast()))
    }
}

impl Handle {
    pub fn get<T: Any>(&self) -> Result<&T> {
        // SAFETY: only `lib/` reaches the binding, and it passes only our own externals, which the call keeps alive.
        let value = unsafe { &*self.0 };
        value.downcast_ref().ok_or_else(|| Error::new(Status::InvalidArg, "the handle is of another type"))
    }
}
