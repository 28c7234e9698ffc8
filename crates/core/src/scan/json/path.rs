//! Windows paths whose backslashes all happen to be escapes: `"C:\temp\new.txt"` is sound JSON for a tab and a line
//! break. Text such as `"Q:\nWhy?"` and `"if x:\n\tgo()"` means its escapes, and must not be taken for one.

use crate::vocabulary::FOLDERS_WITH_N;

/// The longest path that Windows takes by default.
pub(super) const MAX_PATH: usize = 260;

/// What `\b`, `\t`, `\n`, `\f` and `\r` stand for.
fn is_escaped(byte: u8) -> bool {
    matches!(byte, 0x08..=0x0A | 0x0C | 0x0D)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'*' | 0x80..)
}

/// Whether `text`, with its escapes decoded, reads better with them left as written.
pub(super) fn hides_path(text: &[u16]) -> bool {
    // One escaped backslash shows that the others are escapes, unless it is how `\\nas\temp` starts.
    let text = text.strip_prefix(&[0x5C]).unwrap_or(text);
    if text.contains(&0x5C) || !text.iter().any(|&unit| unit < 0x0E) {
        return false;
    }
    let text: Vec<u8> = text.iter().map(|&unit| unit.min(0x80) as u8).collect();
    is_relative_path(&text)
        || follows_variable(&text)
        || memchr::memchr_iter(b':', &text).any(|colon| follows_drive(&text, colon))
}

/// The start of `text` that could be folders and a file. Each escape in it is the first letter of a longer name.
fn path_at(text: &[u8], takes_spaces: bool) -> &[u8] {
    let goes_on = |at: usize| match text[at] {
        b' ' => takes_spaces,
        byte if is_escaped(byte) => text.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        byte => is_name_byte(byte),
    };
    &text[..(0..text.len().min(MAX_PATH)).take_while(|&at| goes_on(at)).count()]
}

fn has_extension(path: &[u8]) -> bool {
    let extension = memchr::memrchr(b'.', path).map_or(&[][..], |dot| &path[dot + 1..]);
    matches!(extension, [b'a'..=b'z', ..]) && extension.len() <= 5 && extension.iter().all(u8::is_ascii_alphanumeric)
}

/// `.\tools` or `src\test\foo.py`. With only `\n` in it, `dist\nerror.log` is as likely two lines.
fn is_relative_path(text: &[u8]) -> bool {
    let starts_at_dots = matches!(text, [b'.', next, ..] | [b'.', b'.', next, ..] if is_escaped(*next));
    let folders = &text[..text.iter().rposition(|&byte| is_escaped(byte)).unwrap_or(0)];
    let has_rare_escape = || text.iter().any(|&byte| is_escaped(byte) && byte != b'\n');
    path_at(text, false).len() == text.len()
        && (starts_at_dots
            || !folders.is_empty() && hides_word(text)
            || !folders.is_empty() && !folders.contains(&b'.') && has_extension(text) && has_rare_escape())
}

/// `app\bin` or `build\release`: no text has a backspace, a form feed or a lone return before a syllable.
fn hides_word(text: &[u8]) -> bool {
    text.windows(5).any(|near| match *near {
        [a, b, 0x08 | 0x0C | 0x0D, vowel, next] => {
            b"aeiou".contains(&vowel) && [a, b, next].iter().all(u8::is_ascii_alphabetic)
        }
        _ => false,
    })
}

/// `%USERPROFILE%\temp` or `~\notes.txt`, as the whole text.
fn follows_variable(text: &[u8]) -> bool {
    let rest = match text {
        [b'~', rest @ ..] => rest,
        [b'%', rest @ ..] => {
            let name = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            rest[name..].strip_prefix(b"%").filter(|_| name > 2).unwrap_or_default()
        }
        _ => &[],
    };
    rest.first().is_some_and(|&byte| is_escaped(byte)) && path_at(rest, false).len() == rest.len()
}

fn follows_drive(text: &[u8], colon: usize) -> bool {
    let (before, rest) = (&text[..colon], &text[colon + 1..]);
    let ([drive] | [.., b' ' | b'"' | b'\'' | b'=' | b'(' | b'`', drive]) = *before else { return false };
    let path = path_at(rest, false);
    let Some(&escape) = path.first().filter(|&&byte| is_escaped(byte)) else { return false };
    let starts_text = before.len() == 1;
    // `A:`, `B:` and `Q:` head answers, plans and questions, and a small letter is more often a variable.
    let is_drive = matches!(drive, b'C'..=b'P' | b'R'..=b'Z' | b'c' | b'd');
    let is_common_drive = matches!(drive, b'C'..=b'E') || is_drive && starts_text;
    let ends_word = !matches!(rest.get(path.len()), Some(b'(' | b':' | b'=' | b'['));
    let is_whole_file = || starts_text && path_at(rest, true).len() == rest.len() && has_extension(rest);
    let starts_folder =
        escape == b'\t' || FOLDERS_WITH_N.iter().any(|name| path[1..].starts_with(&name.as_bytes()[1..]));
    match escape {
        b'\t' | b'\n' if !ends_word => false,
        b'\t' | b'\n' if starts_text && path.len() == rest.len() => is_drive || has_extension(path),
        b'\t' | b'\n' => is_drive && (has_extension(path) || is_whole_file()) || is_common_drive && starts_folder,
        _ => drive.is_ascii_alphabetic(),
    }
}
