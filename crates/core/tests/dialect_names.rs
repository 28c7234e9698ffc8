//! `DIALECTS` and the type `Dialect` come from the rows. `INSTA_UPDATE=always cargo test --test dialect_names` writes them.

use std::{env, fs};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../lib/parser/dialect-names.ts");

#[test]
fn the_package_lists_the_rows() {
    let names: Vec<_> = toolxml_core::dialect::names().map(|name| format!("  '{name}',\n")).collect();
    let module = format!(
        "// Written from `dialect/table.rs` by `crates/core/tests/dialect_names.rs`. Do not edit.\n\n\
         /** The name of every markup in which calls are read and written. `docs/dialects.md` shows each. */\n\
         export const DIALECTS = /* @__PURE__ */ Object.freeze([\n{}] as const)\n",
        names.concat()
    );
    if env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(FILE, &module).unwrap();
    }
    assert_eq!(fs::read_to_string(FILE).unwrap().replace('\r', ""), module);
}
