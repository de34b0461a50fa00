//! Campaigns made from forms with files, and the inspection of a file.

use serde_json::json;

use crate::support::*;

const TARGET: [(&str, &str); 2] = [("threshold", "80"), ("side", "below")];
const WIDE: &str =
    "site,X,Y,thickness,fit\nA,0,0,10,0.9\nB,0,1,20,0.8\nC,1,0,30,0.7\nD,1,1,60,0.6\n";

fn create(server: &Client, parts: &[(&str, &str)]) -> Reply {
    server.post_form("/v1/campaigns", &[parts, &TARGET].concat())
}

#[test]
fn no_suggestion_falls_off_a_round_wafer() {
    let server = TestServer::start();
    let cells = (-5..=5).flat_map(|x| (-5..=5).map(move |y| (x, y)));
    let rows: String = cells
        .filter(|(x, y)| x * x + y * y <= 25)
        .map(|(x, y)| format!("{x},{y},{}\n", 80 + x))
        .collect();
    let campaign = server.created(create(
        &server,
        &[("@prior", &format!("x,y,lifetime\n{rows}"))],
    ));

    // Gauss's circle problem: a disc of radius 5 holds 81 lattice points.
    let suggestions = campaign.suggest(121);
    assert_eq!(suggestions.len(), 81);
    assert!(
        suggestions
            .iter()
            .map(|held| xy(&held["point"]))
            .all(|[x, y]| x.hypot(y) <= 5.0)
    );
}

#[test]
fn fields_stand_alone_or_in_spec_and_an_option_can_name_its_file() {
    let server = TestServer::start();
    let parts = [
        ("spec", r#"{"model": {"kernel": "rbf"}}"#),
        ("name", "42"),
        ("budget", "7"),
        ("axes", "X,Y"),
        ("@prior", WIDE),
        ("@prior", WIDE),
        ("value", "thickness"),
        ("prior.2.where", "X:1"),
    ];
    let created = create(&server, &parts).expect(201).json();

    assert_eq!(
        json!([
            created["name"],
            created["budget"],
            created["model"]["kernel"]
        ]),
        json!(["42", 7, "rbf"])
    );
    assert_eq!(
        (&created["axes"], column(&created["priors"], "count")),
        (&json!(["X", "Y"]), json!([4, 2]))
    );
}

#[test]
fn a_misspelt_or_repeated_field_of_a_form_is_refused() {
    let server = TestServer::start();
    let prior = ("@prior", "x,value\n1,2\n2,3\n");
    create(&server, &[prior, ("bugdet", "7")]).invalid_at("/bugdet");
    create(&server, &[prior, ("spec", r#"{"side": "above"}"#)]).invalid_at("/side");
    create(&server, &[prior, ("prior.2.block", "1")]).problem(422);
    let problem = create(&server, &[prior, ("@prior", "x,value\n1,2\n2,oops\n3,4\n")]).problem(422);
    assert_eq!(
        json!([problem["parameter"], problem["row"], problem["column"]]),
        json!(["prior.2", 3, 2])
    );
}

#[test]
fn a_work_list_repeats_the_labels_of_the_candidates_and_the_cells_are_mapped() {
    let server = TestServer::start();
    let parts = [
        ("@prior", "x,y,zinc\n0,0,70\n4,0,90\n0,4,85\n"),
        ("@candidates", "borehole,Y,X\nnorth,3,1\n"),
        ("@cells", "x,y\n0,0\n9,9\n"),
    ];
    let campaign = server.created(create(&server, &parts));

    assert_eq!(
        campaign.read("/map")["points"],
        json!({"x": [0, 9], "y": [0, 9]})
    );
    let sheet = campaign
        .send("POST", "/ask?format=csv", "")
        .text()
        .to_owned();
    assert!(
        sheet.starts_with("suggestion,x,y,borehole,predicted_mean,")
            && sheet.contains(",1,3,north,"),
        "{sheet}"
    );
    campaign
        .send("POST", "/tell", sheet.replace(",,,", ",75,,"))
        .expect(201);
    assert_eq!(campaign.read("/observations")["items"][0]["value"], 75.0);
}

#[test]
fn inspection_shows_what_was_read_or_the_choices() {
    let server = TestServer::start();
    let problem = server.send("POST", "/v1/tables/inspect", WIDE).problem(422);
    assert!(
        items(&column(&problem["choices"], "value")).contains(&json!("4")),
        "{problem}"
    );

    let read = server
        .send("POST", "/v1/tables/inspect?axes=X,Y&value=thickness", WIDE)
        .expect(200)
        .json();
    let expected = json!({"axes": ["X", "Y"], "value": "thickness", "count": 4, "skipped": 0,
        "min": 10.0, "max": 60.0, "mean": 30.0, "columns": ["site", "X", "Y", "thickness", "fit"]});
    assert_eq!(with(read.clone(), expected), read);
    assert_eq!(
        read["preview"][1],
        json!({"point": {"X": 0, "Y": 1}, "value": 20.0})
    );
}

#[test]
fn a_zero_under_a_log_scale_is_named_by_its_file_and_row() {
    let server = TestServer::start();
    let parts = [
        ("@prior", "x,v\n1,2\n2,3\n"),
        ("@prior", "x,v\n1,2\n2,0\n"),
        ("value_scale", "log"),
    ];
    let problem = create(&server, &parts).problem(422);
    assert_eq!(
        json!([
            problem["parameter"],
            problem["row"],
            problem["choices"][0]["value"]
        ]),
        json!(["prior.2", 3, "0"])
    );

    let campaign = server.created(create(
        &server,
        &[&parts[..], &[("prior.2.missing", "0")]].concat(),
    ));
    assert_eq!(
        campaign
            .send("POST", "/priors", "x,v\n1,-1\n2,3\n")
            .problem(422)["row"],
        2
    );
}

#[test]
fn a_matrix_beside_a_list_of_candidates_has_to_say_where_it_lies() {
    let server = TestServer::start();
    let parts = [
        ("@prior", "5 1 4 2\n8 3 7 6\n"),
        ("@candidates", "x,y\n0,0\n30,10\n"),
        ("prior.axes", "y,x"),
    ];
    let choice = &create(&server, &parts).problem(422)["choices"][0];
    assert_eq!(choice["value"], "y:0:10,x:0:30");
    create(
        &server,
        &[&parts[..], &[("extent", text(&choice["value"]))]].concat(),
    )
    .expect(201);
}
