//! The keys that a file has besides those of [`Definitions`]. Expansion takes them all away.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{Data, Definitions, Field, Record, Shape, Sheet};
use crate::diagnostic::PathSegment;

/// The keys that a table at `path` may have besides its record's, for suggesting one.
pub(super) fn extra_keys(path: &[PathSegment]) -> &'static [&'static str] {
    match path {
        [] => &["constants"],
        [PathSegment::Key(section), _]
            if inherits(section) && Definitions::KEYS.contains(&&**section) =>
        {
            &["extends", "abstract", "without", "append", "meta", "was"]
        }
        [PathSegment::Key(section), _]
            if ["attributes", "cues", "asset_groups"].contains(&&**section) =>
        {
            &NOTES
        }
        _ => &[],
    }
}

/// The keys of a definition that the simulation never sees.
pub(crate) const NOTES: [&str; 2] = ["meta", "was"];

/// Whether the definitions in this table may extend one another, and be made by sheets.
pub(crate) fn inherits(section: &str) -> bool {
    !["game", "scenario", "constants", "sheets", "attributes", "cues", "asset_groups"]
        .contains(&section)
}

/// A whole file of rules, or a patch.
pub(crate) fn file_shape() -> Shape {
    Shape::Record { name: "File", doc: "Rules, or a patch of them.", fields: file_fields }
}

fn file_fields() -> Vec<Field> {
    let mut fields = Definitions::shape().fields();
    for Field { key, shape, .. } in &mut fields {
        match shape {
            Shape::Map(sheet) if *key == "sheets" => {
                let doc = "A CSV or TSV file, for `cell` or to make a definition of each row.";
                **sheet = Shape::Record { name: "SheetFile", doc, fields: sheet_fields };
            }
            Shape::Map(record) => {
                **record = Shape::Definition { record: record.clone(), inherits: inherits(key) };
            }
            _ if *key == "game" => {
                let doc = "Settings for the whole game.";
                *shape = Shape::Record { name: "Game", doc, fields: game_fields };
            }
            _ => {}
        }
    }
    fields.extend([
        field(
            "constants",
            "Numbers, times and formulas of other constants, read as `const.Name`.",
            Shape::Map(Shape::Formula.into()),
        ),
        field(
            "without",
            "In a patch: paths to drop from the base, such as `abilities.Bolt.cooldown`.",
            texts(),
        ),
    ]);
    fields
}

fn game_fields() -> Vec<Field> {
    let mut fields = super::Game::shape().fields();
    fields.extend([
        field("without", "In a patch: keys to drop from the base.", texts()),
        field("append", "In a patch: items to add to the base's lists.", Shape::Any),
    ]);
    fields
}

fn sheet_fields() -> Vec<Field> {
    let cells = Shape::Map(Shape::Map(Shape::Formula.into()).into());
    let mut fields = vec![
        field("file", "A CSV or TSV file, relative to this one.", Shape::Text),
        field(
            "key",
            "The column that names the rows. The header is the first row with it.",
            Shape::Text,
        ),
        field("without", "In a patch: keys to drop from the base.", texts()),
        field("rows", "The first and the last line that hold data, from 1.", <[u32; 2]>::shape()),
        field("cells", "Values in place of the file's, by a row's key and then by column.", cells),
    ];
    for Field { key, shape, .. } in file_fields() {
        if let Shape::Map(definition) = shape
            && inherits(key)
        {
            let doc = "Each row makes one, named by its key. `row.Column` is a cell in a formula, \
                       and `{row.Column}` in a name or a text.";
            fields.push(field(key, doc, *definition));
        }
    }
    fields.extend(Sheet::shape().fields());
    fields
}

/// The fields of a [`Shape::Definition`].
pub(super) fn definition_fields(record: &Shape, inherits: bool) -> Vec<Field> {
    let mut fields = record.fields();
    let meta =
        "Any table, for the game to read. In its text, `{name}` is a number of the definition.";
    fields.extend([
        field("meta", meta, Shape::Map(Shape::Any.into())),
        field("was", "Its former name, whose rows a migration carries over.", texts()),
        field(
            "without",
            "Keys to drop from what it inherits, or in a patch from the base.",
            texts(),
        ),
    ]);
    if inherits {
        let itself = Shape::Definition { record: Box::new(record.clone()), inherits };
        fields.extend([
            field(
                "extends",
                "Definitions of the same kind to start from. Later ones win.",
                texts(),
            ),
            field("abstract", "It is only for extending, and need not be whole.", Shape::Bool),
            field("append", "Items to add to the lists that it inherits or has.", itself),
        ]);
    }
    fields
}

fn field(key: &'static str, doc: &'static str, shape: Shape) -> Field {
    Field { key, doc, required: false, shape }
}

fn texts() -> Shape {
    Shape::List(Shape::Text.into())
}
