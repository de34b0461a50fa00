//! Writes tables in which users' text stays text, and which the table reader reads back.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use strandline_core::calibration::Outputs;
use strandline_core::campaign::upload::known_axes;
use strandline_core::campaign::{Definition, Sought};
use strandline_core::domain::{Coordinate, Domain, NamedPoint};
use strandline_core::table::{OutputList, Plate, escape_text, own_column};
use strandline_core::value::{Value, Written};

/// A CSV file, written a cell at a time. Its numbers read back bit for bit.
pub struct Csv {
    writer: ::csv::Writer<Vec<u8>>,
    axes: Vec<String>,
    plate: Option<Plate>,
    outputs: Vec<OutputList>,
}

impl Csv {
    pub fn new(axes: &[String]) -> Self {
        Self {
            writer: ::csv::WriterBuilder::new()
                .flexible(true)
                .from_writer(Vec::new()),
            axes: axes.to_vec(),
            plate: None,
            outputs: Vec::new(),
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

    /// A table of points that can be told. A calibration's has a column for each output, after ours.
    pub fn of_readings(definition: &Definition) -> Self {
        Self {
            outputs: definition.output_lists(),
            ..Self::of_points(definition.domain())
        }
    }

    /// The names of a campaign's outcomes, which have a column each; none unless there are several.
    pub fn outcome_columns(definition: &Definition) -> Vec<&str> {
        let several = definition
            .settings()
            .sought()
            .filter(|sought| sought.only().is_none());
        several
            .into_iter()
            .flat_map(Sought::iter)
            .map(|(name, _)| name)
            .collect()
    }

    pub fn has_wells(&self) -> bool {
        self.plate.is_some()
    }

    /// Writes the first row: our columns `before` and `after` the axes, renamed where an axis has
    /// their name.
    pub fn header<'a>(&mut self, before: &[&str], after: impl IntoIterator<Item = &'a str>) {
        let own = |name: &str| own_column(name, &self.axes);
        let before = before.iter().map(|name| own(name));
        let outputs = self.outputs.iter().flat_map(OutputList::headings);
        let names: Vec<_> = before
            .chain(self.axes.clone())
            .chain(after.into_iter().map(own))
            .chain(outputs.map(|name| own(&name)))
            .chain(self.plate.map(|_| own("well")))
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

    /// A number, a limit as it was told, or `pass` or `fail`.
    pub fn reading(&mut self, reading: Option<&Written>) {
        match reading.map(Written::value) {
            Some(Value::Number(number)) => self.number(Some(number)),
            _ => self.optional(reading),
        }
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

    /// One cell for each output, which is empty if a run has not given it.
    pub fn outputs(&mut self, told: Option<&Outputs>) {
        let cells = self.outputs.iter().flat_map(|list| {
            let values = told.and_then(|told| told.get(&list.name));
            (0..list.length).map(move |place| values?.get(place).copied())
        });
        for cell in cells.collect::<Vec<_>>() {
            self.number(cell);
        }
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
