//! The page's files and a match's data, as one document.

use std::io::{self, BufWriter};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde_json::Value;

const TEMPLATE: &str = include_str!("page/index.html");
const STYLE: &str = concat!(include_str!("page/shared/style.css"), include_str!("page/style.css"));
/// Each comes after those that it imports. The playground uses those in `shared` too.
const MODULES: &str = concat!(
    include_str!("page/shared/dom.js"),
    include_str!("page/shared/camera.js"),
    include_str!("page/shared/field.js"),
    include_str!("page/shared/log-view.js"),
    include_str!("page/data.js"),
    include_str!("page/time.js"),
    include_str!("page/map.js"),
    include_str!("page/now.js"),
    include_str!("page/graphs.js"),
    include_str!("page/timeline.js"),
    include_str!("page/tables.js"),
    include_str!("page/deaths.js"),
    include_str!("page/log.js"),
    include_str!("page/main.js"),
);

/// Names reach the page only inside these two values, which it never treats as markup.
pub fn page(summary: &Value, details: &impl Serialize) -> io::Result<String> {
    // With no `<`, nothing in it can close its element or open a comment.
    let summary = summary.to_string().replace('<', "\\u003c");
    // Joined, the modules share one scope, and have nothing to import. Each import is one line.
    let script: String =
        MODULES.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect();
    let data = format!(
        "<script id=\"summary\" type=\"application/json\">{summary}</script>\n\
         <script id=\"details\" type=\"text/plain\">{}</script>\n\
         <script type=\"module\">\n{script}</script>",
        pack(details)?
    );
    // The data goes in last, so that no name is taken for a placeholder.
    let styled = TEMPLATE.replacen("<!-- style -->", &format!("<style>\n{STYLE}</style>"), 1);
    Ok(styled.replacen("<!-- data and script -->", &data, 1))
}

/// JSON, deflated, in Base64. Browsers can undo all three by themselves.
fn pack(details: &impl Serialize) -> io::Result<String> {
    let mut writer = BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut writer, details)?;
    Ok(BASE64_STANDARD.encode(writer.into_inner()?.finish()?))
}
