//! Text in columns.

use unicode_width::UnicodeWidthStr;

use crate::output::Output;

/// Prints rows indented and aligned. The columns at `numeric` are aligned right.
pub fn print<const N: usize>(rows: &[[String; N]], numeric: &[usize], out: &mut Output) {
    lines(rows, numeric).for_each(|line| out.line(line));
}

/// What [`print`] prints.
pub fn lines<const N: usize>(
    rows: &[[String; N]],
    numeric: &[usize],
) -> impl Iterator<Item = String> {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].width()).max().unwrap_or_default()
    });
    rows.iter().map(move |row| {
        let used = row.iter().enumerate().filter(|&(column, _)| widths[column] > 0);
        let cells = used.map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if numeric.contains(&column) {
                format!("  {padding}{cell}")
            } else {
                format!("  {cell}{padding}")
            }
        });
        cells.collect::<String>().trim_end().into()
    })
}
