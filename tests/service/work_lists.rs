//! Work by hand: a sheet that is filled in over days and sent again and again.

use serde_json::{Value, json};

use crate::support::*;

fn print(campaign: &Campaign, count: usize) -> String {
    campaign
        .post("/ask?format=csv", json!({"count": count}))
        .expect(200)
        .text()
        .to_owned()
}

/// Types `value,sd,failed` into the first rows of a sheet.
fn fill(sheet: &str, answers: &[&str]) -> String {
    let mut answers = answers.iter();
    let rows = sheet.lines().map(|row| match row.strip_suffix(",,") {
        Some(start) => format!("{start}{}\n", answers.next().unwrap_or(&",,")),
        None => format!("{row}\n"),
    });
    rows.collect()
}

/// Sends a sheet, and gives its counts: stored, already stored, corrected and skipped.
#[track_caller]
fn send(campaign: &Campaign, query: &str, sheet: &str) -> [u64; 4] {
    let told = campaign
        .send("POST", &format!("/tell{query}"), sheet)
        .expect(201)
        .json();
    ["stored", "already_stored", "corrected", "skipped"].map(|count| told[count].as_u64().unwrap())
}

fn values(campaign: &Campaign) -> Value {
    column(&campaign.read("/observations")["items"], "value")
}

#[test]
fn a_list_that_is_sent_half_filled_and_then_whole_stores_each_reading_once() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let sheet = print(&campaign, 4);
    assert!(sheet.starts_with("suggestion,x,y,predicted_mean,predicted_sd,value,sd,failed\n"));
    assert_eq!(campaign.get("/suggestions.csv").text(), sheet);
    assert_eq!(
        column(&campaign.read("/suggestions")["items"], "expires_at"),
        json!([null, null, null, null])
    );

    assert_eq!(
        send(&campaign, "", &fill(&sheet, &["1.5,,", ",,retry"])),
        [2, 0, 0, 2]
    );
    assert_eq!(campaign.read("")["open_suggestions"], 2);
    let finished = fill(&sheet, &["1.5,,", ",,retry", "2.5,0.1,", "3.5,,"]);
    assert_eq!(send(&campaign, "", &finished), [2, 2, 0, 0]);
    assert_eq!(send(&campaign, "", &finished), [0, 4, 0, 0]);
    assert_eq!(values(&campaign), json!([1.5, 2.5, 3.5]));
}

#[test]
fn a_changed_row_is_a_conflict_until_it_is_called_a_correction() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let sheet = print(&campaign, 2);
    send(&campaign, "", &fill(&sheet, &["8140,,"]));
    let edited = fill(&sheet, &["81.4,,", "2,,"]);

    let conflict = &campaign.send("POST", "/tell", &edited).problem(409)["conflicts"][0];
    assert_eq!(
        json!([conflict["row"], conflict["old"], conflict["new"]]),
        json!([2, 8140.0, 81.4])
    );
    assert_eq!(values(&campaign), json!([8140.0]));
    assert_eq!(send(&campaign, "?changed=correct", &edited), [1, 0, 1, 0]);
    assert_eq!(values(&campaign), json!([81.4, 2.0]));
}

#[test]
fn an_old_sheet_undoes_no_correction_and_no_retraction() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let sheet = fill(&print(&campaign, 2), &["8140,,", "2,,"]);
    send(&campaign, "", &sheet);
    let ids = column(&campaign.read("/observations")["items"], "id");
    campaign
        .patch(
            &format!("/observations/{}", text(&ids[0])),
            json!({"value": 81.4}),
        )
        .expect(200);
    campaign
        .delete(&format!("/observations/{}", text(&ids[1])))
        .expect(204);

    assert_eq!(send(&campaign, "?changed=correct", &sheet), [0, 2, 0, 0]);
    assert_eq!(values(&campaign), json!([81.4]));
}

