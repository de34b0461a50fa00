use super::*;
use crate::table::Options;

impl Lab {
    fn tell_file(
        &mut self,
        text: &str,
        duplicates: Option<Duplicates>,
    ) -> Result<RowCounts, Refusal> {
        let statements = Statements::from_table(
            text.as_bytes(),
            self.campaign.definition(),
            &Default::default(),
            Options::default(),
        )?;
        let intent = Intent {
            duplicates,
            changed: None,
        };
        Ok(self
            .change(|next, now| next.tell(statements, intent, now))?
            .rows
            .unwrap())
    }

    fn state(&self, id: Uuid) -> SuggestionState {
        self.campaign
            .suggestion(id)
            .unwrap()
            .record
            .state_at(self.now)
    }
}

fn one_site(x: f64) -> Lab {
    Lab::new(json!({"candidates": [{ "x": x }]}))
}

#[test]
fn equal_answers_to_two_suggestions_of_one_point_are_two_readings() {
    let mut lab = one_site(0.0);
    let first = lab.ask(1).suggestions[0].id;
    lab.let_leases_lapse();
    let second = lab.ask(1).suggestions[0].id;
    for id in [first, second, first, second] {
        lab.tell(json!({"suggestion": id, "value": 12})).unwrap();
    }
    assert_eq!(lab.values(), [12.0, 12.0]);
}

#[test]
fn an_answer_is_kept_though_an_equal_reading_closed_its_suggestion() {
    let mut lab = one_site(0.0);
    let id = lab.ask(1).suggestions[0].id;
    lab.tell(json!({"point": {"x": 0}, "value": 12})).unwrap();
    assert_eq!(lab.state(id), SuggestionState::Closed);

    // A file may only be catching up with what was typed, so its sender must say.
    let sheet = format!("suggestion,x,value\n{id},0,12\n");
    assert_eq!(
        lab.tell_file(&sheet, None).unwrap_err().fault,
        Fault::Conflict
    );
    assert_eq!(
        lab.tell_file(&sheet, Some(Duplicates::Skip))
            .unwrap()
            .already_stored,
        1
    );
    lab.tell(json!({"suggestion": id, "value": 12})).unwrap();
    assert_eq!(lab.values(), [12.0, 12.0]);
}

#[test]
fn a_work_list_is_already_stored_however_a_spreadsheet_rounds_its_coordinates() {
    let forms = ["0.0000123456789", "1.23457E-05", "1.23E-05"];
    for first in forms {
        let mut lab = one_site(0.000_012_345_678_9);
        let id = lab.ask(1).suggestions[0].id;
        let sheet = |x: &str| format!("suggestion,x,value\n{id},{x},7\n");
        assert_eq!(lab.tell_file(&sheet(first), None).unwrap().stored, 1);
        for again in forms {
            assert_eq!(
                lab.tell_file(&sheet(again), None).unwrap().already_stored,
                1,
                "{first}, {again}"
            );
        }
        assert_eq!(
            lab.tell_file(&sheet("1.25E-05"), None).unwrap_err().fault,
            Fault::Conflict
        );
    }
}

#[test]
fn a_failure_can_be_undone_unless_its_point_was_handed_out_again() {
    let mut lab = one_site(0.0);
    let id = lab.ask(1).suggestions[0].id;
    for failed in ["unreachable", "undo", "undo"] {
        lab.tell(json!({"suggestion": id, "failed": failed}))
            .unwrap();
    }
    assert_eq!(lab.state(id), SuggestionState::Open);

    lab.tell(json!({"suggestion": id, "failed": "retry"}))
        .unwrap();
    assert_eq!(lab.ask(1).suggestions.len(), 1);
    lab.tell(json!({"suggestion": id, "failed": "undo"}))
        .unwrap();
    assert_eq!(lab.state(id), SuggestionState::Closed);
}

#[test]
fn an_sd_whose_square_overflows_is_refused() {
    let refusal = one_site(0.0)
        .tell(json!({"point": {"x": 0}, "value": 1, "sd": 1e200}))
        .unwrap_err();
    assert_eq!(
        (refusal.fault, refusal.context.pointer.as_deref()),
        (Fault::Invalid, Some("/sd"))
    );
}

#[test]
fn records_cannot_outgrow_an_export_that_can_be_imported() {
    let mut lab = one_site(0.0);
    let metadata = "m".repeat(limits::METADATA_BYTES - 2);
    lab.tell(json!({"point": {"x": 0}, "value": 1, "metadata": metadata}))
        .unwrap();
    let mut observation = lab.campaign.records().observations.remove(0);
    let earlier = Superseded {
        measurement: observation.measurement.clone(),
        replaced_at: lab.now,
        replaced_by: Edit::Correction,
    };
    let (id, size) = (observation.id, json::size(&earlier) + 1);
    // As after so many corrections that one more would not fit.
    observation.history = vec![earlier; (limits::RECORD_BYTES - json::size(&observation)) / size];
    lab.campaign.put_observation(observation);

    let correction = json::parse(br#"{"value": 2}"#).unwrap();
    let refusal = lab
        .change(|next, now| next.correct(id, correction, now))
        .unwrap_err();
    assert_eq!((refusal.fault, lab.values()), (Fault::TooLarge, vec![1.0]));
}

#[test]
fn a_change_of_domain_moves_the_records_and_stores_none_again() {
    let gases = |names: [&str; 2]| json!({"axes": [{"name": "gas", "values": names}]});
    let mut lab = Lab::new(gases(["N2", "Ar"]));
    lab.tell(json!({"point": {"gas": "Ar"}, "value": 1}))
        .unwrap();
    let patch = json!({"domain": gases(["Ar", "He"])}).to_string();
    let patch = Patch::from_json(patch.as_bytes()).unwrap();
    let (definition, _) = lab.campaign.definition().patched(&patch, &[]).unwrap();
    lab.change(|next, _| next.redefine(Arc::new(definition)))
        .unwrap();

    assert_eq!(lab.campaign.model_readings()[0].point, [0.0]);
    assert_eq!(lab.campaign.changed_observations().count(), 0);
}
