//! Writes tables in which users' text stays text, and which the table reader reads back.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use strandline_core::campaign::upload::known_axes;
use strandline_core::domain::{Coordinate, Domain, NamedPoint};
use strandline_core::table::{Plate, escape_text, own_column};

/// A CSV file, written a cell at a time. Its numbers read back bit for bit.
pub struct Csv {
    writer: ::csv::Writer<Vec<u8>>,
    axes: Vec<String>,
    plate: Option<Plate>,
}

impl Csv {
    pub fn new(axes: &[String]) -> Self {
        Self {
            writer: ::csv::WriterBuilder::new()
                .flexible(true)
                .from_writer(Vec::new()),
            axes: axes.to_vec(),
            plate: None,
        }
    }

    /// A table of points to measure, or that were. On a plate, its last column names their wells.
    pub fn of_points(domain: &Domain) -> Self {
        let known = known_axes(domain.axes());
        let names: Vec<_> = known.iter().map(|axis| axis.name.clone()).collect();
        Self {
            plate: Plate::of(&known),
            ..Self::new(&names)
        }
    }

    pub fn has_wells(&self) -> bool {
        self.plate.is_some()
    }

    /// Writes the first row: our columns `before` and `after` the axes, renamed where an axis has
    /// their name.
    pub fn header<'a>(&mut self, before: &[&str], after: impl IntoIterator<Item = &'a str>) {
        let own = |name: &str| own_column(name, &self.axes);
        let before = before.iter().map(|name| own(name));
        let names: Vec<_> = before
            .chain(self.axes.clone())
            .chain(after.into_iter().chain(self.plate.map(|_| "well")).map(own))
            .collect();
        names.iter().for_each(|name| self.text(name));
        self.end_row();
    }

    pub fn text(&mut self, text: &str) {
        self.cell(&escape_text(text));
    }

    /// Leaves the cell empty if there is nothing to show.
    pub fn optional(&mut self, value: Option<impl ToString>) {
        self.text(&value.map(|value| value.to_string()).unwrap_or_default());
    }

    pub fn number(&mut self, number: Option<f64>) {
        let number = number
            .filter(|number| number.is_finite())
            .map(Coordinate::Number);
        self.cell(
            &number
                .map(|number| serde_json::json!(number).to_string())
                .unwrap_or_default(),
        );
    }

    pub fn coordinate(&mut self, coordinate: Option<&Coordinate>) {
        match coordinate {
            Some(Coordinate::Label(label)) => self.text(label),
            Some(Coordinate::Number(number)) => self.number(Some(*number)),
            None => self.cell(""),
        }
    }

    /// One cell for each axis.
    pub fn point(&mut self, point: &NamedPoint) {
        let coordinates: Vec<_> = self.axes.iter().map(|axis| point.get(axis)).collect();
        coordinates
            .into_iter()
            .for_each(|coordinate| self.coordinate(coordinate));
    }

    /// Ends the row of a point.
    pub fn end_row_of(&mut self, point: &NamedPoint) {
        if let Some(plate) = self.plate {
            self.optional(plate.well(|axis| point.get(&self.axes[axis])));
        }
        self.end_row();
    }

    pub fn end_row(&mut self) {
        self.writer
            .write_record(None::<&[u8]>)
            .expect("writing to memory cannot fail");
    }

    fn cell(&mut self, content: &str) {
        self.writer
            .write_field(content)
            .expect("writing to memory cannot fail");
    }
}

impl IntoResponse for Csv {
    fn into_response(self) -> Response {
        let body = self
            .writer
            .into_inner()
            .expect("writing to memory cannot fail");
        ([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], body).into_response()
    }
}
