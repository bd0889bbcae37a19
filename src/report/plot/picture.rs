//! A plot as a file: SVG as it was drawn, or PNG or PDF made from that with a font of our own.

use std::path::Path;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree, WriteOptions};

use crate::error::{Error, Result};

/// Liberation Sans, which the SVG names and which has the widths of Helvetica. No font of the machine is used.
const FONTS: [&[u8]; 2] = [
    include_bytes!("../../../fonts/LiberationSans-Regular.ttf"),
    include_bytes!("../../../fonts/LiberationSans-Bold.ttf"),
];
/// The dots of a PNG for each CSS pixel, which makes 288 to the inch, and the most dots that it may have.
const SCALE: f32 = 3.0;
const MOST_DOTS: f32 = 64e6;
/// What a PNG or a PDF says of its maker, by which a later command knows that it may replace the file.
pub(crate) const MAKER: &str = "boundcheck plot";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picture {
    Svg,
    Png,
    Pdf,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw the plot: {cause}"))
}

impl Picture {
    /// The kind that a file's name asks for.
    pub fn named(path: &Path) -> Self {
        match path.extension().map(|ending| ending.to_ascii_lowercase()).as_ref().and_then(|ending| ending.to_str()) {
            Some("png") => Self::Png,
            Some("pdf") => Self::Pdf,
            _ => Self::Svg,
        }
    }

    pub fn of(self, svg: String) -> Result<Vec<u8>> {
        let tree = || {
            let mut options = Options::default();
            FONTS.iter().for_each(|font| options.fontdb_mut().load_font_data(font.to_vec()));
            Tree::from_str(&svg, &options).map_err(failure)
        };
        match self {
            Self::Svg => Ok(svg.into_bytes()),
            Self::Png => png(&tree()?),
            Self::Pdf => pdf(&tree()?),
        }
    }
}

fn png(tree: &Tree) -> Result<Vec<u8>> {
    let size = tree.size();
    let scale = SCALE.min((MOST_DOTS / (size.width() * size.height())).sqrt());
    let [width, height] = [size.width(), size.height()].map(|length| (length * scale) as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failure("it is empty"))?;
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    // The background is opaque, so the pixmap's premultiplied colours are the plain ones.
    encoder.set_color(png::ColorType::Rgba);
    let per_metre = (96.0 * scale / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }));
    encoder.add_text_chunk("Software".to_owned(), MAKER.to_owned()).map_err(failure)?;
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(pixmap.data()).and_then(|()| writer.finish()).map_err(failure)?;
    Ok(bytes)
}

fn pdf(tree: &Tree) -> Result<Vec<u8>> {
    // Writing the tree out turns its text into outlines, so the PDF needs no font.
    let tree = &Tree::from_str(&tree.to_string(&WriteOptions::default()), &Options::default()).map_err(failure)?;
    let page = svg2pdf::PageOptions { dpi: 96.0 };
    let bytes = svg2pdf::to_pdf(tree, svg2pdf::ConversionOptions::default(), page).map_err(failure)?;
    // A comment may stand between any two tokens, and after the last object it moves no offset.
    let end = bytes.windows(7).rposition(|window| window == b"trailer").unwrap_or(bytes.len());
    Ok([&bytes[..end], b"trailer\n% ", MAKER.as_bytes(), &bytes[bytes.len().min(end + 7)..]].concat())
}