#[test]
fn a_row_without_a_suggestion_that_equals_a_reading_needs_a_decision() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    assert_eq!(
        send(&campaign, "", "X,Y,thickness\n1,1,5\n1,1,5\n"),
        [2, 0, 0, 0]
    );
    let longer = "x;y;thickness\n1;1;5\n1;1;5\n2;1;6,5\n";

    assert_eq!(
        items(&campaign.send("POST", "/tell", longer).problem(409)["conflicts"]).len(),
        2
    );
    assert_eq!(send(&campaign, "?duplicates=skip", longer), [1, 2, 0, 0]);
    campaign
        .post_form("/tell", &[("@file", longer), ("duplicates", "keep")])
        .expect(201);
    assert_eq!(values(&campaign), json!([5.0, 5.0, 6.5, 5.0, 5.0, 6.5]));
}

#[test]
fn a_bad_row_is_named_and_nothing_is_stored() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let sheet = print(&campaign, 2);
    for bad in ["oops,,", ",,broken", "1,-1,"] {
        let problem = campaign
            .send("POST", "/tell", fill(&sheet, &["1,,", bad]))
            .problem(422);
        assert_eq!(problem["row"], 3, "{problem}");
    }
    assert_eq!(values(&campaign), json!([]));
}

#[test]
fn a_coordinate_that_a_spreadsheet_rounded_is_the_suggested_one() {
    let server = TestServer::start();
    let axes = json!([{"name": "x", "values": [1.0 / 3.0]}]);
    let campaign = server.create(with(square(2), json!({"domain": {"axes": axes}})));
    let sheet = fill(&print(&campaign, 1), &["1,,"]);

    send(
        &campaign,
        "",
        &sheet.replace("0.3333333333333333", "0.333333333"),
    );
    assert_eq!(send(&campaign, "", &sheet), [0, 1, 0, 0]);
    assert_eq!(
        campaign.read("/observations")["items"][0]["point"]["x"],
        1.0 / 3.0
    );
}

#[test]
fn awkward_names_stay_text_and_collide_with_nothing() {
    let server = TestServer::start();
    let axes = json!([
        {"name": "=cmd()", "values": ["=1+1"]}, {"name": "<script>", "values": [-1]},
        {"name": "mean", "values": [2]}, {"name": "value", "values": [3]}, {"name": "温度", "values": [4]},
    ]);
    let campaign = server.create(with(
        square(2),
        json!({"name": "<script>", "domain": {"axes": axes}}),
    ));
    let sheet = print(&campaign, 1);
    let heading = "'=cmd(),<script>,mean,value,温度";
    assert!(sheet.starts_with(&format!(
        "suggestion,{heading},predicted_mean,predicted_sd,strandline_value,sd,failed\n"
    )));

    send(&campaign, "", &fill(&sheet, &["9,,"]));
    let stored = &campaign.read("/observations")["items"][0];
    assert_eq!(
        stored["point"],
        json!({"=cmd()": "=1+1", "<script>": -1, "mean": 2, "value": 3, "温度": 4})
    );
    assert_eq!(stored["value"], 9.0);
    let map = campaign.get("/map.csv");
    assert!(map.text().starts_with(&format!(
        "{heading},strandline_mean,sd,probability,class\n'=1+1,-1,2,3,4,"
    )));
    assert!(campaign.get("/map.png").body.starts_with(b"\x89PNG"));
    assert_eq!(campaign.read("")["name"], "<script>");
}

#[test]
fn the_table_of_observations_can_be_told_to_another_campaign() {
    let server = TestServer::start();
    let [first, second] = [(); 2].map(|()| server.create(square(11)));
    first.tell_all(readings(8, hill));
    assert_eq!(
        send(&second, "", first.get("/observations.csv").text()),
        [8, 0, 0, 0]
    );
    assert_eq!(values(&second), values(&first));
}

