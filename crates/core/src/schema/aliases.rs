//! Other names for tools and arguments: the user's own, and a name with or without a prefix.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::names::NameTable;
use crate::scan::utf16;
use crate::vocabulary::NAMESPACES;

const MCP: &str = "mcp__";

/// An alias, and the index of the name that it stands for.
pub type Alias = (Vec<u16>, usize);

/// The entries of the option at `path`, which maps aliases to `names`. `kind` says what those are, for the error.
pub fn listed(option: &Json, path: &str, names: &NameTable, kind: &str) -> Result<Vec<Alias>, String> {
    let alias = |(alias, name): (&String, &Json)| {
        let quoted = Json::from(alias.as_str());
        if names.find_exact(&utf16(alias)).is_some() {
            return Err(format!("{path}[{quoted}] cannot be an alias: it is the name of {kind}"));
        }
        let meaning = name.as_str().and_then(|name| names.find_exact(&utf16(name)));
        Ok((utf16(alias), meaning.ok_or_else(|| format!("{path}[{quoted}] must name {kind}, not {name}"))?))
    };
    option.as_object().into_iter().flatten().map(alias).collect()
}

/// `mcp__notes__search` is also `search`, and `notes__search` with any usual sign, unless another tool is too.
pub fn without_mcp_prefix<'a>(tools: impl Iterator<Item = &'a str>, names: &NameTable) -> Vec<Alias> {
    let mut claims = HashMap::<String, Option<usize>>::new();
    for (index, name) in tools.enumerate() {
        let Some((server, tool)) = name.strip_prefix(MCP).and_then(|rest| rest.split_once("__")) else { continue };
        let with_server = ["__", "_", ".", ":", "/"].map(|sign| format!("{server}{sign}{tool}"));
        for short in with_server.into_iter().chain([tool.to_owned()]) {
            claims.entry(short).and_modify(|claim| *claim = None).or_insert(Some(index));
        }
    }
    let aliases = claims.into_iter().filter_map(|(short, claim)| Some((utf16(&short), claim?)));
    aliases.filter(|(short, _)| !short.is_empty() && names.find(short).is_none()).collect()
}

fn strip<'a>(written: &'a [u16], prefix: &str) -> Option<&'a [u16]> {
    let (start, rest) = written.split_at_checked(prefix.len())?;
    start.iter().zip(prefix.bytes()).all(|(&unit, byte)| unit == u16::from(byte)).then_some(rest)
}

/// `functions.read_file` as `read_file`.
#[inline]
pub fn after_namespace(written: &[u16]) -> Option<&[u16]> {
    NAMESPACES.iter().chain(&["default\\_api."]).find_map(|namespace| strip(written, namespace))
}

/// What may stand before a tool's name.
pub fn prefixes() -> impl Iterator<Item = &'static str> {
    NAMESPACES.iter().copied().chain([MCP])
}

/// `mcp__files__read_file` as `read_file`.
#[inline]
pub fn after_mcp_prefix(written: &[u16]) -> Option<&[u16]> {
    let rest = strip(written, MCP)?;
    Some(&rest[rest.windows(2).position(|pair| pair == [0x5F, 0x5F])? + 2..])
}
