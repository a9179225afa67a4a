//! A tree as bytes. Replays and fingerprints rest on this encoding, so it never changes.
//!
//! A value is a LEB128 number, `length << 3 | kind`, and then its content: UTF-8 for a number or a
//! string, values for a list, and for a table a string and a value for each key, in order of key.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Node, Table, Value};
use crate::diagnostic::{Code, Problem};

const BOOL: u64 = 0;
const NUMBER: u64 = 1;
const TEXT: u64 = 2;
const LIST: u64 = 3;
const TABLE: u64 = 4;

pub(crate) fn encode(node: &Node, bytes: &mut Vec<u8>) {
    match &node.value {
        Value::Bool(value) => write_header(BOOL, usize::from(*value), bytes),
        Value::Number(text) => write_text(NUMBER, text, bytes),
        Value::Text(text) => write_text(TEXT, text, bytes),
        Value::List(items) => {
            write_header(LIST, items.len(), bytes);
            items.iter().for_each(|item| encode(item, bytes));
        }
        Value::Table(table) => {
            write_header(TABLE, table.len(), bytes);
            for (key, entry) in table {
                write_text(TEXT, key, bytes);
                encode(&entry.node, bytes);
            }
        }
    }
}

fn write_header(kind: u64, length: usize, bytes: &mut Vec<u8>) {
    let mut header = (length as u64) << 3 | kind;
    while header >= 0x80 {
        bytes.push(header as u8 | 0x80);
        header >>= 7;
    }
    bytes.push(header as u8);
}

fn write_text(kind: u64, text: &str, bytes: &mut Vec<u8>) {
    write_header(kind, text.len(), bytes);
    bytes.extend(text.as_bytes());
}

/// The `N` values that are all of `bytes`.
pub(crate) fn decode<const N: usize>(mut bytes: &[u8]) -> Result<[Node; N], Box<Problem>> {
    let nodes: Result<Vec<Node>, _> =
        (0..N).map(|_| read_node(&mut bytes, Node::MAX_DEPTH)).collect();
    let nodes = nodes.and_then(|nodes| {
        nodes.try_into().ok().filter(|_| bytes.is_empty()).ok_or("go on past their end")
    });
    nodes.map_err(|fault| Problem::new(Code::BadBytes, format!("the bytes {fault}")).into())
}

const TRUNCATED: &str = "are truncated";
const CORRUPT: &str = "are corrupt";

/// Collections grow as their items arrive, so a length allocates nothing by itself.
fn read_node(bytes: &mut &[u8], depth_left: usize) -> Result<Node, &'static str> {
    let value = match read_header(bytes)? {
        (BOOL, value @ (0 | 1)) => Value::Bool(value == 1),
        (NUMBER, length) => Value::Number(read_text(bytes, length)?),
        (TEXT, length) => Value::Text(read_text(bytes, length)?),
        (LIST, length) if depth_left > 0 => Value::List(
            (0..length).map(|_| read_node(bytes, depth_left - 1)).collect::<Result<_, _>>()?,
        ),
        (TABLE, length) if depth_left > 0 => {
            let mut table = Table::new();
            for _ in 0..length {
                let Value::Text(key) = read_node(bytes, 0)?.value else { return Err(CORRUPT) };
                if table.last_key_value().is_some_and(|(last, _)| *last >= key) {
                    return Err(CORRUPT);
                }
                table.insert(key, read_node(bytes, depth_left - 1)?.into());
            }
            Value::Table(table)
        }
        _ => return Err(CORRUPT),
    };
    Ok(value.into())
}

fn read_header(bytes: &mut &[u8]) -> Result<(u64, usize), &'static str> {
    let mut header = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.split_off_first().ok_or(TRUNCATED)?;
        header |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok((header & 7, (header >> 3) as usize));
        }
    }
    Err(CORRUPT)
}

fn read_text(bytes: &mut &[u8], length: usize) -> Result<String, &'static str> {
    let text = bytes.split_off(..length).ok_or(TRUNCATED)?;
    str::from_utf8(text).map(String::from).map_err(|_| CORRUPT)
}