#[test]
fn retracted_readings_stay_behind_and_metadata_comes_along_whole() {
    let server = TestServer::start();
    let [first, second] = [(); 2].map(|()| server.create(square(11)));
    let notes = [
        json!({"lot": "a,b", "steps": [1, {"°C": null}]}),
        json!(1),
        json!("=1+1"),
        json!(-5),
    ];
    let told = notes.iter().zip(0..).map(|(note, x)| {
        json!({"point": {"x": x, "y": 1}, "value": x, "metadata": note, "measured_at": "2030-01-31T09:30:00Z"})
    });
    let ids = first.tell_all(told.collect());
    first
        .delete(&format!("/observations/{}", ids[1]))
        .expect(204);

    assert_eq!(
        send(&second, "", first.get("/observations.csv?all=true").text()),
        [3, 0, 0, 1]
    );
    let [old, new] =
        [first, second].map(|campaign| campaign.read("/observations")["items"].clone());
    for field in ["value", "metadata", "measured_at"] {
        assert_eq!(column(&new, field), column(&old, field));
    }
}

#[test]
fn columns_that_were_added_to_a_work_list_are_kept() {
    let server = TestServer::start();
    let parts = [
        ("@candidates", "x,y,hole\n1,2,17\n"),
        ("spec", r#"{"threshold": 1, "side": "above"}"#),
        ("axes", "x,y"),
    ];
    let campaign = server.created(server.post_form("/v1/campaigns", &parts));
    let sheet = fill(&print(&campaign, 1), &["4,,,S-09,30.12.2026 14:05"]);

    send(
        &campaign,
        "",
        &sheet.replace("failed", "failed,sample,measured_at"),
    );
    let stored = &campaign.read("/observations")["items"][0];
    assert_eq!(stored["metadata"], json!({"sample": "S-09"}));
    assert_eq!(stored["measured_at"], "2026-12-30T14:05:00");
}

#[test]
fn a_list_that_excel_opened_in_its_own_code_page_comes_back() {
    let server = TestServer::start();
    let axes = json!([{"name": "T (°C)", "values": [20]}, {"name": "phase", "values": ["µ"]}]);
    let campaign = server.create(with(square(2), json!({"domain": {"axes": axes}})));
    let sheet = fill(&print(&campaign, 1), &["4,,"]);
    assert!(sheet.starts_with("suggestion,T (°C),"), "{sheet}");

    let saved = format!("\u{feff}{}", sheet.replace('°', "Â°").replace('µ', "Âµ"));
    assert_eq!(send(&campaign, "", &saved), [1, 0, 0, 0]);
    assert_eq!(
        campaign.read("/observations")["items"][0]["point"],
        json!({"T (°C)": 20, "phase": "µ"})
    );
}

#[test]
fn a_plates_tables_name_its_wells_and_read_them_back() {
    let server = TestServer::start();
    for (field, file) in [
        ("@prior", "Well,OD\nB07,1\nC08,2\n"),
        ("@candidates", "Well\nB07\nC08\n"),
    ] {
        let parts = [(field, file), ("threshold", "1.5"), ("side", "above")];
        let campaign = server.created(server.post_form("/v1/campaigns", &parts));
        let sheet = print(&campaign, 2);
        assert!(
            sheet.starts_with(
                "suggestion,row,column,predicted_mean,predicted_sd,value,sd,failed,well\n"
            ),
            "{sheet}"
        );

        let filled = sheet.replace(",,,B7", "5,,,B7");
        let moved = campaign.send("POST", "/tell", filled.replace(",B7", ",C7"));
        assert_eq!(moved.problem(422)["column"], 9);
        assert_eq!(send(&campaign, "", &filled), [1, 0, 0, 1]);
        assert_eq!(send(&campaign, "", "well,OD\nc8,6\n"), [1, 0, 0, 0]);
        let stored = &campaign.read("/observations")["items"];
        assert_eq!(
            column(stored, "point"),
            json!([{"row": 2, "column": 7}, {"row": 3, "column": 8}])
        );
        assert_eq!(column(stored, "metadata"), json!([null, null]));
        assert!(campaign.get("/observations.csv").text().ends_with(",C8\n"));
    }
}
