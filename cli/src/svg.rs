//! What all SVG pictures share. They have no background: text in a box is dark on a light fill, and
//! all other text is a grey that reads on white and on black.

pub const GREY: &str = "#77808c";
pub const INK: &str = "#1b1f24";

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// In a font of that size.
pub fn text_width(text: &str, size: usize) -> usize {
    text.chars().count() * size * 61 / 100
}

pub fn document(title: &str, width: usize, height: usize, body: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">
<title>{}</title>
{body}</svg>
"##,
        escape(title)
    )
}
