//! The two drop-ins that walk JavaScript values.
//!
//! A walk runs the caller's getters and proxies, which may throw or call back in. So it borrows none of the
//! thread's reused buffers, and an exception passes through it unchanged.

mod js_value;

use std::collections::HashMap;
use std::ffi::CStr;

use napi::bindgen_prelude::Utf16String;
use napi::{Env, Error, Result, Status, ValueType};
use napi_derive::napi;
use toolxml_core::compat::MAX_LEVEL;
use toolxml_core::scan::is_space;

use js_value::{JsAny, JsMap};

const PREFERRED_KEYS: [&CStr; 6] = [c"query", c"value", c"text", c"label", c"name", c"title"];
/// Remembering an object costs about this many steps, so a smaller one is walked again instead.
const SMALL_OBJECT: usize = 16;
/// The same, for the length of a string.
const SHORT_STRING: usize = 1024;
/// Getters can make up values without end, so a walk stops here.
const MAX_STEPS: usize = 1 << 25;
/// After this many empty places an array is read by its keys: its length may be billions.
const MAX_HOLES: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    FirstLeaf,
    AllLeaves,
}

struct Walk {
    env: Env,
    goal: Goal,
    /// Each text, and its place in the order found.
    leaves: HashMap<Vec<u16>, usize>,
    /// The objects around the current value.
    path: Vec<JsAny>,
    /// For each large value that was walked to its end, the highest level at which it was. Lower down it has nothing
    /// new. This keeps a widely shared value from costing its size each time.
    walked: JsMap,
    has_walked_object: bool,
    steps: usize,
}

impl Walk {
    fn run(env: Env, goal: Goal, value: JsAny, walked: JsMap) -> Result<Vec<Vec<u16>>> {
        let mut walk =
            Self { env, goal, leaves: HashMap::new(), path: Vec::new(), walked, has_walked_object: false, steps: 0 };
        walk.value(value)?;
        let mut ordered = vec![Vec::new(); walk.leaves.len()];
        for (leaf, place) in walk.leaves {
            ordered[place] = leaf;
        }
        Ok(ordered)
    }

    fn is_done(&self) -> bool {
        self.goal == Goal::FirstLeaf && !self.leaves.is_empty()
    }

    fn value(&mut self, value: JsAny) -> Result<ValueType> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            let message = format!("value is past the limit of {MAX_STEPS} values for one walk");
            self.env.throw_range_error(&message, Some("TOOLXML_LIMIT"))?;
            return Err(Error::from_status(Status::PendingException));
        }
        let kind = value.kind()?;
        match kind {
            ValueType::String | ValueType::Number | ValueType::Boolean | ValueType::BigInt => self.leaf(value)?,
            ValueType::Object => self.object(value)?,
            _ => {}
        }
        Ok(kind)
    }

    fn leaf(&mut self, value: JsAny) -> Result<()> {
        let (string, length) = value.stringify()?;
        if length > SHORT_STRING {
            if self.walked.get(string)?.is_some() {
                return Ok(());
            }
            self.walked.set(string, 0)?;
        }
        let mut text = string.units(length)?;
        let Some(last) = text.iter().rposition(|&unit| !is_space(unit)) else { return Ok(()) };
        text.truncate(last + 1);
        text.drain(..text.iter().take_while(|&&unit| is_space(unit)).count());
        let place = self.leaves.len();
        self.leaves.entry(text).or_insert(place);
        Ok(())
    }

    fn object(&mut self, object: JsAny) -> Result<()> {
        let level = self.path.len() as u32;
        if level == MAX_LEVEL || self.goal == Goal::AllLeaves && self.is_on_path(object)? {
            return Ok(());
        }
        if self.has_walked_object && self.walked.get(object)?.is_some_and(|highest| highest <= level) {
            return Ok(());
        }
        let steps_before = self.steps;
        self.path.push(object);
        match object.array_length()? {
            Some(length) => self.items(object, length)?,
            None => self.properties(object)?,
        }
        self.path.pop();
        if self.steps - steps_before <= SMALL_OBJECT || self.is_done() {
            return Ok(());
        }
        self.has_walked_object = true;
        self.walked.set(object, level)
    }

    fn is_on_path(&self, object: JsAny) -> Result<bool> {
        self.path.iter().try_fold(false, |found, outer| Ok(found || outer.is(object)?))
    }

    fn items(&mut self, array: JsAny, length: u32) -> Result<()> {
        let mut holes = 0;
        for index in 0..length {
            if self.is_done() {
                break;
            }
            if holes > MAX_HOLES {
                // What this reads again is a repeat, and is dropped.
                return self.values(array, |key| Ok(key.kind()? == ValueType::Number));
            }
            holes += u32::from(array.scoped(|| self.value(array.item(index)?))? == ValueType::Undefined);
        }
        Ok(())
    }

    fn properties(&mut self, object: JsAny) -> Result<()> {
        if self.goal == Goal::FirstLeaf {
            for key in PREFERRED_KEYS {
                self.value(object.get_named(key)?)?;
                if self.is_done() {
                    return Ok(());
                }
            }
        }
        self.values(object, |_| Ok(true))
    }

    fn values(&mut self, object: JsAny, counts: impl Fn(JsAny) -> Result<bool>) -> Result<()> {
        let keys = object.keys()?;
        for index in 0..keys.array_length()?.unwrap_or(0) {
            if self.is_done() {
                break;
            }
            object.scoped(|| {
                let key = keys.item(index)?;
                if counts(key)? { self.value(object.get(key)?).map(drop) } else { Ok(()) }
            })?;
        }
        Ok(())
    }
}

/// `walked` is an empty map for the walk's own use.
#[napi(catch_unwind, ts_args_type = "value: unknown, walked: Map<unknown, number>", ts_return_type = "string | null")]
pub fn first_leaf(env: Env, value: JsAny, walked: JsMap) -> Result<Option<Utf16String>> {
    Ok(Walk::run(env, Goal::FirstLeaf, value, walked)?.pop().map(Utf16String::from))
}

/// `walked` is an empty map for the walk's own use.
#[napi(catch_unwind, ts_args_type = "value: unknown, walked: Map<unknown, number>", ts_return_type = "string[]")]
pub fn all_leaves(env: Env, value: JsAny, walked: JsMap) -> Result<Vec<Utf16String>> {
    Ok(Walk::run(env, Goal::AllLeaves, value, walked)?.into_iter().map(Utf16String::from).collect())
}
